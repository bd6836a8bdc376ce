//! Pieces for the domains of thinkers.

use npc_sim::htn::{Compound, DomainBuilder, Method, Primitive};
use npc_sim::*;

use crate::harness::*;

pub type Builder = DomainBuilder<Numbers, Operator<Lab>, u8>;
pub type Step = Primitive<Numbers, Operator<Lab>, u8>;

/// A task that runs a probe on the legs.
pub fn step(name: &'static str, label: u32, ticks: u32) -> Step {
    Primitive::new(name, Operator::request(move |_, _, _| Some(probe(label, ticks, Slots::LEGS))))
}

pub fn always(name: &'static str) -> Method<Numbers, u8> {
    Method::new(name)
}

/// A method that applies while this fact is 1.
pub fn when(name: &'static str, fact: usize) -> Method<Numbers, u8> {
    always(name).condition(name, move |facts| facts[fact] == 1)
}

/// Rules whose thinkers choose among `methods`.
pub fn rules_of(
    tasks: Builder,
    methods: impl IntoIterator<Item = Method<Numbers, u8>>,
) -> Rules<Lab> {
    let root = methods.into_iter().fold(Compound::new("live"), Compound::method);
    rules().kind(THINKER, "thinker", tasks.compound(root).build("live").unwrap())
}

pub fn thinker(rules: Rules<Lab>) -> Sim {
    let mut sim = Sim::new(rules, open_ground(8, 8), Settings::default()).unwrap();
    sim.create(AgentSpec::new(id(0), THINKER).at(cell(0, 0))).unwrap();
    sim
}

pub fn starts(events: &[Event<Call>]) -> Vec<u32> {
    let start = |(_, call)| if let Call::Start(label) = call { Some(label) } else { None };
    calls(events).into_iter().filter_map(start).collect()
}

/// A task that always sends this request.
pub fn task<A: Action<Lab>>(name: &'static str, request: Request<A>) -> Step {
    Primitive::new(name, Operator::request(move |_, _, _| Some(request.clone())))
}

/// Rules whose thinkers have one plan: the tasks with these names.
pub fn routine<const N: usize>(
    tasks: impl IntoIterator<Item = Step>,
    names: [&'static str; N],
) -> Rules<Lab> {
    let tasks = tasks.into_iter().fold(domain(), Builder::primitive);
    rules_of(tasks, [always("routine").subtasks(names)])
}

/// Makes every agent's facts a copy of the globals.
pub fn informed(rules: Rules<Lab>) -> Rules<Lab> {
    rules.sensor(|situation, facts| *facts = *situation.globals())
}

pub fn create(sim: &mut Sim, number: u32, kind: AgentKind, (x, y): (u16, u16)) {
    sim.create(AgentSpec::new(id(number), kind).at(cell(x, y))).unwrap();
}

pub fn seat(sim: &mut Sim, x: u16, y: u16) -> SiteId {
    sim.add_site(Site::new(SiteKind::SEAT, cell(x, y))).unwrap()
}

/// Creates a puppet on a new seat, and orders it to stay there.
pub fn taken_seat(sim: &mut Sim, number: u32, (x, y): (u16, u16)) -> SiteId {
    let seat = seat(sim, x, y);
    create(sim, number, PUPPET, (x, y));
    sim.order(id(number), Request::sit(seat, std::time::Duration::MAX)).unwrap();
    seat
}

pub const ANY_SEAT: SiteChoice = SiteChoice::AnyNear(SiteKind::SEAT, 30);
