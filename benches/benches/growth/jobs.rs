//! The job board and items, with as many workers as jobs.

use std::time::Duration;

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid};
use npc_sim::{
    AgentKind, AgentSpec, Domain, ItemKind, Job, JobKind, Operator, Priority, Request, Rules,
    Settings, Simulation, Uuid,
};
use throng_scenarios::Wander;

use crate::case::{Case, milliseconds};

pub const CASES: &[Case] = &[
    case("Jobs among their workers", |size| {
        share_out(size, open, |it, size| dig(spot(it * 7 % size, 1)))
    }),
    case("Jobs far from all workers", |size| share_out(size, open, |it, _| dig(beyond(it)))),
    case("Jobs all in one place", |size| share_out(size, open, |_, _| dig(beyond(0)))),
    case("Jobs behind a wall with gaps", |size| share_out(size, gaps, |it, _| dig(beyond(it)))),
    case("Jobs of 256 priorities", |size| {
        share_out(size, open, |it, _| dig(beyond(it)).priority(Priority(it as u8)))
    }),
    case("Jobs each for one agent", |size| {
        share_out(size, open, |it, _| dig(beyond(it)).for_agent(id(it)))
    }),
    case("Jobs that nobody can reach, for two seconds", |size| {
        wait(size, |cell| cell.y != WALL, |it, _| dig(beyond(it)))
    }),
    case("Jobs and workers each walled in, for two seconds", |size| {
        wait(size, |cell| cell.x % 2 == 0 && cell.y % 2 == 0, |it, _| dig(beyond(it)))
    }),
    case("Jobs that suit nobody, for two seconds", |size| {
        wait(size, open, |it, _| dig(spot(it, 1)).for_team(it as u32))
    }),
    case("Jobs done one by one by a single worker", do_one_by_one),
    case("Items of one pile, each reserved by another agent", reserve_from_pile),
];

const SIDE: u32 = 420;
/// Workers stand north of this row.
const WALL: u16 = 209;
const KIND: AgentKind = AgentKind::custom(0);
const DIG: JobKind = JobKind::new(0);
const PLANK: ItemKind = ItemKind::new(0);

type Sim = Simulation<Wander>;

/// Makes the job with this number, of so many.
type Posting = fn(usize, usize) -> Job;

const fn case(name: &'static str, measure: fn(usize) -> f64) -> Case {
    Case { name, unit: "ms", sizes: [1000, 10_000], measure }
}

/// Times the posting, and the ticks until every job has a worker.
fn share_out(size: usize, is_open: fn(Cell) -> bool, job: Posting) -> f64 {
    let mut sim = seekers(size, is_open);
    let mut cost = milliseconds(|| post(&mut sim, size, job));
    while taken(&sim) < size {
        cost += milliseconds(|| sim.tick());
    }
    cost
}

fn wait(size: usize, is_open: fn(Cell) -> bool, job: Posting) -> f64 {
    let mut sim = seekers(size, is_open);
    let cost = milliseconds(|| {
        post(&mut sim, size, job);
        (0..60).for_each(|_| sim.tick());
    });
    assert_eq!(taken(&sim), 0);
    cost
}

/// As many more are nearer in a straight line, and out of reach.
fn do_one_by_one(size: usize) -> f64 {
    let mut sim = crowd(1, |cell| cell.y != WALL);
    post(&mut sim, size, |it, _| dig(beyond(it)));
    post(&mut sim, size, |it, _| {
        dig(Cell::new(SIDE as u16 - 1 - (it % 100) as u16, (it / 100) as u16))
    });
    let cost = milliseconds(|| {
        for _ in 0..size {
            sim.order(id(0), Request::take_job(DIG)).unwrap();
            sim.tick();
            sim.order(id(0), Request::finish_job()).unwrap();
            sim.tick();
        }
    });
    assert_eq!(sim.jobs().count(), size);
    cost
}

fn reserve_from_pile(size: usize) -> f64 {
    let mut sim = crowd(size, open);
    for number in 0..size {
        sim.add_item(PLANK, beyond(0)).unwrap();
        sim.order(id(number), Request::reserve_item(PLANK)).unwrap();
    }
    let cost = milliseconds(|| sim.tick());
    assert!(sim.items().all(|item| item.reserved_by.is_some()));
    cost
}

fn seekers(size: usize, is_open: fn(Cell) -> bool) -> Sim {
    let mut sim = crowd(size, is_open);
    for number in 0..size {
        sim.order(id(number), Request::take_job(DIG)).unwrap();
        // It keeps a job for as long as it has an order.
        sim.order(id(number), Request::idle(Duration::MAX)).unwrap();
    }
    sim.tick();
    sim
}

fn crowd(size: usize, is_open: fn(Cell) -> bool) -> Sim {
    let domain =
        Domain::builder().primitive(Primitive::new("wait", Operator::wait())).build("wait");
    let rules =
        Rules::new().kind(KIND, "worker", domain.unwrap()).job(DIG, "dig").item(PLANK, "plank");
    let mut sim =
        Sim::new(rules, Grid::from_fn(SIDE, SIDE, is_open).unwrap(), Settings::default()).unwrap();
    let workers = (0..size).map(|it| AgentSpec::new(id(it), KIND).at(spot(it, 0)).social_radius(0));
    sim.create_all(workers).unwrap();
    sim
}

fn post(sim: &mut Sim, size: usize, job: Posting) {
    (0..size).for_each(|number| _ = sim.post_job(job(number, size)).unwrap());
}

fn taken(sim: &Sim) -> usize {
    sim.jobs().filter(|job| job.worker.is_some()).count()
}

fn dig(cell: Cell) -> Job {
    Job::new(DIG, cell)
}

fn open(_: Cell) -> bool {
    true
}

fn gaps(cell: Cell) -> bool {
    cell.y != WALL || cell.x.is_multiple_of(20)
}

/// Every other cell of every other row, northwards from the wall.
fn spot(number: usize, shift: u16) -> Cell {
    Cell::new((number % 100 * 2) as u16 + shift, WALL - 1 - (number / 100 * 2) as u16)
}

/// The same southwards.
fn beyond(number: usize) -> Cell {
    Cell::new((number % 100 * 2) as u16, WALL + 1 + (number / 100 * 2) as u16)
}

fn id(number: usize) -> Uuid {
    Uuid::from_u128(number as u128)
}
