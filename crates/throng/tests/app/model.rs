//! Random requests, spawns, rollbacks and saves, against a plain model of two state machines.

use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use throng::Snapshot;
use throng::prelude::*;

use crate::support::on_threads;

const VALUES: u8 = 3;

#[derive(States, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
struct First(u8);
#[derive(States, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
struct Second(u8);

trait Machine: States + Serialize {
    const INDEX: usize;
    const OF: fn(u8) -> Self;
}

impl Machine for First {
    const INDEX: usize = 0;
    const OF: fn(u8) -> Self = Self;
}

impl Machine for Second {
    const INDEX: usize = 1;
    const OF: fn(u8) -> Self = Self;
}

/// A machine's index, and one of its states.
type Owner = (usize, u8);

static TOKENS: AtomicIsize = AtomicIsize::new(0);

/// Counts its living values.
#[derive(Component, Hash, Serialize, Deserialize)]
#[serde(from = "Owner")]
struct Token(usize, u8);

impl From<Owner> for Token {
    fn from((machine, value): Owner) -> Self {
        TOKENS.fetch_add(1, Relaxed);
        Self(machine, value)
    }
}

impl Clone for Token {
    fn clone(&self) -> Self {
        (self.0, self.1).into()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        TOKENS.fetch_sub(1, Relaxed);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
enum Step {
    /// With the number of tokens that the system saw.
    In(Owner, usize),
    Exit(Owner),
    /// With how often the state has been entered, by its system's `Local`.
    Enter(Owner, u32),
}

#[derive(Resource, Clone, Default, Hash, Serialize, Deserialize)]
struct Steps(Vec<Step>);

/// What the systems of each machine ask for in the coming tick.
#[derive(Resource, Clone, Default, Hash, Serialize, Deserialize)]
struct Input([Option<u8>; 2]);

fn machine<S: Machine>(app: &mut App) {
    app.init_resource::<Steps>().init_resource::<Input>().insert_state(S::OF(0));
    app.add_systems(Tick, |mut input: ResMut<Input>, mut next: ResMut<NextState<S>>| {
        input.0[S::INDEX].take().into_iter().for_each(|value| next.set(S::OF(value)));
    });
    for value in 0..VALUES {
        let owner = (S::INDEX, value);
        let spawn =
            move |mut it: Commands| _ = it.spawn((Token::from(owner), DespawnOnExit(S::OF(value))));
        let play = move |all: Query<&Token>, mut it: ResMut<Steps>| {
            it.0.push(Step::In(owner, all.count()))
        };
        let exit = move |mut steps: ResMut<Steps>| steps.0.push(Step::Exit(owner));
        let enter = move |mut count: Local<u32>, mut steps: ResMut<Steps>| {
            *count += 1;
            steps.0.push(Step::Enter(owner, *count));
        };
        app.add_systems(OnEnter(S::OF(value)), (enter, spawn).chain())
            .add_systems(OnExit(S::OF(value)), (exit, spawn))
            .add_systems(Tick, (play, spawn).run_if(in_state(S::OF(value))));
    }
}

fn game() -> App {
    let mut app = App::new();
    app.add_plugin(machine::<First>).add_plugin(machine::<Second>);
    app
}

#[derive(Clone, Default)]
struct Model {
    has_begun: bool,
    current: [u8; 2],
    next: [Option<u8>; 2],
    entries: [[u32; VALUES as usize]; 2],
    tokens: Vec<Owner>,
    steps: Vec<Step>,
}

impl Model {
    fn tick(&mut self, input: [Option<u8>; 2]) {
        self.next = [0, 1].map(|it| input[it].or(self.next[it]));
        let mut entered = [0, 1].map(|machine| (machine, 0)).to_vec();
        if std::mem::replace(&mut self.has_begun, true) {
            let owners = [0, 1].map(|machine| (machine, self.current[machine]));
            self.steps.extend(owners.map(|owner| Step::In(owner, self.tokens.len())));
            self.tokens.extend(owners);
            entered.clear();
            for owner in owners {
                if let Some(next) = self.next[owner.0].take() {
                    self.steps.push(Step::Exit(owner));
                    self.tokens.retain(|&it| it != owner);
                    entered.push((owner.0, next));
                }
            }
        }
        for owner @ (machine, value) in entered {
            self.current[machine] = value;
            self.entries[machine][usize::from(value)] += 1;
            self.steps.push(Step::Enter(owner, self.entries[machine][usize::from(value)]));
            self.tokens.push(owner);
        }
    }

    fn check(&mut self, world: &World) {
        let mut tokens: Vec<_> = world.query::<&Token>().iter().map(|it| (it.0, it.1)).collect();
        tokens.sort_unstable();
        self.tokens.sort_unstable();
        assert_eq!((&tokens, &world.resource::<Steps>().0), (&self.tokens, &self.steps));
        let current =
            [world.resource::<State<First>>().get().0, world.resource::<State<Second>>().get().0];
        assert_eq!(current, self.current);
        world.check_invariants();
    }
}

/// Returns the state hash after each operation.
fn run(mut seed: u64) -> Vec<u64> {
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % bound
    };
    let (mut app, mut model, mut hashes) = (game(), Model::default(), Vec::new());
    let mut past: Vec<(Snapshot, Vec<u8>, Model, u64)> = Vec::new();
    for _ in 0..120 {
        let value = below(VALUES.into()) as u8;
        match below(12) {
            0 => {
                app.world_mut().resource_mut::<NextState<Second>>().set(Second(value));
                model.next[1] = Some(value);
            }
            1 => {
                app.world_mut().spawn((Token::from((0, value)), DespawnOnExit(First(value))));
                model.tokens.push((0, value));
            }
            2 if !model.tokens.is_empty() => {
                let all: Vec<_> = app.world().query::<Entity>().iter().collect();
                let entity = all[below(all.len())];
                let &Token(machine, value) = app.world().get(entity).unwrap();
                let index = model.tokens.binary_search(&(machine, value)).unwrap();
                model.tokens.remove(index);
                app.world_mut().despawn(entity).unwrap();
            }
            3 | 4 => {
                let mut save = Vec::new();
                app.save(&mut save).unwrap();
                past.push((
                    app.snapshot().unwrap(),
                    save,
                    model.clone(),
                    app.world().state_hash().unwrap(),
                ));
            }
            5 | 6 if !past.is_empty() => {
                let (snapshot, save, old, hash) = &past[below(past.len())];
                if below(2) == 0 {
                    app = game();
                }
                match below(3) {
                    0 => app.load(&save[..]).unwrap(),
                    1 => app.restore(snapshot).unwrap(),
                    _ => {
                        app.restore(snapshot).unwrap();
                        let fork = app.world().fork().unwrap();
                        app = game();
                        *app.world_mut() = fork;
                    }
                }
                assert_eq!(app.world().state_hash().unwrap(), *hash);
                model = old.clone();
            }
            _ => {
                let input = [(); 2].map(|()| Some(below(9) as u8).filter(|&it| it < VALUES));
                app.world_mut().resource_mut::<Input>().0 = input;
                app.tick();
                model.tick(input);
            }
        }
        model.check(app.world());
        hashes.push(app.world().state_hash().unwrap());
    }
    hashes
}

#[test]
fn states_follow_the_model_through_rollbacks_and_saves_on_any_number_of_threads() {
    for seed in 0..5 {
        assert_eq!(on_threads(1, || run(seed)), on_threads(3, || run(seed)), "seed {seed}");
        assert_eq!(TOKENS.load(Relaxed), 0, "seed {seed}");
    }
}
