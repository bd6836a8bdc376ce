//! What an edit of a map of 2,048 by 2,048 cells costs, and how fast a field grows on it. It prints a
//! Markdown table of medians.

use std::collections::VecDeque;
use std::time::Instant;

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid};
use npc_sim::*;
use throng_scenarios::Wander;

type Sim = Simulation<Wander>;

const SIDE: u16 = 2048;
const MIDDLE: u16 = SIDE / 2;
const PUPPET: AgentKind = AgentKind::custom(0);
const CROWD: u32 = 500_000;

/// How many snapshots a game with rollback keeps.
const SNAPSHOTS: usize = 8;

fn main() {
    if !throng_benches::is_timed_run() {
        return;
    }
    let wanted = std::env::var("THRONG_ROWS").unwrap_or_default().to_lowercase();
    let rows: [(&str, fn() -> [f64; 2]); _] = [
        ("A tick of 500,000 who stand: quiet; after a wall", || wall_in_a_crowd(false, false)),
        ("A tick of 500,000 who walk: quiet; after a wall", || wall_in_a_crowd(false, true)),
        ("A tick of 500,000 ghosts who stand: quiet; after a wall", || {
            wall_in_a_crowd(true, false)
        }),
        ("A tick of 500,000 ghosts who walk: quiet; after a wall", || wall_in_a_crowd(true, true)),
        ("A tick and a snapshot beside a full field: quiet; with an edit", edit_with_snapshots),
        ("The only gap between two open halves: close; open", || swing_gap(0)),
        ("The only gap between two halves of rubble: close; open", || swing_gap(10)),
        ("The only door between two halves of rubble: lock; unlock", swing_door),
        ("Growing one field over rubble: 1 thread; all", || grow_fields(1)),
        ("Growing four fields over rubble: 1 thread; all", || grow_fields(4)),
    ];
    println!("| Job | ms | ms |\n|---|---|---|");
    for (name, measure) in rows.into_iter().filter(|row| row.0.to_lowercase().contains(&wanted)) {
        let [first, second] = measure();
        println!("| {name} | {first:.3} | {second:.3} |");
    }
}

fn wall_in_a_crowd(are_ghosts: bool, is_walking: bool) -> [f64; 2] {
    let mut sim = simulation(|_| true, are_ghosts);
    let cell = |number: u32| Cell::new((number % 500 * 2) as u16, (number / 500 * 2) as u16);
    // Different speeds spread their steps over the ticks.
    let speed = |number: u32| 2.5 + (number / 500 % 16) as f32 / 16.0;
    sim.create_all((0..CROWD).map(|it| puppet(it, cell(it)).speeds(speed(it), 6.0))).unwrap();
    for number in (0..CROWD).filter(|_| is_walking) {
        let Cell { x, y } = cell(number);
        sim.order(id(number), Request::go_to(Cell::new(x + 1000, y))).unwrap();
    }
    (0..40).for_each(|_| sim.tick());
    medians(|round| {
        (0..12).for_each(|_| sim.tick());
        let quiet = milliseconds(|| sim.tick());
        let after_wall = milliseconds(|| {
            sim.set_open(Cell::new(100 + 2 * round, 1001), false).unwrap();
            sim.tick();
        });
        [quiet, after_wall]
    })
}

fn edit_with_snapshots() -> [f64; 2] {
    let mut sim = crowds_with_fields(1);
    grow(&mut sim);
    let mut snapshots = VecDeque::new();
    let mut tick = |sim: &mut Sim| {
        sim.tick();
        snapshots.push_back(sim.snapshot());
        snapshots.drain(..snapshots.len().saturating_sub(SNAPSHOTS));
    };
    medians(|round| {
        (0..2).for_each(|_| tick(&mut sim));
        let cell = Cell::new(40 + 50 * round, 30);
        let is_open = sim.map().grid().is_open(cell);
        let quiet = milliseconds(|| tick(&mut sim));
        let with_edit = milliseconds(|| {
            sim.set_open(cell, !is_open).unwrap();
            tick(&mut sim);
        });
        [quiet, with_edit]
    })
}

const GAP: Cell = Cell::new(MIDDLE, MIDDLE);

fn halves(wall_percent: u32) -> Sim {
    let is_open = |cell: Cell| match (cell.x, cell.y) {
        (_, MIDDLE) => true,
        (MIDDLE, _) => false,
        _ => noise(cell) % 100 >= wall_percent,
    };
    simulation(is_open, true)
}

fn swing_gap(wall_percent: u32) -> [f64; 2] {
    let mut sim = halves(wall_percent);
    medians(|_| [false, true].map(|is_open| milliseconds(|| sim.set_open(GAP, is_open).unwrap())))
}

fn swing_door() -> [f64; 2] {
    let mut sim = halves(10);
    sim.set_door(GAP, Door::new()).unwrap();
    medians(|_| {
        [true, false].map(|is_locked| {
            milliseconds(|| {
                sim.set_locked(GAP, is_locked).unwrap();
                let view = sim.map().view(Keys::NONE);
                assert_ne!(
                    view.are_connected(Cell::new(0, MIDDLE), Cell::new(SIDE - 1, MIDDLE)),
                    is_locked
                );
            })
        })
    })
}

fn grow_fields(count: u16) -> [f64; 2] {
    let time = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut sim = crowds_with_fields(count);
        (pool.install(|| milliseconds(|| grow(&mut sim))), sim.state_hash())
    };
    let [(alone, expected), (shared, hash)] = [1, 0].map(time);
    assert_eq!(hash, expected);
    [alone, shared]
}

/// Crowds in the corners of rubble, each on its way to a site of its own kind near the middle. They
/// are too many to search for, so they wait for fields.
fn crowds_with_fields(count: u16) -> Sim {
    let mut sim = simulation(|cell| noise(cell) % 100 >= 10, true);
    let mut settings = sim.settings();
    settings.budget.searches = 64;
    sim.set_settings(settings).unwrap();
    let open_near = |sim: &Sim, x, y| sim.map().grid().nearest_open(Cell::new(x, y)).unwrap();
    for crowd in 0..count {
        let (kind, start) = (SiteKind::custom(crowd), open_near(&sim, 4, 4 + crowd));
        sim.add_site(Site::new(kind, open_near(&sim, MIDDLE + crowd, MIDDLE))).unwrap();
        for number in (0..64).map(|it| u32::from(crowd) * 64 + it) {
            sim.create(puppet(number, start)).unwrap();
            sim.order(id(number), Request::go_to(Destination::Nearest(kind))).unwrap();
        }
    }
    sim
}

/// Ticks until the fields have reached the crowds.
fn grow(sim: &mut Sim) {
    (0..10).for_each(|_| sim.tick());
    let mut before = 0;
    while std::mem::replace(&mut before, sim.counters().field_work) != before {
        sim.tick();
    }
    assert!(before > 3_000_000, "the fields have grown by {before} cells");
}

fn simulation(is_open: impl FnMut(Cell) -> bool, are_ghosts: bool) -> Sim {
    let stand = Domain::builder().primitive(Primitive::new("stand", Operator::wait()));
    let rules = Rules::new().kind(PUPPET, "puppet", stand.build("stand").unwrap());
    let mut settings = Settings::default();
    settings.event_capacity = 0;
    settings.ghosts = if are_ghosts { AgentKinds::ALL } else { AgentKinds::NONE };
    Sim::new(rules, Grid::from_fn(SIDE.into(), SIDE.into(), is_open).unwrap(), settings).unwrap()
}

fn id(number: u32) -> Uuid {
    Uuid::from_u128(number.into())
}

fn puppet(number: u32, cell: Cell) -> AgentSpec<()> {
    AgentSpec::new(id(number), PUPPET).at(cell).social_radius(0)
}

fn noise(cell: Cell) -> u32 {
    let bits = (u64::from(cell.y) << 16 | u64::from(cell.x)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((bits ^ bits >> 32).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as u32
}

/// Of each of the two times, over 21 rounds.
fn medians(round: impl FnMut(u16) -> [f64; 2]) -> [f64; 2] {
    let rounds = Vec::from_iter((0..21).map(round));
    [0, 1].map(|which| {
        let mut times = Vec::from_iter(rounds.iter().map(|it| it[which]));
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

fn milliseconds(job: impl FnOnce()) -> f64 {
    let started = Instant::now();
    job();
    started.elapsed().as_secs_f64() * 1e3
}
