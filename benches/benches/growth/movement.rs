//! Searches, fields, new walls and looking agents up.

use std::hint::black_box;

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid};
use npc_sim::*;
use throng_scenarios::Wander;

use crate::case::{Case, milliseconds};

pub const CASES: &[Case] = &[
    Case {
        name: "Create an agent and look for those near it (agents)",
        unit: "ms",
        sizes: [10_000, 100_000],
        measure: create_and_look,
    },
    Case {
        name: "Page through all agents, 10 at a time (agents)",
        unit: "ms",
        sizes: [20_000, 200_000],
        measure: page_through,
    },
    Case {
        name: "Longest wait of 16 agents for a path across rubble (cells)",
        unit: "ticks",
        sizes: [512 * 512, 2048 * 2048],
        measure: longest_wait,
    },
    Case {
        name: "Search work for one walk through switchbacks (cells)",
        unit: "k units",
        sizes: [512 * 512, 1024 * 1024],
        measure: work_of_a_walk,
    },
    Case {
        name: "Most memory in fields, capped at 16 MB (cells)",
        unit: "MB",
        sizes: [1024 * 1024, 2048 * 2048],
        measure: field_memory,
    },
    Case {
        name: "Move each exit once, and mend their field (exits)",
        unit: "ms",
        sizes: [1_000, 10_000],
        measure: move_exits,
    },
    Case {
        name: "Put one building on a crowd (agents)",
        unit: "ms",
        sizes: [10_000, 100_000],
        measure: build_on_a_crowd,
    },
];

type Sim = Simulation<Wander>;

const PUPPET: AgentKind = AgentKind::custom(0);
const EXIT: Destination = Destination::Nearest(SiteKind::EXIT);

/// A square map for agents that do only what they are ordered to.
fn square(side: usize, is_open: impl FnMut(Cell) -> bool) -> Sim {
    let stand = Domain::builder().primitive(Primitive::new("stand", Operator::wait()));
    let rules = Rules::new().kind(PUPPET, "puppet", stand.build("stand").unwrap());
    let grid = Grid::from_fn(side as u32, side as u32, is_open).unwrap();
    Sim::new(rules, grid, Settings::default()).unwrap()
}

fn id(number: usize) -> Uuid {
    Uuid::from_u128(number as u128)
}

fn puppet(number: usize, cell: Cell) -> AgentSpec<()> {
    AgentSpec::new(id(number), PUPPET).at(cell).social_radius(0)
}

fn nth_cell(number: usize, width: usize) -> Cell {
    Cell::new((number % width) as u16, (number / width) as u16)
}

/// A fifth of the cells are blocked, but none in the first and the last row or column.
fn rubble(side: usize) -> Sim {
    let (mut random, inner) = (Random::new(1, []), 1..side as u16 - 1);
    square(side, |cell| random.below(5) > 0 || !inner.contains(&cell.x) || !inner.contains(&cell.y))
}

fn tick_until_all_walk(sim: &mut Sim, mut after_tick: impl FnMut(&Sim)) {
    loop {
        sim.tick();
        after_tick(sim);
        if sim.agents().all(|agent| !agent.awaits_path) {
            return;
        }
    }
}

fn create_and_look(agents: usize) -> f64 {
    let mut sim = square(512, |_| true);
    milliseconds(|| {
        for number in 0..agents {
            let cell = nth_cell(number, 512);
            sim.create(puppet(number, cell)).unwrap();
            assert!(sim.agents_near(cell, 1).count() > 0);
        }
    })
}

fn page_through(agents: usize) -> f64 {
    let mut sim = square(1, |_| true);
    sim.create_all((0..agents).map(|number| puppet(number, Cell::new(0, 0)))).unwrap();
    milliseconds(|| {
        let pages = (0..agents).step_by(10).flat_map(|skip| sim.page(skip, 10));
        assert_eq!(pages.map(black_box).count(), agents);
    })
}

fn longest_wait(cells: usize) -> f64 {
    let side = cells.isqrt();
    let mut sim = rubble(side);
    for number in 0..16 {
        let x = (number * side / 16) as u16;
        sim.create(puppet(number, Cell::new(x, 0))).unwrap();
        let goal = Cell::new(side as u16 - 1 - x, side as u16 - 1);
        sim.order(id(number), Request::go_to(goal)).unwrap();
    }
    tick_until_all_walk(&mut sim, |_| {});
    sim.counters().longest_path_wait_ticks as f64
}

fn work_of_a_walk(cells: usize) -> f64 {
    let (side, last) = (cells.isqrt(), cells.isqrt() as u16 - 1);
    // Wide halls with pillars, which are joined at the bottom and at the top in turn.
    let mut sim = square(side, |Cell { x, y }| match x % 32 {
        14 => y == last,
        30 => y == 0,
        _ => x % 2 == 0 || y % 3 != 1 || y == last,
    });
    sim.create(puppet(0, Cell::new(0, 0)).speeds(1000.0, 1000.0)).unwrap();
    sim.order(id(0), Request::go_to(Cell::new(last, 0))).unwrap();
    while sim.counters().outcomes == 0 {
        sim.tick();
    }
    assert_eq!(sim.counters().arrivals, 1);
    (sim.counters().search_work + sim.counters().field_work) as f64 / 1e3
}

fn field_memory(cells: usize) -> f64 {
    let (mut sim, last) = (rubble(cells.isqrt()), cells.isqrt() as u16 - 1);
    let mut settings = sim.settings();
    (settings.budget.field_bytes, settings.budget.fields) = (16_000_000, 1 << 18);
    sim.set_settings(settings).unwrap();
    sim.add_site(Site::new(SiteKind::EXIT, Cell::new(last, last))).unwrap();
    sim.create(puppet(0, Cell::new(0, 0))).unwrap();
    sim.order(id(0), Request::go_to(EXIT)).unwrap();
    let mut most = 0;
    tick_until_all_walk(&mut sim, |sim| most = most.max(sim.field_bytes()));
    most as f64 / 1e6
}

fn move_exits(exits: usize) -> f64 {
    let (width, mut sim) = (exits.isqrt(), square(4 * exits.isqrt() + 8, |_| true));
    let place = |number, shift| {
        let Cell { x, y } = nth_cell(number, width);
        Cell::new(4 * x + shift, 4 * y)
    };
    let mut add = |number| sim.add_site(Site::new(SiteKind::EXIT, place(number, 0))).unwrap();
    let sites = Vec::from_iter((0..exits).map(&mut add));
    sim.create(puppet(0, Cell::new(2, 2))).unwrap();
    sim.order(id(0), Request::go_to(EXIT)).unwrap();
    let settle = |sim: &mut Sim| {
        let mut before = u64::MAX;
        while std::mem::replace(&mut before, sim.counters().field_work) != before {
            (0..2).for_each(|_| sim.tick());
        }
    };
    settle(&mut sim);
    assert!(sim.field_bytes() > 0);
    milliseconds(|| {
        sites.iter().zip(0..).for_each(|(&site, n)| sim.move_site(site, place(n, 1)).unwrap());
        settle(&mut sim);
    })
}

fn build_on_a_crowd(agents: usize) -> f64 {
    let width = agents.isqrt();
    let mut sim = square(width + 3, |_| true);
    sim.create_all((0..agents).map(|number| puppet(number, nth_cell(number, width)))).unwrap();
    sim.tick();
    milliseconds(|| {
        (0..agents).for_each(|number| sim.set_open(nth_cell(number, width), false).unwrap());
        sim.tick();
    })
}
