//! Several schedules that tick at any rates and are dropped and rebuilt, with events, restores, forks
//! and saves in between, against a model in which a schedule is only a name.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use throng::Snapshot;
use throng::prelude::*;

const NAMES: [Option<&str>; 3] = [None, Some("slow"), Some("rare")];
const BACKLOG: usize = 6;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Builds the schedule first if it has been dropped.
    Tick(usize),
    Prepare(usize),
    /// Gives the schedule's systems this order from now on.
    Reorder(usize, [Role; 4]),
    Discard(usize),
    Send(usize),
    Write,
    Snapshot,
    Restore,
    Save,
    Load(Host),
    /// No input to the simulation, so it must leave no trace.
    Aside(Aside),
}

#[derive(Clone, Copy, Debug)]
pub enum Aside {
    Drop(usize),
    Shrink,
    Fork,
    Reload(Host),
}

/// The world that a save is loaded into.
#[derive(Clone, Copy, Debug)]
pub enum Host {
    Same,
    New,
    NewThatKnowsTheSchedules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Send,
    Eager,
    Lazy,
    Watch,
}

const ROLES: [Role; 4] = [Role::Send, Role::Eager, Role::Lazy, Role::Watch];

#[derive(Event, Clone, Hash, serde::Serialize, serde::Deserialize)]
struct Numbered(usize);
#[derive(Component, Clone, Hash, serde::Serialize, serde::Deserialize)]
struct Level(u32);

/// One run of a system: its count of runs, what it read or saw as changed, and what it has missed.
type Sighting = (Role, u32, Vec<usize>, u64);

#[derive(Resource, Default)]
#[resource(transient)]
struct Sightings(Vec<Sighting>);

fn send(mut runs: Local<u32>, mut sent: ResMut<usize>, mut events: EventWriter<Numbered>) {
    *runs += 1;
    for _ in 0..*runs % 3 {
        events.send(Numbered(*sent));
        *sent += 1;
    }
}

/// Two systems of one name.
macro_rules! reading_module {
    ($module:ident, $role:expr, $limit:expr) => {
        mod $module {
            use super::*;

            pub fn update(
                mut runs: Local<u32>,
                mut events: EventReader<Numbered>,
                mut seen: ResMut<Sightings>,
            ) {
                *runs += 1;
                let read = events.at_most($limit).read().map(|it| it.0).collect();
                seen.0.push(($role, *runs, read, events.missed()));
            }
        }
    };
}

reading_module!(eager, Role::Eager, usize::MAX);
reading_module!(lazy, Role::Lazy, 2);

fn watch(changed: Query<(), Changed<Level>>, mut seen: ResMut<Sightings>) {
    seen.0.push((Role::Watch, 0, vec![changed.count()], 0));
}

fn build(index: usize, order: [Role; 4]) -> Schedule {
    let schedule = NAMES[index].into_iter().fold(Schedule::new(), Schedule::named);
    order.into_iter().fold(schedule.add(|_: Commands| {}), |schedule, role| match role {
        Role::Send => schedule.add(send),
        Role::Eager => schedule.add(eager::update),
        Role::Lazy => schedule.add(lazy::update.run_if(every(3))),
        Role::Watch => schedule.add(watch),
    })
}

#[derive(Clone, Default)]
struct Model {
    tick: u64,
    /// For each event, the last tick that had begun when it was sent.
    sent_in: Vec<u64>,
    kept: BTreeMap<usize, Kept>,
}

/// What one schedule's systems keep.
#[derive(Clone, Default)]
struct Kept {
    ticks: u32,
    /// The next event and the number missed, of the eager reader and of the lazy one.
    readers: [(usize, usize); 2],
    has_seen_the_write: bool,
}

impl Model {
    fn expired(&self) -> usize {
        self.sent_in.iter().filter(|&&sent| sent + 1 < self.tick).count()
    }

    fn prepare(&mut self, index: usize) {
        let readers = [(self.expired(), self.expired()); 2];
        self.kept.entry(index).or_insert(Kept { readers, ..Kept::default() });
    }

    fn tick(&mut self, index: usize, order: [Role; 4]) -> Vec<Sighting> {
        self.prepare(index);
        self.tick += 1;
        let oldest = self.expired().saturating_sub(BACKLOG);
        for (next, missed) in self.kept.values_mut().flat_map(|it| &mut it.readers) {
            *missed += oldest.saturating_sub(*next);
            *next = oldest.max(*next);
        }
        let (kept, mut sightings) = (self.kept.get_mut(&index).unwrap(), Vec::new());
        kept.ticks += 1;
        for role in order {
            let mut read = |runs, (next, missed): &mut (usize, usize), limit| {
                let read = Vec::from_iter((*next..self.sent_in.len()).take(limit));
                *next += read.len();
                sightings.push((role, runs, read, *missed as u64));
            };
            match role {
                Role::Send => self.sent_in.extend((0..kept.ticks % 3).map(|_| self.tick)),
                Role::Eager => read(kept.ticks, &mut kept.readers[0], usize::MAX),
                Role::Lazy if kept.ticks % 3 == 1 => {
                    read(kept.ticks / 3 + 1, &mut kept.readers[1], 2)
                }
                Role::Lazy => {}
                Role::Watch => {
                    let is_news = !std::mem::replace(&mut kept.has_seen_the_write, true);
                    sightings.push((role, 0, vec![usize::from(is_news)], 0));
                }
            }
        }
        sightings
    }
}

struct Game {
    world: World,
    model: Model,
    orders: [[Role; 4]; NAMES.len()],
    schedules: [Option<Schedule>; NAMES.len()],
    snapshot: Option<(Snapshot, Model)>,
    save: Option<(Saved, Model)>,
}

#[cfg(feature = "serde")]
type Saved = std::sync::Arc<[u8]>;
/// Without save files, a snapshot of another world stands in.
#[cfg(not(feature = "serde"))]
type Saved = std::sync::Arc<Snapshot>;

impl Game {
    fn step(&mut self, step: Step) {
        let Self { world, model, orders, schedules, .. } = self;
        match step {
            Step::Tick(index) => {
                world.insert_resource(Sightings::default());
                schedules[index].get_or_insert_with(|| build(index, orders[index])).tick(world);
                assert_eq!(world.resource::<Sightings>().0, model.tick(index, orders[index]));
            }
            Step::Prepare(index) => {
                schedules[index].get_or_insert_with(|| build(index, orders[index])).prepare(world);
                model.prepare(index);
            }
            Step::Reorder(index, order) => (orders[index], schedules[index]) = (order, None),
            Step::Discard(index) => {
                build(index, orders[index]).discard_state(world);
                model.kept.remove(&index);
            }
            Step::Send(count) => {
                for _ in 0..count {
                    world.outbox().send(Numbered(model.sent_in.len()));
                    model.sent_in.push(model.tick);
                }
                world.insert_resource(model.sent_in.len());
            }
            Step::Write => {
                world.query_mut::<&mut Level>().for_each(|level| level.0 += 1);
                model.kept.values_mut().for_each(|it| it.has_seen_the_write = false);
            }
            Step::Snapshot => self.snapshot = Some((world.snapshot().unwrap(), model.clone())),
            Step::Restore => {
                if let Some((snapshot, then)) = &self.snapshot {
                    world.restore(snapshot).unwrap();
                    *model = then.clone();
                }
            }
            Step::Save => self.save = Some((self.saved(), self.model.clone())),
            Step::Load(host) => {
                if let Some((save, then)) = self.save.clone() {
                    self.load(&save, host);
                    self.model = then;
                }
            }
            Step::Aside(aside) => {
                let hash = world.state_hash().unwrap();
                match aside {
                    Aside::Drop(index) => schedules[index] = None,
                    Aside::Shrink => world.shrink_to_fit(),
                    Aside::Fork => {
                        (*world, *schedules) = (world.fork().unwrap(), Default::default())
                    }
                    Aside::Reload(host) => self.load(&self.saved(), host),
                }
                assert_eq!(self.world.state_hash().unwrap(), hash);
            }
        }
    }

    fn saved(&self) -> Saved {
        #[cfg(feature = "serde")]
        let save = {
            let mut save = Vec::new();
            self.world.save(&mut save).map(|()| save)
        };
        #[cfg(not(feature = "serde"))]
        let save = self.world.fork().unwrap().snapshot();
        save.unwrap().into()
    }

    fn load(&mut self, save: &Saved, host: Host) {
        if !matches!(host, Host::Same) {
            (self.world, self.schedules) = Default::default();
        }
        #[cfg(feature = "serde")]
        {
            let mut schema = throng::Schema::new().component::<Level>().event::<Numbered>();
            for index in (0..NAMES.len()).filter(|_| matches!(host, Host::NewThatKnowsTheSchedules))
            {
                schema = schema.schedule(&build(index, ROLES));
            }
            self.world.load(&save[..], &schema).unwrap();
        }
        #[cfg(not(feature = "serde"))]
        self.world.restore(save).unwrap();
    }
}

/// Checks each tick against the model, and returns the final state hash.
pub fn play(script: impl Iterator<Item = Step>) -> u64 {
    let mut world = World::new();
    world.spawn(Level(0));
    world.insert_resource(0usize);
    world.set_event_backlog::<Numbered>(BACKLOG);
    let (model, schedules) = Default::default();
    let mut game = Game { world, model, orders: [ROLES; _], schedules, snapshot: None, save: None };
    script.for_each(|step| game.step(step));
    game.world.state_hash().unwrap()
}

pub fn script() -> impl Strategy<Value = Vec<Step>> {
    let index = || prop_oneof![5 => Just(0), 2 => Just(1), 1 => Just(2usize)];
    let host =
        || prop_oneof![Just(Host::Same), Just(Host::New), Just(Host::NewThatKnowsTheSchedules)];
    let aside = prop_oneof![
        4 => index().prop_map(Aside::Drop),
        1 => Just(Aside::Shrink),
        1 => Just(Aside::Fork),
        2 => host().prop_map(Aside::Reload),
    ];
    let step = prop_oneof![
        20 => index().prop_map(Step::Tick),
        1 => index().prop_map(Step::Prepare),
        2 => (index(), Just(ROLES).prop_shuffle()).prop_map(|(index, order)| Step::Reorder(index, order)),
        1 => index().prop_map(Step::Discard),
        3 => (1..9usize).prop_map(Step::Send),
        2 => Just(Step::Write),
        2 => Just(Step::Snapshot),
        1 => Just(Step::Restore),
        2 => Just(Step::Save),
        1 => host().prop_map(Step::Load),
        8 => aside.prop_map(Step::Aside),
    ];
    vec(step, 1..120)
}
