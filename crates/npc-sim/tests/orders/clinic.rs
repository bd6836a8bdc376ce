//! The game of these tests.

use std::time::Duration;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::nav::{Cell, Grid, Level, parse_grid};
use npc_sim::*;
use serde::{Deserialize, Serialize};

pub struct Clinic;

pub type Sim = Simulation<Clinic>;
pub type Events = Vec<Event<Call>>;

impl Game for Clinic {
    const NAME: &'static str = "clinic";
    type Facts = Notes;
    type Globals = ();
    type Records = ();
    type Argument = ();
    type Event = Call;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Notes {
    pub refuses: bool,
    /// The agent that a doctor is to treat.
    pub patient: Option<u32>,
    /// A watcher's bit for each agent in sight, each visible neighbour, each site in sight, and
    /// the column of each item in sight.
    pub seen: [u64; 4],
}

/// It does nothing by itself.
pub const PUPPET: AgentKind = AgentKind::custom(0);
/// It treats its patient once.
pub const DOCTOR: AgentKind = AgentKind::custom(1);
/// It sits on a seat nearby for ever.
pub const SITTER: AgentKind = AgentKind::custom(2);
/// A puppet whose sensor looks around.
pub const WATCHER: AgentKind = AgentKind::custom(3);

pub const HEALTH: Need = Need::new(0);
pub const BED: SiteKind = SiteKind::custom(0);
pub const PILL: ItemKind = ItemKind::new(0);
pub const EYES: Sight = Sight::new(7).cone(120);

pub const PATIENT: Role = Role::new("patient", Slots::HANDS).leading();
pub const HELPER: Role = Role::new("helper", Slots::HANDS);
pub const BEARER: Role = Role::new("bearer", Slots::HANDS);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Call {
    Start,
    Tick,
    Stop(Status),
    /// A patient was treated by one on this cell, as it lay on that.
    Treated(Cell, Cell),
}

/// Declares an action that emits each call that it gets, and succeeds after so many ticks.
macro_rules! probe {
    ($action:ident, $slots:expr, $roles:expr, $finish:expr) => {
        #[derive(Clone, Debug, Hash, Serialize, Deserialize)]
        pub struct $action(pub u32);

        impl Action<Clinic> for $action {
            const NAME: &'static str = stringify!($action);
            const SLOTS: Slots = $slots;
            const ROLES: &'static [Role] = $roles;

            fn accepts(&self, _: Role, notes: &Notes) -> bool {
                !notes.refuses
            }

            fn start(
                &mut self,
                _: &Situation<Clinic>,
                _: &Notes,
                effects: &mut Effects<Clinic>,
            ) -> Progress {
                effects.emit(Call::Start);
                effects.animate(Animation::USE);
                $roles.iter().for_each(|&role| effects.of(role).animate(Animation::SIT));
                Progress::Running
            }

            fn tick(
                &mut self,
                now: &Situation<Clinic>,
                _: &Notes,
                effects: &mut Effects<Clinic>,
            ) -> Progress {
                effects.emit(Call::Tick);
                self.0 = self.0.saturating_sub(1);
                if self.0 > 0 {
                    return Progress::Running;
                }
                $finish(now, effects);
                Progress::Succeeded
            }

            fn stop(&mut self, status: Status, effects: &mut Effects<Clinic>) {
                effects.emit(Call::Stop(status));
            }
        }
    };
}

probe!(Wave, Slots::NONE, &[], |_, _| ());
probe!(Treat, Slots::HANDS, &[PATIENT], cure);
probe!(Lift, Slots::HANDS, &[HELPER, BEARER], |_, _| ());

fn cure(now: &Situation<Clinic>, effects: &mut Effects<Clinic>) {
    let mut patient = effects.of(PATIENT);
    patient.change_need(HEALTH, 1000);
    patient.emit(Call::Treated(now.me().cell(), now.partner(PATIENT).cell()));
}

pub fn treat(patient: u32, ticks: u32) -> Request<Treat> {
    Request::new(Treat(ticks)).with(PATIENT, id(patient))
}

pub fn lift(helper: u32, bearer: u32, ticks: u32) -> Request<Lift> {
    Request::new(Lift(ticks)).with(BEARER, id(bearer)).with(HELPER, id(helper))
}

pub fn rules() -> Rules<Clinic> {
    let domain = || Domain::<Clinic>::builder().primitive(Primitive::new("wait", Operator::wait()));
    let visit = Operator::request(|_, notes: &Notes, _| {
        let bed = SiteChoice::AnyNear(BED, 30);
        Some(treat(notes.patient?, 10).claiming(bed).priority(Priority(100)))
    });
    let on_duty =
        Method::new("on duty").condition("has a patient", |it: &Notes| it.patient.is_some());
    let work = Compound::new("work")
        .method(on_duty.subtasks(["visit"]))
        .method(Method::new("off duty").subtasks(["wait"]));
    let visit = Primitive::new("visit", visit).effect(|it: &mut Notes| it.patient = None);
    let sit = Operator::request(|_, _, _| {
        Some(Request::sit(SiteChoice::AnyNear(SiteKind::SEAT, 30), Duration::MAX))
    });
    Rules::new()
        .kind(PUPPET, "puppet", domain().build("wait").unwrap())
        .kind(WATCHER, "watcher", domain().build("wait").unwrap())
        .kind(DOCTOR, "doctor", domain().compound(work).primitive(visit).build("work").unwrap())
        .kind(
            SITTER,
            "sitter",
            domain().primitive(Primitive::new("sit", sit)).build("sit").unwrap(),
        )
        .need(HEALTH, "health", Duration::MAX)
        .item(PILL, "pill")
        .sensor(look_around)
        .action::<Wave>()
        .action::<Lift>()
        .action::<Escort>()
}

fn look_around(now: &Situation<Clinic>, notes: &mut Notes) {
    if now.me().kind() == WATCHER {
        notes.seen = [
            bits(now.agents_in_sight(EYES).map(|it| number(it.id()))),
            bits(now.visible_neighbours().map(|it| number(it.id()))),
            bits(now.sites_in_sight(EYES).map(|(site, _)| site.index())),
            bits(now.items_in_sight(EYES).map(|item| item.cell.x.into())),
        ];
    }
}

pub fn bits(numbers: impl Iterator<Item = u32>) -> u64 {
    numbers.fold(0, |bits, number| bits | 1 << number)
}

/// Runs a test with solid agents, and with ghosts.
pub fn with_both_bodies(test: impl Fn(Settings)) {
    for ghosts in [AgentKinds::NONE, AgentKinds::ALL] {
        println!("ghosts: {ghosts:?}");
        let mut settings = Settings::default();
        settings.ghosts = ghosts;
        test(settings);
    }
}

/// `#` is a wall.
pub fn grid(rows: &[&str]) -> Grid {
    parse_grid(rows.join("\n").as_bytes(), "test").unwrap()
}

pub fn hall() -> Grid {
    Grid::from_fn(24, 12, |_| true).unwrap()
}

/// A simulation with puppet number `n` on the `n`th of `cells`.
pub fn puppets(level: impl Into<Level>, settings: Settings, cells: &[(u16, u16)]) -> Sim {
    let mut sim = Sim::new(rules(), level, settings).unwrap();
    cells.iter().zip(0..).for_each(|(&at, number)| add(&mut sim, number, PUPPET, at));
    sim
}

pub fn add(sim: &mut Sim, number: u32, kind: AgentKind, (x, y): (u16, u16)) {
    sim.create(AgentSpec::new(id(number), kind).at(Cell::new(x, y)).need(HEALTH, 0)).unwrap();
}

pub fn id(number: u32) -> Uuid {
    Uuid::from_u128(number.into())
}

pub fn number(id: Uuid) -> u32 {
    id.as_u128() as u32
}

pub fn cell_of(sim: &Sim, number: u32) -> Cell {
    sim.agent(id(number)).unwrap().cell.unwrap()
}

pub fn distance(one: Cell, other: Cell) -> u16 {
    one.x.abs_diff(other.x).max(one.y.abs_diff(other.y))
}

pub fn actions_of(sim: &Sim, number: u32) -> Vec<ActionKind> {
    sim.intents(id(number)).unwrap().map(|intent| intent.action).collect()
}

/// Ticks `count` times, audits each tick, and returns the events.
pub fn run(sim: &mut Sim, count: u32) -> Events {
    let mut events = Vec::new();
    for _ in 0..count {
        sim.tick();
        assert_eq!(sim.audit(Duration::MAX), Audit::default(), "after tick {}", sim.ticks());
        events.extend(sim.drain_events());
    }
    events
}

/// Ticks until an event is `awaited`.
#[track_caller]
pub fn run_until(sim: &mut Sim, awaited: impl Fn(&EventKind<Call>) -> bool) -> Events {
    let mut events = Events::new();
    for _ in 0..3000 {
        let from = events.len();
        events.extend(run(sim, 1));
        if events[from..].iter().any(|event| awaited(&event.kind)) {
            return events;
        }
    }
    let explained = sim.agents().map(|agent| sim.explain(agent.id).unwrap());
    panic!("it never happened:\n{}", Vec::from_iter(explained).join("\n"));
}

#[track_caller]
pub fn run_to_start(sim: &mut Sim) -> Events {
    run_until(sim, |kind| *kind == EventKind::Game(Call::Start))
}

#[track_caller]
pub fn run_to_end(sim: &mut Sim, order: RequestId) -> Events {
    run_until(sim, |kind| matches!(kind, EventKind::Ended { request, .. } if *request == order))
}

/// The orders that ended, each with its outcome.
pub fn ends(events: &Events) -> Vec<(RequestId, Outcome)> {
    let end = |event: &Event<Call>| match event.kind {
        EventKind::Ended { request, outcome, .. } => Some((request, outcome)),
        _ => None,
    };
    events.iter().filter_map(end).collect()
}

/// Panics unless `request` ended exactly once.
#[track_caller]
pub fn outcome(events: &Events, request: RequestId) -> Outcome {
    let ends = Vec::from_iter(ends(events).into_iter().filter(|it| it.0 == request));
    assert_eq!(ends.len(), 1, "{request} ended with {ends:?}");
    ends[0].1
}

pub fn failed(failure: Failure) -> Outcome {
    Outcome::Failed(failure)
}

pub fn calls(events: &Events) -> Vec<Call> {
    let call = |event: &Event<Call>| match event.kind {
        EventKind::Game(call) => Some(call),
        _ => None,
    };
    events.iter().filter_map(call).collect()
}

pub fn saved(sim: &Sim) -> Vec<u8> {
    let mut bytes = Vec::new();
    sim.save(&mut bytes).unwrap();
    bytes
}
