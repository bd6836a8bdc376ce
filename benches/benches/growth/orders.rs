//! Sequences of orders, joint actions and sight.

use std::hint::black_box;

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid, field_of_view};
use npc_sim::{
    AgentKind, AgentSpec, Domain, Escort, EventKind, MAX_ORDERS, Operator, Outcome, Request, Rules,
    Settings, Sight, Simulation, Site, SiteKind, Turn, Uuid,
};
use throng_scenarios::Wander;

use crate::case::{Case, milliseconds};

const LENGTHS: [usize; 2] = [MAX_ORDERS / 10, MAX_ORDERS];

pub const CASES: &[Case] = &[
    case("Give and run one sequence of orders", LENGTHS, run_sequence),
    case("Give and run one sequence of joint actions", LENGTHS, run_joint_sequence),
    case("Sequences of three orders, one for each agent", [10_000, 100_000], run_sequences),
    case("Joint actions: agents who escort or are escorted", [1000, 10_000], escort),
    case("Sight: each agent's sensor lists the agents and sites it sees", [10_000, 100_000], look),
    case("Sight: 100 fields of view of so many cells", [10_000, 100_000], cast_shadows),
];

const KIND: AgentKind = AgentKind::custom(0);

/// Any game will do, and this one's systems are compiled already.
type Sim = Simulation<Wander>;

const fn case(name: &'static str, sizes: [usize; 2], measure: fn(usize) -> f64) -> Case {
    Case { name, unit: "ms", sizes, measure }
}

fn run_sequence(length: usize) -> f64 {
    let mut sim = crowd(1, rules());
    milliseconds(|| {
        for turn in [Turn::Append, Turn::First].into_iter().cycle().take(length) {
            sim.order_in_sequence(id(0), Request::go_to(cell(0)), turn).unwrap();
        }
        finish(&mut sim, length);
    })
}

fn run_joint_sequence(length: usize) -> f64 {
    let mut sim = crowd(2, rules().action::<Escort>());
    milliseconds(|| {
        for _ in 0..length {
            sim.order_in_sequence(id(0), Request::escort(id(1), cell(1)), Turn::Append).unwrap();
        }
        finish(&mut sim, length);
    })
}

fn run_sequences(size: usize) -> f64 {
    let mut sim = crowd(size, rules());
    milliseconds(|| {
        for number in (0..3 * size).map(|order| order % size) {
            sim.order_in_sequence(id(number), Request::go_to(cell(number)), Turn::Append).unwrap();
        }
        finish(&mut sim, 3 * size);
    })
}

fn escort(size: usize) -> f64 {
    let mut sim = crowd(size, rules().action::<Escort>());
    for guard in (0..size).step_by(2) {
        let Cell { x, y } = cell(guard + 1);
        sim.order(id(guard), Request::escort(id(guard + 1), Cell::new(x, y + 2))).unwrap();
    }
    milliseconds(|| finish(&mut sim, size / 2))
}

/// Times one period of sensing.
fn look(size: usize) -> f64 {
    const EYES: Sight = Sight::new(12).cone(120);
    let rules = rules().sensor(|situation, _| {
        black_box(situation.agents_in_sight(EYES).count() + situation.sites_in_sight(EYES).count());
    });
    let mut sim = crowd(size, rules);
    (0..size)
        .step_by(4)
        .for_each(|it| _ = sim.add_site(Site::new(SiteKind::SEAT, cell(it))).unwrap());
    assert!(sim.agents_seen_by(id(0), EYES).unwrap().count() > 2);
    milliseconds(|| (0..sim.settings().sensing_period).for_each(|_| sim.tick()))
}

fn cast_shadows(cells: usize) -> f64 {
    let range = (cells as f64 / std::f64::consts::PI).sqrt() as u32;
    let is_clear = |cell: Cell| !(cell.x.is_multiple_of(97) && cell.y.is_multiple_of(89));
    milliseconds(|| {
        for x in 500..600 {
            assert!(field_of_view(Cell::new(x, 500), range, is_clear).len() > cells / 3);
        }
    })
}

/// Ticks until so many orders have succeeded.
fn finish(sim: &mut Sim, mut orders: usize) {
    while orders > 0 {
        sim.tick();
        for event in sim.drain_events() {
            if let EventKind::Ended { outcome, .. } = event.kind {
                assert_eq!(outcome, Outcome::Succeeded);
                orders -= 1;
            }
        }
    }
}

fn rules() -> Rules<Wander> {
    let stand = Domain::builder().primitive(Primitive::new("stand", Operator::wait()));
    Rules::new().kind(KIND, "puppet", stand.build("stand").unwrap())
}

/// Agents that do only what they are ordered to, in rows between pillars.
fn crowd(size: usize, rules: Rules<Wander>) -> Sim {
    let is_open = |cell: Cell| cell.x % 6 != 5 || cell.y % 8 != 3;
    let grid = Grid::from_fn(600, u32::from(cell(size).y) + 4, is_open).unwrap();
    let mut sim = Sim::new(rules, grid, Settings::default()).unwrap();
    let agent = |number| AgentSpec::new(id(number), KIND).at(cell(number)).social_radius(0);
    sim.create_all((0..size).map(agent)).unwrap();
    sim.tick();
    sim
}

fn cell(number: usize) -> Cell {
    Cell::new((number % 200 * 3) as u16, (number / 200 * 4) as u16)
}

fn id(number: usize) -> Uuid {
    Uuid::from_u128(number as u128)
}
