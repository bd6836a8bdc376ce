//! One game for all tests, as each further one would compile the whole pipeline again.

pub use std::time::Duration;

use npc_sim::htn::{Compound, Method, Primitive};
pub use npc_sim::nav::{Cell, Grid};
pub use npc_sim::*;

pub struct Yard;

pub type Sim = Simulation<Yard>;
pub type Events = Vec<Event<()>>;

impl Game for Yard {
    const NAME: &'static str = "yard";
    /// Whether the agent is on a break.
    type Facts = bool;
    type Globals = ();
    type Records = ();
    type Argument = ();
    type Event = ();
}

/// It does nothing by itself.
pub const PUPPET: AgentKind = AgentKind::custom(0);
/// It takes any job, and does it.
pub const WORKER: AgentKind = AgentKind::custom(1);
/// It takes a job, reserves a plank, and brings that to the job's cell.
pub const PORTER: AgentKind = AgentKind::custom(2);
/// It takes any job, and fails.
pub const BUNGLER: AgentKind = AgentKind::custom(3);

pub const PLANK: ItemKind = ItemKind::new(0);
pub const STONE: ItemKind = ItemKind::new(1);
pub const DIG: JobKind = JobKind::new(0);
pub const HAUL: JobKind = JobKind::new(40);

/// The steps in a row, unless the agent is on a break.
pub fn routine(steps: &[&'static str]) -> Domain<Yard> {
    let task = |name, operator| Primitive::new(name, operator);
    let rest = Method::new("break").condition("on a break", |it: &bool| *it).subtasks(["wait"]);
    let work = Method::new("work").subtasks(steps.iter().copied());
    let bring = Operator::request(|it, _, _| Some(Request::deliver(PLANK, it.job()?.1.cell)));
    Domain::builder()
        .compound(Compound::new("live").method(rest).method(work))
        .primitive(task("wait", Operator::wait()))
        .primitive(task(
            "take",
            Operator::request(|_, _, _| Some(Request::take_job(JobKinds::ALL))),
        ))
        .primitive(task("do", Operator::request(|_, _, _| Some(Request::do_job()))))
        .primitive(task("finish", Operator::request(|_, _, _| Some(Request::finish_job()))))
        .primitive(task("reserve", Operator::request(|_, _, _| Some(Request::reserve_item(PLANK)))))
        .primitive(task("bring", bring))
        .primitive(task("fail", Operator::request(|it, _, _| it.job().and(None::<Request<Idle>>))))
        .build("live")
        .unwrap()
}

pub fn rules() -> Rules<Yard> {
    Rules::new()
        .kind(PUPPET, "puppet", routine(&["wait"]))
        .kind(WORKER, "worker", routine(&["take", "do"]))
        .kind(PORTER, "porter", routine(&["take", "reserve", "bring", "finish"]))
        .kind(BUNGLER, "bungler", routine(&["take", "fail"]))
        .item(PLANK, "plank")
        .item(STONE, "stone")
        .job(DIG, "dig")
        .job(HAUL, "haul")
}

/// `#` is a wall. Agent number `n` is the `n`th of `agents`.
pub fn yard(rows: &[&str], agents: &[(AgentKind, u16, u16)]) -> Sim {
    let is_open = |cell: Cell| rows[usize::from(cell.y)].as_bytes()[usize::from(cell.x)] != b'#';
    let grid = Grid::from_fn(rows[0].len() as u32, rows.len() as u32, is_open).unwrap();
    let mut sim = Sim::new(rules(), grid, Settings::default()).unwrap();
    for (&(kind, x, y), number) in agents.iter().zip(0..) {
        sim.create(AgentSpec::new(id(number), kind).at(cell(x, y))).unwrap();
    }
    sim
}

/// An open floor of 12 by 5 cells.
pub fn hall(agents: &[(AgentKind, u16, u16)]) -> Sim {
    yard(&["............"; 5], agents)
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

/// Panics if it takes a minute.
#[track_caller]
pub fn run_until(sim: &mut Sim, is_done: impl Fn(&Sim) -> bool) -> Events {
    let mut events = Vec::new();
    for _ in 0..1800 {
        if is_done(sim) {
            return events;
        }
        events.extend(run(sim, 1));
    }
    panic!("it never happened: {}", sim.explain(id(0)).unwrap_or_default());
}

/// Panics unless `request` ended exactly once.
#[track_caller]
pub fn outcome(events: &Events, request: RequestId) -> Outcome {
    let ends = Vec::from_iter(events.iter().filter_map(|event| match event.kind {
        EventKind::Ended { request: ended, outcome, .. } if ended == request => Some(outcome),
        _ => None,
    }));
    assert_eq!(ends.len(), 1, "{request} ended with {ends:?}");
    ends[0]
}

/// Orders agent 0, and returns the outcome within 10 seconds.
#[track_caller]
pub fn carry_out<A: Action<Yard>>(sim: &mut Sim, request: Request<A>) -> Outcome {
    let request = sim.order(id(0), request).unwrap();
    outcome(&run(sim, 300), request)
}

/// An order that takes the legs for good.
pub fn freeze() -> Request<Idle> {
    Request::idle(Duration::MAX).priority(Priority::EMERGENCY)
}

pub fn saved(sim: &Sim) -> Vec<u8> {
    let mut save = Vec::new();
    sim.save(&mut save).unwrap();
    save
}

#[track_caller]
pub fn check_explains(sim: &Sim, agent: u32, line: &str) {
    let text = sim.explain(id(agent)).unwrap();
    assert!(text.contains(line), "{line:?} is not in:\n{text}");
}
