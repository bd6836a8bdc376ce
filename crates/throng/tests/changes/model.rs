//! Random histories against a plain model. Of two worlds that go through each, only one is watched
//! from outside, and the other runs on three threads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use throng::prelude::*;
use throng::{Snapshot, Tracker};

use crate::support::*;

/// Counts the values that are alive.
#[derive(Component, Clone, Default)]
#[component(transient)]
struct Token(Option<Arc<()>>);

/// Switched by a command whose `Changed` filter looks back to before anyone watched.
#[derive(Component, Clone)]
#[component(enableable)]
struct Flag;

#[derive(Clone, Copy, PartialEq)]
struct Row {
    number: Option<u32>,
    switch: (u32, bool),
    labels: (bool, Option<u8>),
    /// The step in which `Number` last changed.
    stamp: u32,
}

#[derive(Clone, Default)]
struct Model {
    rows: BTreeMap<Entity, Row>,
    /// For each of two systems, the entities whose `Number` has changed since it ran.
    unseen: [BTreeSet<Entity>; 2],
}

#[derive(Clone, Copy)]
enum Edit {
    Despawn,
    Number(Option<u32>),
    Tag(bool),
    Team(u8),
    Enable(bool),
}

struct Side {
    world: World,
    pool: ThreadPool,
    /// Two that watch `Number` from the start, and two that begin to watch `Switch` some time.
    schedules: [Schedule; 4],
    ring: [Snapshot; 3],
}

struct Run {
    random: u64,
    step: u32,
    sides: [Side; 2],
    model: Model,
    ring: [Option<Model>; 3],
    token: Arc<()>,
    switches: QueryState<Entity, Changed<Switch>>,
    /// `None` if `switches` has to yield everything.
    unseen_switches: Option<BTreeSet<Entity>>,
    numbers: Tracker<&'static Number, Without<Tag>>,
    /// What that tracker has seen; zero for a stamp of another lineage.
    stamps: BTreeMap<Entity, u32>,
    /// Whether versions are comparable with those in the ring.
    is_related: [bool; 3],
    enabled: Tracker<&'static Switch>,
    mirror: BTreeMap<Entity, u32>,
}

fn schedules() -> [Schedule; 4] {
    let flag = |mut commands: Commands, tick: CurrentTick| {
        if tick.0.is_multiple_of(4) {
            commands.all::<Changed<Switch>>().set_enabled::<Flag>(tick.0.is_multiple_of(8));
        }
    };
    [
        Schedule::new().named("often").add(watch::<Number>),
        Schedule::new().named("seldom").add(watch::<Number>),
        Schedule::new().named("late").add(watch::<Switch>),
        Schedule::new().named("commands").add(flag),
    ]
}

macro_rules! apply {
    ($target:expr, $entity:expr, $edit:expr) => {
        match $edit {
            Edit::Despawn => _ = $target.despawn($entity),
            Edit::Number(Some(value)) => _ = $target.insert($entity, Number(value)),
            Edit::Number(None) => _ = $target.remove::<Number>($entity),
            Edit::Tag(true) => _ = $target.insert($entity, Tag),
            Edit::Tag(false) => _ = $target.remove::<Tag>($entity),
            Edit::Team(team) => _ = $target.insert($entity, Shared(Team(team))),
            Edit::Enable(is_on) => _ = $target.set_enabled::<Switch>($entity, is_on),
        }
    };
}

impl Run {
    fn new(seed: u64) -> Self {
        let side = |threads| {
            let (mut world, mut schedules) = (World::new(), schedules());
            schedules[..2].iter_mut().for_each(|it| it.prepare(&mut world));
            let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            Side { world, pool, schedules, ring: Default::default() }
        };
        Self {
            random: seed,
            step: 0,
            sides: [side(1), side(3)],
            model: Model::default(),
            ring: Default::default(),
            token: Arc::default(),
            switches: QueryState::new(),
            unseen_switches: None,
            numbers: Tracker::new(),
            stamps: BTreeMap::new(),
            is_related: [false; 3],
            enabled: Tracker::new(),
            mirror: BTreeMap::new(),
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.random >> 33) as usize % limit
    }

    fn both<R: Send + PartialEq>(&mut self, act: impl Fn(&mut World) -> R + Sync) -> R {
        let [one, other] =
            self.sides.each_mut().map(|Side { world, pool, .. }| pool.install(|| act(world)));
        assert!(one == other);
        one
    }

    fn pick(&mut self, count: usize) -> Vec<Entity> {
        let all = Vec::from_iter(self.model.rows.keys().copied());
        (0..count.min(all.len())).map(|_| all[self.below(all.len())]).collect()
    }

    fn touch(&mut self, entity: Entity, [number, switch]: [bool; 2]) {
        if number {
            self.model.rows.get_mut(&entity).unwrap().stamp = self.step;
            self.model.unseen.iter_mut().for_each(|it| _ = it.insert(entity));
        }
        if switch {
            self.unseen_switches.iter_mut().for_each(|it| _ = it.insert(entity));
        }
    }

    fn adopt(&mut self, entities: Vec<Entity>) {
        for entity in entities {
            let (number, switch) = (Some(self.step), (self.step, true));
            self.model.rows.insert(entity, Row { number, switch, labels: (false, None), stamp: 0 });
            self.touch(entity, [true; 2]);
        }
    }

    /// The edits of one batch, which moves an entity only if its components differ in the end.
    fn model_batch(&mut self, edits: &[(Entity, Edit)]) {
        let shape =
            |model: &Model, it| model.rows.get(&it).map(|it| (it.number.is_some(), it.labels));
        let before = Vec::from_iter(edits.iter().map(|it| (it.0, shape(&self.model, it.0))));
        for &(entity, edit) in edits {
            let Some(row) = self.model.rows.get_mut(&entity) else { continue };
            match edit {
                Edit::Despawn => _ = self.model.rows.remove(&entity),
                Edit::Number(number) => row.number = number,
                Edit::Tag(tag) => row.labels.0 = tag,
                Edit::Team(team) => row.labels.1 = Some(team),
                Edit::Enable(is_on) => row.switch.1 = is_on,
            }
            self.touch(entity, [matches!(edit, Edit::Number(_)), matches!(edit, Edit::Enable(_))]);
        }
        for (entity, before) in before {
            if shape(&self.model, entity).is_some_and(|after| Some(after) != before) {
                self.touch(entity, [true; 2]);
            }
        }
    }

    fn edit(&mut self, is_recorded: bool) {
        let count = [3, 20, 200][self.below(3)];
        let edits = self.pick(count).into_iter().map(|entity| {
            let edit = match self.below(9) {
                0..3 => Edit::Despawn,
                3 | 4 => Edit::Number(Some(self.step)),
                5 => Edit::Number(None),
                6 => Edit::Tag(self.below(2) == 0),
                7 => Edit::Team(self.below(2) as u8),
                _ => Edit::Enable(self.below(2) == 0),
            };
            (entity, edit)
        });
        let (edits, spawns) = (Vec::from_iter(edits), self.below(8));
        let bundle = self.bundle();
        let spawned = self.both(|world| {
            if !is_recorded {
                edits.iter().for_each(|&(entity, edit)| apply!(world, entity, edit));
                return (0..spawns).map(|_| world.spawn(bundle.clone())).collect();
            }
            let mut commands = CommandBuffer::new();
            edits.iter().for_each(|&(entity, edit)| apply!(commands, entity, edit));
            let pending = Vec::from_iter((0..spawns).map(|_| commands.spawn(bundle.clone())));
            let report = commands.apply(world);
            pending.into_iter().map(|it| report.entity(it).unwrap()).collect()
        });
        edits.chunks(if is_recorded { 200 } else { 1 }).for_each(|batch| self.model_batch(batch));
        self.adopt(spawned);
    }

    fn bundle(&self) -> (Number, Switch, Flag, Token) {
        (Number(self.step), Switch(self.step), Flag, Token(Some(self.token.clone())))
    }

    fn write_numbers(&mut self) {
        let (step, way) = (self.step, self.below(8));
        let mut chosen = BTreeSet::from_iter(self.pick(12));
        if way == 0 {
            chosen = self.model.rows.iter().filter(|it| it.1.labels.0).map(|it| *it.0).collect();
        }
        chosen.retain(|it| self.model.rows[it].number.is_some());
        self.both(|world| match way {
            0 => {
                world.query_filtered_mut::<&mut Number, With<Tag>>().par_for_each(|it| it.0 = step)
            }
            1 | 2 => chosen.iter().for_each(|&it| world.get_mut::<Number>(it).unwrap().0 = step),
            3 | 4 => {
                let mut numbers = world.query_mut::<&mut Number>();
                chosen.iter().for_each(|&it| numbers.get_mut(it).unwrap().0 = step);
            }
            _ => world.query_mut::<(Entity, Mut<Number>)>().par_for_each(|(entity, mut number)| {
                if chosen.contains(&entity) {
                    number.0 = step;
                }
            }),
        });
        for entity in chosen {
            self.model.rows.get_mut(&entity).unwrap().number = Some(step);
            self.touch(entity, [true, false]);
        }
    }

    fn toggle(&mut self) {
        let chosen = BTreeSet::from_iter(self.pick(12));
        self.both(|world| {
            world.query_mut::<(Entity, Toggle<Switch>)>().par_for_each(|(entity, mut switch)| {
                switch.set_enabled(switch.is_enabled() != chosen.contains(&entity));
            });
        });
        for entity in chosen {
            self.model.rows.get_mut(&entity).unwrap().switch.1 ^= true;
            self.touch(entity, [false, true]);
        }
    }

    /// Tags or untags all that have an enabled `Switch`, or all, which relabels full chunks.
    fn change_all(&mut self) {
        let (tag, only_enabled) = (self.below(2) == 0, self.below(3) == 0);
        self.both(|world| {
            let all = if only_enabled { world.all::<With<Switch>>() } else { world.all::<()>() };
            if tag { _ = all.insert(Tag) } else { all.remove::<Tag>() }
        });
        let rows = self.model.rows.iter().filter(|it| it.1.switch.1 || !only_enabled);
        self.model_batch(&Vec::from_iter(rows.map(|it| (*it.0, Edit::Tag(tag)))));
    }

    fn tick(&mut self, nth: usize) {
        let [seen, other] = self.sides.each_mut().map(|Side { world, pool, schedules, .. }| {
            pool.install(|| seen_by(&mut schedules[nth], world))
        });
        assert_eq!(seen, other);
        if let Some(unseen) = self.model.unseen.get_mut(nth).map(std::mem::take) {
            let has_number = |it: &_| self.model.rows.get(it).is_some_and(|it| it.number.is_some());
            assert_eq!(seen, sorted(unseen.into_iter().filter(has_number)));
        }
    }

    fn begin_lineage(&mut self) {
        self.stamps.values_mut().for_each(|stamp| *stamp = 0);
        (self.unseen_switches, self.is_related) = (None, [false; 3]);
    }

    fn copy(&mut self) {
        let slot = self.below(3);
        match self.below(12) {
            0..5 => {
                for side in &mut self.sides {
                    side.world.snapshot_into(&mut side.ring[slot]).unwrap();
                }
                (self.ring[slot], self.is_related[slot]) = (Some(self.model.clone()), true);
            }
            5..10 => {
                let Some(model) = self.ring[slot].clone() else { return };
                self.sides.iter_mut().for_each(|it| it.world.restore(&it.ring[slot]).unwrap());
                (self.model, self.unseen_switches) = (model, None);
                if !self.is_related[slot] {
                    self.begin_lineage();
                }
            }
            // Only one side is loaded or forked, so the other shows what is lost on the way.
            way => {
                let side = &mut self.sides[0];
                if way == 10 {
                    let schema = schema().component::<Flag>().component::<Token>();
                    side.world.load(&saved(&side.world)[..], &schema).unwrap();
                } else {
                    (side.world, side.schedules) = (side.world.fork().unwrap(), schedules());
                    self.switches = QueryState::new();
                }
                self.begin_lineage();
            }
        }
    }

    /// `may_say_more` allows for the moment at which the simulation begins to watch `Switch`.
    fn check_query_state(&mut self, may_say_more: bool) {
        let seen = sorted(self.switches.query(&self.sides[0].world));
        let unseen = self.unseen_switches.replace(BTreeSet::new());
        let all = self.model.rows.keys().copied();
        let expected = sorted(all.filter(|it| unseen.as_ref().is_none_or(|all| all.contains(it))));
        assert!(expected.iter().all(|it| seen.binary_search(it).is_ok()), "a change was missed");
        assert!(may_say_more || seen.len() == expected.len(), "too many have changed");
    }

    fn check_trackers(&mut self) {
        let (world, rows) = (&self.sides[0].world, &self.model.rows);
        let matches = rows.iter().filter(|(_, row)| row.number.is_some() && !row.labels.0);
        let now = BTreeMap::from_iter(matches.map(|(&entity, row)| (entity, row.stamp)));
        let before = std::mem::replace(&mut self.stamps, now.clone());
        let changes = self.numbers.changes(world);
        let item = |entity: &Entity| (*entity, rows[entity].number.unwrap());
        let plain = |(entity, number): (Entity, &Number)| (entity, number.0);
        let entered = now.keys().filter(|it| !before.contains_key(it));
        assert!(changes.entered().map(plain).eq(entered.map(item)));
        let changed = now.keys().filter(|it| before.get(it).is_some_and(|old| *old != now[it]));
        assert!(changes.changed().map(plain).eq(changed.map(item)));
        assert!(changes.left().eq(before.into_keys().filter(|it| !now.contains_key(it))));

        let (changes, mirror) = (self.enabled.changes(world), &mut self.mirror);
        changes.left().for_each(|it| assert!(mirror.remove(&it).is_some()));
        changes.entered().for_each(|(it, value)| assert!(mirror.insert(it, value.0).is_none()));
        changes.changed().for_each(|(it, value)| assert!(mirror.insert(it, value.0).is_some()));
        let enabled = rows.iter().filter(|it| it.1.switch.1);
        assert!(mirror.iter().eq(enabled.map(|(entity, row)| (entity, &row.switch.0))));
    }
}

fn play(seed: u64) {
    let mut run = Run::new(seed);
    let mut may_say_more = false;
    for step in 1..=250 {
        run.step = step;
        match if run.model.rows.len() < 500 { 0 } else { run.below(24) } {
            0 => {
                let bundles = vec![run.bundle(); if run.model.rows.len() < 900 { 300 } else { 3 }];
                let spawned = run.both(|world| world.spawn_batch(bundles.clone()));
                run.adopt(spawned);
            }
            way @ 1..7 => run.edit(way < 4),
            7..11 => run.write_numbers(),
            11 => run.toggle(),
            12 if step.is_multiple_of(2) => run.change_all(),
            12 => run.sides[0].world.shrink_to_fit(),
            13..16 => run.tick(0),
            16 => run.tick(1),
            17 if step > 150 => {
                run.tick(2);
                may_say_more = true;
            }
            18 => {
                run.tick(3);
                may_say_more = true;
            }
            _ => run.copy(),
        }
        if step > seed as u32 * 10 && run.below(3) == 0 {
            run.check_query_state(std::mem::take(&mut may_say_more));
        }
        if step > seed as u32 * 15 && run.below(3) == 0 {
            run.check_trackers();
        }
        if run.below(4) == 0 {
            run.sides[0].world.check_invariants();
            run.both(|world| world.state_hash().unwrap());
        }
    }
    let token = run.token.clone();
    assert!(run.sides[1].world.query::<&Token>().iter().any(|it| it.0.is_some()));
    drop(run);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn every_reader_sees_what_the_model_does_and_outsiders_change_nothing() {
    (0..4).for_each(play);
}
