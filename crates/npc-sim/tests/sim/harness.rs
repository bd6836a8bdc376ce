//! One game for all tests, as each further one would compile the whole pipeline again.

use std::time::Duration;

use npc_sim::htn::{DomainBuilder, Primitive};
use npc_sim::nav::{Cell, Grid};
use npc_sim::*;
use serde::{Deserialize, Serialize};

pub struct Lab;

pub type Sim = Simulation<Lab>;

/// Each test gives the numbers its own meaning.
pub type Numbers = [i32; 4];

impl Game for Lab {
    const NAME: &'static str = "lab";
    type Facts = Numbers;
    type Globals = Numbers;
    type Records = Vec<u32>;
    type Argument = u8;
    type Event = Call;
}

/// It does nothing by itself.
pub const PUPPET: AgentKind = AgentKind::custom(0);
/// It has the domain that the test gives it.
pub const THINKER: AgentKind = AgentKind::custom(1);

/// It lasts 100 seconds.
pub const FOOD: Need = Need::new(0);
pub const WAVE: Animation = Animation::custom(0);

/// An action of the game's own, which needs no slot unless its request takes some. It emits each call
/// that it gets, and succeeds in its last tick.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Probe {
    pub label: u32,
    pub ticks: u32,
}

/// A call of the [`Probe`] with this label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Call {
    Start(u32),
    Tick(u32),
    Stop(u32, Status),
}

impl Action<Lab> for Probe {
    const NAME: &'static str = "probe";
    const SLOTS: Slots = Slots::NONE;

    fn start(&mut self, _: &Situation<Lab>, _: &Numbers, effects: &mut Effects<Lab>) -> Progress {
        effects.animate(WAVE);
        effects.emit(Call::Start(self.label));
        Progress::Running
    }

    fn tick(&mut self, _: &Situation<Lab>, _: &Numbers, effects: &mut Effects<Lab>) -> Progress {
        effects.emit(Call::Tick(self.label));
        self.ticks = self.ticks.saturating_sub(1);
        if self.ticks == 0 { Progress::Succeeded } else { Progress::Running }
    }

    fn stop(&mut self, status: Status, effects: &mut Effects<Lab>) {
        effects.emit(Call::Stop(self.label, status));
    }
}

pub fn probe(label: u32, ticks: u32, slots: Slots) -> Request<Probe> {
    Request::new(Probe { label, ticks }).taking(slots)
}

/// A domain that has the primitive task `wait`.
pub fn domain() -> DomainBuilder<Numbers, Operator<Lab>, u8> {
    Domain::builder().primitive(Primitive::new("wait", Operator::wait()))
}

/// Rules with puppets, but no thinkers.
pub fn rules() -> Rules<Lab> {
    Rules::new()
        .kind(PUPPET, "puppet", domain().build("wait").unwrap())
        .need(FOOD, "food", seconds(100))
        .animation(WAVE, "wave")
        .action::<Probe>()
}

/// `#` is a wall.
pub fn grid(rows: &[&str]) -> Grid {
    let is_open = |cell: Cell| rows[usize::from(cell.y)].as_bytes()[usize::from(cell.x)] != b'#';
    Grid::from_fn(rows[0].len() as u32, rows.len() as u32, is_open).unwrap()
}

pub fn open_ground(width: u32, height: u32) -> Grid {
    Grid::from_fn(width, height, |_| true).unwrap()
}

/// The kinds that are ghosts, for a test that runs without bodies and then with them.
pub const GHOSTS_AND_SOLIDS: [AgentKinds; 2] = [AgentKinds::ALL, AgentKinds::NONE];

pub fn with_ghosts(kinds: AgentKinds) -> Settings {
    let mut settings = Settings::default();
    settings.ghosts = kinds;
    settings
}

/// Makes every agent a ghost, now and later.
pub fn without_bodies(mut sim: Sim) -> Sim {
    let mut settings = sim.settings();
    settings.ghosts = AgentKinds::ALL;
    sim.set_settings(settings).unwrap();
    sim
}

/// A simulation with solid puppet number `n` on the `n`th of `cells`.
pub fn puppets(grid: Grid, cells: &[(u16, u16)]) -> Sim {
    cast(AgentKinds::NONE, grid, cells)
}

/// The same for puppets who share cells and keep to their paths.
pub fn ghosts(grid: Grid, cells: &[(u16, u16)]) -> Sim {
    cast(AgentKinds::ALL, grid, cells)
}

pub fn cast(ghosts: AgentKinds, grid: Grid, cells: &[(u16, u16)]) -> Sim {
    let mut sim = Sim::new(rules(), grid, with_ghosts(ghosts)).unwrap();
    let specs =
        cells.iter().zip(0..).map(|(&(x, y), n)| AgentSpec::new(id(n), PUPPET).at(cell(x, y)));
    sim.create_all(specs).unwrap();
    sim
}

pub fn id(number: u32) -> Uuid {
    Uuid::from_u128(number.into())
}

pub fn cell(x: u16, y: u16) -> Cell {
    Cell::new(x, y)
}

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

pub fn agent(sim: &Sim, number: u32) -> Agent<Numbers> {
    sim.agent(id(number)).unwrap()
}

pub fn cell_of(sim: &Sim, number: u32) -> Cell {
    agent(sim, number).cell.unwrap()
}

/// Ticks `count` times, audits each tick, and returns the events.
pub fn run(sim: &mut Sim, count: u32) -> Vec<Event<Call>> {
    let mut events = Vec::new();
    for _ in 0..count {
        sim.tick();
        assert_eq!(sim.audit(Duration::MAX), Audit::default(), "after tick {}", sim.ticks());
        events.extend(sim.drain_events());
    }
    events
}

/// The tick and the outcome of each end of `request`.
pub fn ends(events: &[Event<Call>], request: RequestId) -> Vec<(u64, Outcome)> {
    let end = |event: &Event<Call>| match event.kind {
        EventKind::Ended { request: ended, outcome, .. } if ended == request => {
            Some((event.tick, outcome))
        }
        _ => None,
    };
    events.iter().filter_map(end).collect()
}

/// The calls of probes, each with its tick.
pub fn calls(events: &[Event<Call>]) -> Vec<(u64, Call)> {
    let call = |event: &Event<Call>| match event.kind {
        EventKind::Game(call) => Some((event.tick, call)),
        _ => None,
    };
    events.iter().filter_map(call).collect()
}

/// Panics unless `request` ended exactly once.
#[track_caller]
pub fn outcome(events: &[Event<Call>], request: RequestId) -> Outcome {
    let ends = ends(events, request);
    assert_eq!(ends.len(), 1, "{request} ended with {ends:?}");
    ends[0].1
}

/// Does `work` inside a pool of its own.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
