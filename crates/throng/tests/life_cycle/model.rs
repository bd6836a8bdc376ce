//! Random play with hooks and requirements, against a plain model.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Schema, Snapshot};

use crate::counted::{LIVE, count_instances};

/// It counts its instances.
#[derive(Component, Hash, Serialize, Deserialize)]
#[component(on_add = added, on_replace = replaced, on_remove = removed)]
#[require(Armour = Armour(ISSUED))]
#[serde(from = "u32")]
struct Rank(u32);

count_instances!(Rank(u32));

#[derive(Component, Clone, Copy, Hash, Serialize, Deserialize)]
struct Armour(u32);

const ISSUED: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
enum Call {
    Add,
    Replace(u32),
    Remove(u32),
}

/// Each call of a hook, with the rank that it found on its entity.
#[derive(Resource, Clone, Default, Hash, Serialize, Deserialize)]
struct Log(Vec<(Call, Entity, Option<u32>)>);

fn note(world: &mut DeferredWorld, call: Call, entity: Entity) {
    let now = world.get::<Rank>(entity).map(|it| it.0);
    world.resource_mut::<Log>().0.push((call, entity, now));
    if let Some(operation) = follow_up(call) {
        record(world.commands(), entity, operation);
    }
}

fn added(world: &mut DeferredWorld, entity: Entity) {
    note(world, Call::Add, entity);
}

fn replaced(world: &mut DeferredWorld, entity: Entity, old: &Rank) {
    note(world, Call::Replace(old.0), entity);
}

fn removed(world: &mut DeferredWorld, entity: Entity, old: &Rank) {
    note(world, Call::Remove(old.0), entity);
}

/// What a hook records. Ranks only fall, so every chain ends.
fn follow_up(call: Call) -> Option<Operation> {
    match call {
        Call::Remove(old) if old % 2 == 1 => Some(Operation::Promote(old / 2)),
        Call::Replace(old) if old % 3 == 1 => Some(Operation::Demote),
        Call::Replace(old) if old % 16 == 6 => Some(Operation::Despawn),
        _ => None,
    }
}

#[derive(Clone, Copy)]
enum Operation {
    Promote(u32),
    Demote,
    Arm(u32),
    Disarm,
    Despawn,
}

fn record(commands: &mut Recorder, entity: Entity, operation: Operation) {
    match operation {
        Operation::Promote(rank) => commands.insert(entity, Rank::from(rank)),
        Operation::Demote => commands.remove::<Rank>(entity),
        Operation::Arm(armour) => commands.insert(entity, Armour(armour)),
        Operation::Disarm => commands.remove::<Armour>(entity),
        Operation::Despawn => commands.despawn(entity),
    }
}

fn perform(world: &mut World, entity: Entity, operation: Operation) {
    let was_alive = world.contains(entity);
    let is_done = match operation {
        Operation::Promote(rank) => world.insert(entity, Rank::from(rank)).is_ok(),
        Operation::Demote => world.remove::<Rank>(entity).is_ok(),
        Operation::Arm(armour) => world.insert(entity, Armour(armour)).is_ok(),
        Operation::Disarm => world.remove::<Armour>(entity).is_ok(),
        Operation::Despawn => world.despawn(entity).is_ok(),
    };
    assert_eq!(is_done, was_alive);
}

fn verdict(rank: u32) -> Option<Operation> {
    [Operation::Demote, Operation::Promote(rank + 1)].get(rank as usize % 16).copied()
}

fn review(mut ranks: Query<(Entity, &Rank)>, mut commands: Commands) {
    ranks.par_for_each_with(&mut commands, |commands, (entity, rank)| {
        if let Some(operation) = verdict(rank.0) {
            record(commands, entity, operation);
        }
    });
}

#[derive(Clone, Default, Debug, PartialEq)]
struct Model {
    /// The rank and the armour.
    entities: BTreeMap<Entity, (Option<u32>, Option<u32>)>,
    log: Vec<(Call, Entity, Option<u32>)>,
}

impl Model {
    fn of(world: &World) -> Self {
        let all = world.query::<(Entity, Option<&Rank>, Option<&Armour>)>();
        let values = |(entity, rank, armour): (Entity, Option<&Rank>, Option<&Armour>)| {
            (entity, (rank.map(|it| it.0), armour.map(|it| it.0)))
        };
        Self { entities: all.iter().map(values).collect(), log: world.resource::<Log>().0.clone() }
    }

    fn play(&mut self, mut batch: Vec<(Entity, Operation)>) {
        while !batch.is_empty() {
            let calls: Vec<_> = batch
                .drain(..)
                .filter_map(|(entity, operation)| Some((self.apply(entity, operation)?, entity)))
                .collect();
            for (call, entity) in calls {
                self.log.push((call, entity, self.entities.get(&entity).and_then(|it| it.0)));
                batch.extend(follow_up(call).map(|operation| (entity, operation)));
            }
        }
    }

    fn apply(&mut self, entity: Entity, operation: Operation) -> Option<Call> {
        let (rank, armour) = self.entities.get_mut(&entity)?;
        match operation {
            Operation::Promote(new) => {
                armour.get_or_insert(ISSUED);
                return Some(rank.replace(new).map_or(Call::Add, Call::Replace));
            }
            Operation::Demote => return rank.take().map(Call::Remove),
            Operation::Despawn => return self.entities.remove(&entity)?.0.map(Call::Remove),
            Operation::Arm(new) => *armour = Some(new),
            Operation::Disarm => *armour = None,
        }
        None
    }
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    /// Recent entities come up often, so that commands fold. Some of them are dead.
    fn operation(&mut self, known: &[Entity]) -> (Entity, Operation) {
        let recent = [6, known.len()][self.below(2)];
        let (entity, number) = (known[known.len() - 1 - self.below(recent)], self.below(64) as u32);
        let operation = match self.below(12) {
            0..5 => Operation::Promote(number),
            5..8 => Operation::Demote,
            8 => Operation::Arm(number),
            9..11 => Operation::Disarm,
            _ => Operation::Despawn,
        };
        (entity, operation)
    }
}

/// Returns the hash after each step.
fn play(seed: u64) -> Vec<u64> {
    let (mut world, mut dice) = (World::new(), Dice(seed));
    let schema = Schema::new().component::<Rank>().component::<Armour>().resource::<Log>();
    world.insert_resource(Log::default());
    world.spawn_batch((0..600).map(|number| Rank::from(number % 64)));
    let (mut model, mut schedule) = (Model::of(&world), Schedule::new().add(review));
    let mut known: Vec<_> = model.entities.keys().copied().collect();
    let mut past: Option<(Snapshot, Model)> = None;

    let step = |step| {
        match dice.below(12) {
            0..3 => {
                let (entity, operation) = dice.operation(&known);
                perform(&mut world, entity, operation);
                model.play(vec![(entity, operation)]);
            }
            3..7 => {
                let mut commands = CommandBuffer::new();
                let rank = dice.below(64) as u32;
                let recruit = commands.spawn(Rank::from(rank));
                let mut batch: Vec<_> =
                    (0..dice.below(30)).map(|_| dice.operation(&known)).collect();
                // After a restore, a known id may be the one that the recruit gets.
                batch.retain(|it| model.entities.contains_key(&it.0));
                batch.iter().for_each(|&(entity, it)| record(&mut commands, entity, it));
                let recruit = commands.apply(&mut world).entity(recruit).unwrap();
                known.push(recruit);
                model.entities.insert(recruit, (None, None));
                batch.insert(0, (recruit, Operation::Promote(rank)));
                model.play(batch);
            }
            7 => {
                let ranks = world.query::<(Entity, &Rank)>();
                let batch = ranks.iter().filter_map(|(entity, it)| Some((entity, verdict(it.0)?)));
                model.play(batch.collect());
                schedule.tick(&mut world);
            }
            8 => past = Some((world.snapshot().unwrap(), model.clone())),
            9 => {
                if let Some((snapshot, then)) = &past {
                    world.restore(snapshot).unwrap();
                    model = then.clone();
                }
            }
            10 => assert_eq!(Model::of(&world.fork().unwrap()), model),
            _ => {
                let mut save = Vec::new();
                world.save(&mut save).unwrap();
                world.load(&save[..], &schema).unwrap();
            }
        }
        world.check_invariants();
        assert!(Model::of(&world) == model, "seed {seed} left the model in step {step}");
        world.state_hash().unwrap()
    };
    (0..150).map(step).collect()
}

#[test]
fn hooks_and_requirements_match_a_plain_model_on_any_number_of_threads() {
    for seed in 0..4 {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| play(seed))
        });
        assert_eq!(one, three, "seed {seed}");
        assert_eq!(LIVE.load(Relaxed), 0, "seed {seed} leaked or dropped twice");
    }
}
