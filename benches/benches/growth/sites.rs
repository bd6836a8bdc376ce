//! Orders, sites and claims.

use std::hint::black_box;
use std::time::Duration;

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid};
use npc_sim::{
    AgentKind, AgentKinds, AgentSpec, Domain, EventKind, MAX_ORDERS, Operator, Request, RequestId,
    Rules, Settings, Simulation, Site, SiteChoice, SiteId, SiteKind, Uuid,
};
use throng_scenarios::Wander;

use crate::case::{Case, milliseconds};

pub const CASES: &[Case] = &[
    case("Orders that end in one tick", [10_000, 100_000], end_orders),
    case("Claims of any seat in a place", [1000, 10_000], claim_in_place),
    case("Claims of any seat nearby, with too few", [1000, 10_000], claim_nearby),
    case("Claims of any seat behind a wall", [1000, 10_000], claim_behind_wall),
    case("A tick in which half of all queues move up", [10_000, 100_000], serve_queues),
    case("Spots for a solid crowd at one place", [1000, 10_000], share_place),
    case("A second in which a line of solid agents moves up", [1000, 10_000], move_line_up),
    case("200 moves among so many sites, each with a claim", [1000, 10_000], move_sites),
    case("Explaining an agent with many orders", [MAX_ORDERS / 10, MAX_ORDERS], explain_orders),
    case("Cancelling an agent's orders one by one", [MAX_ORDERS / 10, MAX_ORDERS], cancel_orders),
];

const SIDE: u32 = 400;
const KIND: AgentKind = AgentKind::custom(0);

/// Any game will do, and this one's systems are compiled already.
type Sim = Simulation<Wander>;

const fn case(name: &'static str, sizes: [usize; 2], measure: fn(usize) -> f64) -> Case {
    Case { name, unit: "ms", sizes, measure }
}

fn end_orders(size: usize) -> f64 {
    let mut sim = crowd(size, |_| true);
    (0..size).for_each(|number| _ = sim.order(id(number), Request::go_to(cell(number))).unwrap());
    let mut ended = 0;
    let cost = milliseconds(|| {
        sim.tick();
        ended = sim.drain_events().filter(|it| matches!(it.kind, EventKind::Ended { .. })).count();
    });
    assert_eq!(ended, size);
    cost
}

fn claim_in_place(size: usize) -> f64 {
    let mut sim = crowd(size, |_| true);
    let hall = sim.add_site(Site::new(SiteKind::PLACE, cell(0))).unwrap();
    (0..size).for_each(|number| _ = sim.add_site(seat(50_000 + number).within(hall)).unwrap());
    claim_all(&mut sim, SiteChoice::AnyIn(SiteKind::SEAT, hall), size)
}

fn claim_nearby(size: usize) -> f64 {
    let mut sim = crowd(size, |_| true);
    (0..size / 2).for_each(|number| _ = sim.add_site(seat(2 * number)).unwrap());
    claim_all(&mut sim, SiteChoice::AnyNear(SiteKind::SEAT, 2 * SIDE), size / 2)
}

fn claim_behind_wall(size: usize) -> f64 {
    let mut sim = crowd(size, |at| at.y != 100 || at.x % 20 == 0);
    (0..size).for_each(|number| _ = sim.add_site(seat(50_000 + number)).unwrap());
    claim_all(&mut sim, SiteChoice::AnyNear(SiteKind::SEAT, 2 * SIDE), size)
}

/// Times the ticks until so many agents have a seat.
fn claim_all(sim: &mut Sim, choice: SiteChoice, seats: usize) -> f64 {
    for number in 0..sim.agent_count() {
        sim.order(id(number), Request::sit(choice, Duration::MAX)).unwrap();
    }
    let mut cost = 0.0;
    while claims(sim) < seats {
        cost += milliseconds(|| sim.tick());
    }
    cost
}

fn serve_queues(size: usize) -> f64 {
    let (mut sim, seats) = (crowd(size, |_| true), size / 5);
    (0..seats).for_each(|number| _ = sim.add_site(seat(5 * number)).unwrap());
    let sit =
        Request::sit(SiteChoice::AnyNear(SiteKind::SEAT, 5), Duration::MAX).patience(Duration::MAX);
    (0..size).for_each(|number| _ = sim.order(id(number), sit.clone()).unwrap());
    sim.tick();
    let sitters: Vec<_> = sim.agents().filter(|agent| agent.site.is_some()).step_by(2).collect();
    sitters.iter().for_each(|agent| sim.cancel_orders(agent.id).unwrap());
    let cost = milliseconds(|| sim.tick());
    assert_eq!(claims(&sim), seats);
    cost
}

fn share_place(size: usize) -> f64 {
    let mut sim = solid(crowd(size, |_| true));
    let green = sim.add_site(Site::new(SiteKind::PLACE, cell(80_200))).unwrap();
    claim_all(&mut sim, green.into(), size)
}

/// Everyone is in line or on the way to it, and is given the next place.
fn move_line_up(size: usize) -> f64 {
    let mut sim = solid(crowd(size, |_| true));
    let stool = sim.add_site(seat(80_200)).unwrap();
    let sit = Request::sit(stool, Duration::MAX).patience(Duration::MAX);
    (0..size).for_each(|number| _ = sim.order(id(number), sit.clone()).unwrap());
    (0..30).for_each(|_| sim.tick());
    sim.cancel_orders(id(0)).unwrap();
    let cost = milliseconds(|| (0..30).for_each(|_| sim.tick()));
    assert_eq!(sim.queue_length(stool), Ok(size as u32 - 2));
    assert!(sim.agents().filter(|agent| agent.goal.is_some()).count() > size / 2);
    cost
}

fn solid(mut sim: Sim) -> Sim {
    let mut settings = sim.settings();
    settings.ghosts = AgentKinds::NONE;
    sim.set_settings(settings).unwrap();
    sim
}

/// Its cost should hardly grow at all.
fn move_sites(size: usize) -> f64 {
    let mut sim = crowd(1, |_| true);
    let seats: Vec<SiteId> = (0..size).map(|number| sim.add_site(seat(number)).unwrap()).collect();
    let sit = Request::sit(SiteChoice::AnyNear(SiteKind::SEAT, 9), Duration::MAX);
    let mut step = |number: usize| {
        sim.move_site(seats[number + 100], cell(50_000 + number)).unwrap();
        sim.cancel_orders(id(0)).unwrap();
        sim.order(id(0), sit.clone()).unwrap();
        sim.tick();
    };
    step(200);
    milliseconds(|| (0..200).for_each(step))
}

fn explain_orders(size: usize) -> f64 {
    let (sim, _) = busy_agent(size);
    milliseconds(|| _ = black_box(sim.explain(id(0))))
}

fn cancel_orders(size: usize) -> f64 {
    let (mut sim, orders) = busy_agent(size);
    milliseconds(|| {
        orders.into_iter().rev().for_each(|order| sim.cancel(id(0), order).unwrap());
        sim.tick();
    })
}

fn busy_agent(orders: usize) -> (Sim, Vec<RequestId>) {
    let mut sim = crowd(1, |_| true);
    let orders =
        (0..orders).map(|_| sim.order(id(0), Request::idle(Duration::MAX)).unwrap()).collect();
    sim.tick();
    (sim, orders)
}

/// Ghosts that do only what they are ordered to, each on the cell with its number.
fn crowd(size: usize, is_open: fn(Cell) -> bool) -> Sim {
    let stand = Domain::builder().primitive(Primitive::new("stand", Operator::wait()));
    let rules = Rules::new().kind(KIND, "puppet", stand.build("stand").unwrap());
    let grid = Grid::from_fn(SIDE, SIDE, is_open).unwrap();
    let mut settings = Settings::default();
    settings.ghosts = AgentKinds::ALL;
    let mut sim = Sim::new(rules, grid, settings).unwrap();
    let agent = |number| AgentSpec::new(id(number), KIND).at(cell(number)).social_radius(0);
    sim.create_all((0..size).map(agent)).unwrap();
    sim.tick();
    sim
}

fn claims(sim: &Sim) -> usize {
    sim.sites().map(|(site, _)| sim.claims_on(site).unwrap() as usize).sum()
}

fn seat(number: usize) -> Site {
    Site::new(SiteKind::SEAT, cell(number))
}

fn cell(number: usize) -> Cell {
    Cell::new((number as u32 % SIDE) as u16, (number as u32 / SIDE) as u16)
}

fn id(number: usize) -> Uuid {
    Uuid::from_u128(number as u128)
}
