//! Crowds whose goals are so far that they take coarse routes.

#[path = "../sim/harness.rs"]
#[expect(dead_code, reason = "it serves the other tests too")]
mod harness;

use npc_sim::nav::{Cell, Grid, PathFinder};
use npc_sim::*;

use self::harness::*;

const AGENTS: u16 = 16;
const WIDTH: u16 = 860;
const BUDGET: u32 = 1 << 14;

fn start(number: u16) -> Cell {
    cell(0, number * 12)
}

fn goal(number: u16) -> Cell {
    cell(WIDTH - 1, (number * 7 + 5) % AGENTS * 12)
}

/// Runners on one side of a map of which a tenth is walls, with orders to the other side.
fn crossing(agents: u16) -> Sim {
    let random = &mut Random::new(1, []);
    let is_open = |cell: Cell| cell.x.is_multiple_of(WIDTH - 1) || random.below(10) > 0;
    let starts = Vec::from_iter((0..agents).map(start).map(|cell| (cell.x, cell.y)));
    let mut sim = puppets(Grid::from_fn(WIDTH.into(), 192, is_open).unwrap(), &starts);
    let mut settings = sim.settings();
    settings.budget.searches = BUDGET;
    sim.set_settings(settings).unwrap();
    for number in 0..agents {
        sim.set_speeds(id(number.into()), 25.0, 25.0).unwrap();
        sim.order(id(number.into()), Request::go_to(goal(number))).unwrap();
    }
    sim
}

/// Ticks until all have arrived. Returns what each walk cost, and the tick by which all had set out.
fn watch(sim: &mut Sim, mut before_tick: impl FnMut(&mut Sim)) -> (Vec<u64>, u64) {
    let mut cells = Vec::from_iter((0..sim.agents().count() as u32).map(|it| cell_of(sim, it)));
    let (mut costs, mut all_set_out) = (vec![0; cells.len()], None);
    while (0..).zip(&cells).any(|(number, &cell)| cell != goal(number)) {
        before_tick(sim);
        let work = sim.counters().search_work;
        sim.tick();
        assert!(sim.counters().search_work - work <= BUDGET.into() && sim.ticks() < 2500);
        for ((number, cell), cost) in (0..).zip(&mut cells).zip(&mut costs) {
            let next = cell_of(sim, number);
            assert!(sim.map().grid().is_open(next));
            *cost += u64::from(std::mem::replace(cell, next).octile_cost(next));
        }
        all_set_out = all_set_out.or(costs.iter().all(|&cost| cost > 0).then_some(sim.ticks()));
    }
    (costs, all_set_out.unwrap())
}

/// The cost of the cheapest path, and the work of finding it.
fn exact(sim: &Sim, from: Cell, number: u16) -> (u64, u64) {
    let mut finder = PathFinder::default();
    (finder.find(sim.map(), from, goal(number)).unwrap().cost(), finder.work().into())
}

#[test]
fn a_crowd_sets_out_long_before_exact_searches_would_end_and_walks_within_three_percent() {
    let mut sim = crossing(AGENTS);
    let (least, work): (Vec<_>, Vec<_>) = (0..AGENTS).map(|it| exact(&sim, start(it), it)).unzip();
    let (costs, all_set_out) = watch(&mut sim, |_| {});
    let exact_ticks = work.iter().sum::<u64>() / u64::from(BUDGET);
    assert!(all_set_out * 2 < exact_ticks, "{all_set_out} and {exact_ticks}");
    for (cost, least) in costs.into_iter().zip(least) {
        assert!(cost <= least * 103 / 100, "{cost} for {least}");
    }
}

#[test]
fn one_agent_alone_walks_a_cheapest_path() {
    let mut sim = crossing(1);
    let mut settings = sim.settings();
    settings.budget.searches = 4 * BUDGET;
    sim.set_settings(settings).unwrap();
    run(&mut sim, 10);
    let (least, _) = exact(&sim, cell_of(&sim, 0), 0);
    assert_eq!(watch(&mut sim, |_| {}).0, [least]);
}

#[test]
fn a_wall_across_the_routes_and_a_teleport_back_keep_nobody_from_arriving() {
    let mut sim = crossing(AGENTS);
    let (costs, _) = watch(&mut sim, |sim| {
        if sim.ticks() == 150 {
            (4..192).for_each(|y| sim.set_open(cell(500, y), false).unwrap());
        } else if sim.ticks() == 500 {
            sim.teleport(id(0), start(0)).unwrap();
            sim.cancel_orders(id(0)).unwrap();
            sim.order(id(0), Request::go_to(goal(0))).unwrap();
        }
    });
    for number in 1..AGENTS {
        let (least, _) = exact(&sim, start(number), number);
        assert!(costs[usize::from(number)] < least * 5 / 4, "agent {number}");
    }
}

#[test]
fn routes_go_on_alike_after_a_restore_or_a_load_and_on_any_threads_while_walls_change() {
    let play = |is_copied: bool| {
        let (mut sim, random) = (crossing(AGENTS), &mut Random::new(2, []));
        let hashes = (0..160).map(|tick| {
            if is_copied && tick % 10 == 3 {
                let mut save = Vec::new();
                sim.save(&mut save).unwrap();
                sim = Sim::load(sim.rules().clone(), &save[..]).unwrap();
            } else if is_copied && tick % 10 == 8 {
                let snapshot = sim.snapshot();
                sim.set_open(cell(64, 64), false).unwrap();
                sim.tick();
                sim.restore(&snapshot).unwrap();
            }
            for _ in 0..3 {
                let cell = cell(1 + random.below(300) as u16, random.below(192) as u16);
                sim.set_open(cell, !sim.map().grid().is_open(cell)).unwrap();
            }
            sim.tick();
            (tick % 5 == 0).then(|| sim.state_hash())
        });
        (Vec::from_iter(hashes), sim.agents().filter(|it| it.cell.unwrap().x > 20).count())
    };
    let original = on_threads(1, || play(false));
    assert_eq!(on_threads(3, || play(true)), original);
    assert!(original.1 >= usize::from(AGENTS) - 1);
}

#[test]
#[ignore = "for a release build; `just days` runs it"]
fn a_thousand_agents_on_four_million_cells_set_out_within_five_seconds_and_three_percent() {
    let random = &mut Random::new(3, []);
    let mut sim = puppets(Grid::from_fn(2048, 2048, |_| random.below(10) > 0).unwrap(), &[]);
    let map = sim.map().clone();
    let mut any_cell = || map.nth_open_cell(random.below(map.open_count())).unwrap();
    let ends = std::iter::repeat_with(|| [any_cell(), any_cell()]);
    let ends = Vec::from_iter(ends.filter(|it| map.are_connected(it[0], it[1])).take(1000));
    for (number, &[start, goal]) in (0..).zip(&ends) {
        sim.create(AgentSpec::new(id(number), PUPPET).at(start).social_radius(0)).unwrap();
        sim.order(id(number), Request::go_to(goal)).unwrap();
    }
    let mut walks = Vec::from_iter(ends.iter().map(|&[start, _]| (start, 0)));
    let mut all_set_out = None;
    // Following a tenth of them is enough, and from then on they may run.
    while all_set_out.is_none() || walks.iter().zip(&ends).take(100).any(|it| it.0.0 != it.1[1]) {
        sim.tick();
        let count = if all_set_out.is_some() { 100 } else { 1000 };
        for (number, (here, cost)) in (0..count).zip(&mut walks) {
            let next = cell_of(&sim, number);
            *cost += u64::from(std::mem::replace(here, next).octile_cost(next));
        }
        if all_set_out.is_none() && walks.iter().all(|&(_, cost)| cost > 0) {
            all_set_out = Some(sim.ticks());
            (0..100).for_each(|number| sim.set_speeds(id(number), 25.0, 25.0).unwrap());
        }
        assert!(sim.ticks() <= if all_set_out.is_some() { 5000 } else { 150 });
    }
    let mut finder = PathFinder::default();
    let detours = walks.iter().zip(&ends).take(100).map(|(&(_, cost), &[start, goal])| {
        cost as f64 / finder.find(&map, start, goal).unwrap().cost() as f64
    });
    let worst = detours.fold(0.0, f64::max);
    println!("all had taken a step after {all_set_out:?} ticks, and the worst walk was {worst}");
    assert!(worst <= 1.03);
}
