//! Random operations on a world and on plain lists, which have to agree.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Relation, Snapshot, Sources, Targets};

use crate::types::{Bound, Follows, HeldBy, Likes, Needs, Random, on_threads};

/// Holds the model's `Arc`, so that a leak or a second drop shows. A loaded one has its own.
#[derive(Relation, Clone, Serialize, Deserialize)]
struct Owes(
    u32,
    #[serde(skip)]
    #[expect(dead_code)]
    Arc<()>,
);

impl std::hash::Hash for Owes {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[derive(Clone, Copy)]
enum Operation {
    Relate(u32),
    Unrelate,
    UnrelateAll,
    MoveSource(usize),
    MoveTarget(usize),
}

trait Subject: Relation {
    fn number(&self) -> u32;
    /// At once, with whether it succeeded, or else as a command.
    fn relate(to: &mut Way<'_>, ends: [Entity; 2], number: u32, token: &Arc<()>) -> Option<bool>;
}

enum Way<'a> {
    Now(&'a mut World),
    Later(&'a mut CommandBuffer),
}

macro_rules! either {
    ($way:expr, $($call:tt)*) => {
        match $way {
            Way::Now(it) => Some(it.$($call)*.is_ok()),
            Way::Later(it) => {
                it.$($call)*;
                None
            }
        }
    };
}

macro_rules! subjects {
    ($($name:ident $($token:ident)?),*) => {$(
        impl Subject for $name {
            fn number(&self) -> u32 {
                self.0
            }

            fn relate(to: &mut Way<'_>, ends: [Entity; 2], number: u32, _token: &Arc<()>) -> Option<bool> {
                either!(to, relate(ends[0], Self(number $(, $token::clone(_token))?), ends[1]))
            }
        }
    )*};
}

subjects!(Likes, Needs, Follows, Bound, HeldBy, Owes Arc);

impl Subject for ChildOf {
    fn number(&self) -> u32 {
        0
    }

    fn relate(to: &mut Way<'_>, ends: [Entity; 2], _: u32, _: &Arc<()>) -> Option<bool> {
        either!(to, insert(ends[0], ChildOf(ends[1])))
    }
}

type Perform = fn(&mut Way<'_>, Operation, [Entity; 2], &Arc<()>) -> Option<bool>;

struct Kind {
    is_exclusive: bool,
    is_acyclic: bool,
    despawns: bool,
    perform: Perform,
    check: fn(&World, &Lists, &[Entity]),
}

const fn kind<R: Subject>([is_exclusive, is_acyclic, despawns]: [bool; 3]) -> Kind {
    Kind { is_exclusive, is_acyclic, despawns, perform: perform::<R>, check: check::<R> }
}

const KINDS: [Kind; 7] = [
    kind::<ChildOf>([true; 3]),
    kind::<Likes>([false; 3]),
    kind::<Owes>([false; 3]),
    kind::<Needs>([false, true, false]),
    kind::<Follows>([true, false, false]),
    kind::<Bound>([false, false, true]),
    kind::<HeldBy>([true; 3]),
];

fn perform<R: Subject>(
    way: &mut Way<'_>,
    operation: Operation,
    ends @ [source, target]: [Entity; 2],
    token: &Arc<()>,
) -> Option<bool> {
    match operation {
        Operation::Relate(number) => R::relate(way, ends, number, token),
        Operation::Unrelate => either!(way, unrelate::<R>(source, target)),
        Operation::UnrelateAll => either!(way, unrelate_all::<R>(source)),
        Operation::MoveSource(at) => either!(way, move_source::<R>(source, target, at)),
        Operation::MoveTarget(at) => either!(way, move_target::<R>(source, target, at)),
    }
}

fn check<R: Subject>(world: &World, lists: &Lists, known: &[Entity]) {
    let pairs = world.relations::<R>();
    assert_eq!(pairs.len(), lists.data.len());
    let both = world.query::<(Targets<R>, Sources<R>)>();
    let with = world.query_filtered::<Entity, With<Targets<R>>>();
    let without = world.query_filtered::<Entity, Without<Sources<R>>>();
    let [selected, unwanted]: [BTreeSet<_>; 2] = [with.iter().collect(), without.iter().collect()];
    for &entity in known {
        let (targets, sources) = (listed(&lists.targets, entity), listed(&lists.sources, entity));
        assert_eq!(pairs.targets(entity).collect::<Vec<_>>(), targets);
        assert_eq!(pairs.sources(entity).collect::<Vec<_>>(), sources);
        for (source, data) in pairs.sources(entity).with_data() {
            assert_eq!(data.number(), lists.data[&[source, entity]]);
            assert!(std::ptr::eq(pairs.get(source, entity).unwrap(), data));
        }
        let is_unwanted = world.contains(entity) && sources.is_empty();
        assert_eq!([with.contains(entity), selected.contains(&entity)], [!targets.is_empty(); 2]);
        assert_eq!([without.contains(entity), unwanted.contains(&entity)], [is_unwanted; 2]);
        if let Ok((forwards, backwards)) = both.get(entity) {
            assert!(forwards.eq(targets) && backwards.rev().eq(sources.into_iter().rev()));
        }
        let mut above: Vec<_> = pairs.ancestors(entity).collect();
        above.sort();
        assert!(above.into_iter().eq(lists.above(entity).into_iter().filter(|&it| it != entity)));
    }
}

fn listed(lists: &BTreeMap<Entity, Vec<Entity>>, entity: Entity) -> Vec<Entity> {
    lists.get(&entity).cloned().unwrap_or_default()
}

#[derive(Clone, Default)]
struct Lists {
    targets: BTreeMap<Entity, Vec<Entity>>,
    sources: BTreeMap<Entity, Vec<Entity>>,
    data: BTreeMap<[Entity; 2], u32>,
}

impl Lists {
    fn remove(&mut self, is_removed: impl Fn([Entity; 2]) -> bool) {
        self.data.retain(|&ends, _| !is_removed(ends));
        self.targets.iter_mut().for_each(|(&a, all)| all.retain(|&b| !is_removed([a, b])));
        self.sources.iter_mut().for_each(|(&b, all)| all.retain(|&a| !is_removed([a, b])));
    }

    /// The entity and all that it leads to.
    fn above(&self, entity: Entity) -> BTreeSet<Entity> {
        let (mut seen, mut open) = (BTreeSet::new(), vec![entity]);
        while let Some(next) = open.pop() {
            if seen.insert(next) {
                open.extend(listed(&self.targets, next));
            }
        }
        seen
    }
}

#[derive(Clone, Default)]
struct Model {
    alive: BTreeSet<Entity>,
    lists: [Lists; KINDS.len()],
}

impl Model {
    fn perform(&mut self, kind: usize, operation: Operation, ends @ [a, b]: [Entity; 2]) -> bool {
        let (rules, lists) = (&KINDS[kind], &mut self.lists[kind]);
        let (exists, is_alive) = (lists.data.contains_key(&ends), |it| self.alive.contains(&it));
        let place = |list: &mut Vec<Entity>, entity, at: usize| {
            list.retain(|&it| it != entity);
            list.insert(at.min(list.len()), entity);
        };
        match operation {
            _ if !is_alive(a) => return false,
            Operation::Unrelate => lists.remove(|it| it == ends),
            Operation::UnrelateAll => lists.remove(|it| it[0] == a),
            Operation::Relate(number) if is_alive(b) => {
                if rules.is_acyclic && lists.above(b).contains(&a) {
                    return false;
                }
                if !exists {
                    lists.remove(|it| rules.is_exclusive && it[0] == a);
                    lists.targets.entry(a).or_default().push(b);
                    lists.sources.entry(b).or_default().push(a);
                }
                lists.data.insert(ends, if kind == 0 { 0 } else { number });
            }
            Operation::MoveSource(at) if exists => {
                place(lists.sources.entry(b).or_default(), a, at)
            }
            Operation::MoveTarget(at) if exists => {
                place(lists.targets.entry(a).or_default(), b, at)
            }
            _ => return false,
        }
        true
    }

    fn despawn(&mut self, entity: Entity) -> bool {
        let was_alive = self.alive.remove(&entity);
        let spreading = self.lists.iter().zip(&KINDS).filter(|it| it.1.despawns);
        let sources: Vec<_> = spreading.flat_map(|it| listed(&it.0.sources, entity)).collect();
        self.lists.iter_mut().for_each(|lists| lists.remove(|ends| ends.contains(&entity)));
        sources.into_iter().for_each(|source| _ = self.despawn(source));
        was_alive
    }
}

fn age(mut likes: throng::RelationsMut<Likes>) {
    likes.par_for_each(|source, it, target| it.0 += source.index() + 2 * target.index());
}

#[derive(Default)]
struct Run {
    world: World,
    model: Model,
    /// The latest to be spawned, dead or alive.
    known: Vec<Entity>,
    ring: [(Snapshot, Option<(Model, u64)>); 3],
    token: Arc<()>,
}

impl Run {
    /// Makes some changes at once or as one batch, and requires the model's refusals.
    fn change(&mut self, random: &mut Random) {
        let (mut commands, mut refusals) = (CommandBuffer::new(), 0);
        let is_now = random.below(2) == 0;
        let way = &mut if is_now { Way::Now(&mut self.world) } else { Way::Later(&mut commands) };
        for _ in 0..random.below(40) {
            let kind = random.below(KINDS.len());
            let mut ends = [(); 2].map(|()| self.known[random.below(self.known.len())]);
            let operation = match random.below(16) {
                0 => Operation::Unrelate,
                1 => Operation::UnrelateAll,
                2 | 3 => Operation::MoveSource(random.below(5)),
                4 | 5 => Operation::MoveTarget(random.below(5)),
                _ => Operation::Relate(random.below(100) as u32),
            };
            let existing = &self.model.lists[kind].data;
            if !matches!(operation, Operation::Relate(_)) {
                ends = *existing.keys().nth(random.below(existing.len() + 1)).unwrap_or(&ends);
            }
            let (outcome, expected) = if random.below(150) == 0 {
                (either!(way, despawn(ends[0])), self.model.despawn(ends[0]))
            } else {
                let outcome = (KINDS[kind].perform)(way, operation, ends, &self.token);
                (outcome, self.model.perform(kind, operation, ends))
            };
            assert_eq!(outcome.unwrap_or(expected), expected);
            refusals += usize::from(!is_now && !expected);
        }
        assert_eq!(commands.apply(&mut self.world).skipped().len(), refusals);
    }

    fn step(&mut self, random: &mut Random) {
        while self.model.alive.len() < 14 {
            self.known.push(self.world.spawn(()));
            self.model.alive.extend(self.known.last());
        }
        let hash = self.world.state_hash().unwrap();
        let (snapshot, kept) = &mut self.ring[random.below(3)];
        match (random.below(16), kept) {
            (0 | 1, kept) => {
                self.world.snapshot_into(snapshot).unwrap();
                *kept = Some((self.model.clone(), hash));
            }
            (2, Some((model, hash))) => {
                self.world.restore(snapshot).unwrap();
                assert_eq!(self.world.state_hash().unwrap(), *hash);
                self.model = model.clone();
            }
            (3, _) => {
                let fork = self.world.fork().unwrap();
                assert_eq!(self.world.diff(&fork), Ok(None));
                self.world = fork;
            }
            #[cfg(feature = "serde")]
            (4, _) => {
                let schema = crate::saves::schema().relation::<Owes>();
                self.world.load(&crate::saves::save(&self.world)[..], &schema).unwrap();
                assert_eq!(self.world.state_hash().unwrap(), hash);
            }
            (5, _) => {
                Schedule::new().add(age).tick(&mut self.world);
                for ([source, target], number) in &mut self.model.lists[1].data {
                    *number += source.index() + 2 * target.index();
                }
            }
            (6, _) => self.world.shrink_to_fit(),
            _ => self.change(random),
        }
        let dead = self.known.iter().rev().filter(|it| !self.model.alive.contains(it));
        let dead: BTreeSet<_> = dead.take(2).collect();
        self.known = dead.into_iter().chain(&self.model.alive).copied().collect();

        self.world.check_invariants();
        assert_eq!(self.world.query::<Entity>().iter().collect::<BTreeSet<_>>(), self.model.alive);
        for (kind, lists) in KINDS.iter().zip(&self.model.lists) {
            (kind.check)(&self.world, lists, &self.known);
        }
    }
}

fn hashes(seed: u64) -> Vec<u64> {
    let (mut run, mut random) = (Run::default(), Random(seed));
    let mut step = |_| {
        run.step(&mut random);
        run.world.state_hash().unwrap()
    };
    let hashes = (0..150).map(&mut step).collect();
    let token = run.token.clone();
    drop(run);
    assert_eq!(Arc::strong_count(&token), 1, "a value was never dropped");
    hashes
}

#[test]
fn pairs_agree_with_plain_lists_on_any_number_of_threads() {
    for seed in 0..4 {
        assert_eq!(on_threads(1, || hashes(seed)), on_threads(3, || hashes(seed)), "seed {seed}");
    }
}
