//! Crowds on random maps, while walls change and agents come and go.
//!
//! `THRONG_CROWDS=500` plays many more games than the default here.

use std::sync::Arc;

use crate::*;

const GHOST: AgentKind = AgentKind::custom(2);

/// For so many ticks a game is meddled with.
const TICKS: u64 = 80;

/// Games in which the idle and the walkers come to stand in a ring, or in a dead end, and one in
/// which a wall stops an agent that is leaving a stack.
const TANGLES: [u64; 7] = [73, 116, 129, 154, 269, 365, 772];

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("THRONG_CROWDS").map_or(16, |count| count.parse().unwrap())
}

#[test]
fn nobody_shares_a_cell_steps_out_of_turn_or_is_stuck() {
    let (mut steps, mut squeezes) = (0, 0);
    for seed in seeds().chain(TANGLES) {
        println!("seed {seed}");
        let mut sim = crowd(seed);
        let mut referee = Referee::new(&sim);
        while sim.ticks() < TICKS {
            meddle(&mut sim, seed).into_iter().for_each(|agent| referee.excuse(&sim, agent));
            referee.tick(&mut sim);
        }
        let deadline = sim.ticks() + 180 * u64::from(sim.settings().ticks_per_second);
        while sim.counters().outcomes < sim.counters().requests {
            assert!(sim.ticks() < deadline, "some are stuck:\n{}", picture(&sim));
            referee.tick(&mut sim);
        }
        let counters = *sim.counters();
        let excuses = ["blocked", "unreachable", "removed", "withdrawn"];
        assert!(counters.failures().all(|(name, _)| excuses.contains(&name)), "{counters:?}");
        assert_eq!(sim.audit(Duration::MAX), Audit::default());
        (steps, squeezes) = (steps + counters.steps, squeezes + counters.squeezes);
    }
    assert!(steps > 5000 && squeezes > 0, "{steps} steps, {squeezes} squeezes");
}

#[test]
fn a_crowd_is_the_same_on_any_number_of_threads_and_after_rollbacks_and_saves() {
    for seed in seeds().step_by(3) {
        check_hashes(|| crowd(seed), seed, TICKS);
    }
}

/// With over 1,024 turns in a tick, the map is settled in bands.
#[test]
fn a_crowd_that_is_settled_in_bands_keeps_the_same_promises() {
    let large_crowd = || {
        let grid = Grid::from_fn(32, 160, |Cell { x, y }| x % 8 != 3 || y % 8 != 3).unwrap();
        let (mut sim, random) = (empty(grid, 10), &mut Random::new(1, []));
        for (start, number) in some_cells(&sim, 2400, random).into_iter().zip(0..) {
            let speed = 7.0 + random.below(4) as f32;
            let spec = AgentSpec::new(id(number), PUPPET).social_radius(0);
            sim.create(spec.at(start).speeds(speed, speed)).unwrap();
            // Most go one way, so that many steps are granted.
            let y =
                if number % 8 == 0 { start.y.saturating_sub(16) } else { (start.y + 16).min(159) };
            send(&mut sim, number, cell(start.x, y));
        }
        sim
    };
    let mut sim = large_crowd();
    let (mut referee, mut most_steps) = (Referee::new(&sim), 0);
    while sim.ticks() < 10 {
        let before = sim.counters().steps;
        meddle(&mut sim, 1).into_iter().for_each(|agent| referee.excuse(&sim, agent));
        referee.tick(&mut sim);
        most_steps = most_steps.max(sim.counters().steps - before);
    }
    assert!(most_steps > 1200, "{most_steps}");
    check_hashes(large_crowd, 1, 10);
}

#[test]
fn agents_who_take_many_steps_in_a_tick_share_no_cell_and_arrive() {
    for seed in seeds().step_by(3) {
        let random = &mut Random::new(seed, []);
        let mut sim = empty(rubble(12, random), 30);
        let [starts, goals] = [(); 2].map(|()| some_cells(&sim, 40, random));
        for ((start, goal), number) in starts.into_iter().zip(goals).zip(0..) {
            let speed = [10.0, 45.0, 200.0, 1000.0][number as usize % 4];
            sim.create(AgentSpec::new(id(number), PUPPET).at(start).speeds(speed, speed)).unwrap();
            send(&mut sim, number, goal);
        }
        while sim.counters().outcomes < 40 {
            assert!(sim.ticks() < 1800, "seed {seed}: some are stuck:\n{}", picture(&sim));
            sim.tick();
            let cells = BTreeSet::from_iter(sim.agents().map(|agent| agent.cell));
            assert_eq!(cells.len(), 40, "seed {seed}, tick {}", sim.ticks());
        }
        assert!(sim.counters().failures().all(|(name, _)| name == "unreachable"));
    }
}

/// Compares a straight game on one thread with one on three that is rolled back and reloaded in turn.
#[track_caller]
fn check_hashes(start: impl Fn() -> Sim + Sync, seed: u64, ticks: u64) {
    let play = |sim: &mut Sim, seed| {
        meddle(sim, seed);
        sim.tick();
    };
    let hashes = |threads, interrupt: &(dyn Fn(&mut Sim) + Sync)| {
        on_threads(threads, || {
            let mut sim = start();
            let after_tick = |_| {
                play(&mut sim, seed);
                interrupt(&mut sim);
                sim.state_hash()
            };
            Vec::from_iter((0..ticks).map(after_tick))
        })
    };
    let interrupt = |sim: &mut Sim| match sim.ticks() % 7 {
        3 => {
            let snapshot = sim.snapshot();
            (0..2).for_each(|_| play(sim, !seed));
            sim.restore(&snapshot).unwrap();
        }
        5 => *sim = reloaded(sim),
        _ => {}
    };
    assert_eq!(hashes(1, &|_| {}), hashes(3, &interrupt), "seed {seed}");
}

fn empty(grid: Grid, ticks_per_second: u32) -> Sim {
    let rules = rules().kind(GHOST, "ghost", domain().build("wait").unwrap());
    let mut settings = with_ghosts(AgentKinds::NONE.with(GHOST));
    settings.ticks_per_second = ticks_per_second;
    Sim::new(Arc::new(rules), grid, settings).unwrap()
}

/// So many different open cells.
fn some_cells(sim: &Sim, count: u32, random: &mut Random) -> Vec<Cell> {
    let mut cells = Vec::from_iter((0..).map_while(|n| sim.map().nth_open_cell(n)));
    (0..count).map(|_| cells.swap_remove(random.below(cells.len() as u32) as usize)).collect()
}

/// Solid agents on 15% to 60% of the open cells and a few ghosts, each on its way somewhere.
fn crowd(seed: u64) -> Sim {
    let random = &mut Random::new(seed, []);
    let side = 8 + random.below(5);
    let grid = match seed % 3 {
        0 => rubble(side, random),
        // Rooms with one-cell doors.
        1 => Grid::from_fn(side, side, |Cell { x, y }| {
            (x % 4 != 3 || y % 4 == 1) && (y % 4 != 3 || x % 4 == 1)
        })
        .unwrap(),
        // A comb of dead ends.
        _ => Grid::from_fn(side, side, |Cell { x, y }| x % 2 == 0 || (4..6).contains(&y)).unwrap(),
    };
    let mut sim = empty(grid, [10, 10, 30][random.below(3) as usize]);
    let solids = sim.map().open_count() * (60 - seed as u32 % 4 * 15) / 100;
    for (start, number) in some_cells(&sim, solids + 3, random).into_iter().zip(0..) {
        let kind = if number < solids { PUPPET } else { GHOST };
        sim.create(spec(&sim, number, kind, random).at(start)).unwrap();
        let goal = any_open_cell(sim.map(), random);
        send(&mut sim, number, goal);
    }
    sim
}

/// Its steps last from just over one tick to five.
fn spec(sim: &Sim, number: u32, kind: AgentKind, random: &mut Random) -> AgentSpec<Numbers> {
    let speed = sim.settings().ticks_per_second as f32 * (20 + random.below(70)) as f32 / 100.0;
    AgentSpec::new(id(number), kind).speeds(speed, speed).social_radius(0)
}

/// Makes a call that depends only on `seed`, the tick and the state. Returns whom it has put on a cell.
fn meddle(sim: &mut Sim, seed: u64) -> Option<Uuid> {
    let random = &mut Random::new(seed, [sim.ticks()]);
    let (number, there) =
        (random.below(sim.agent_count() as u32), any_open_cell(sim.map(), random));
    let (who, grid) = (id(number), sim.map().grid());
    let anywhere =
        cell(random.below(grid.width().into()) as u16, random.below(grid.height().into()) as u16);
    // Many calls are refused, which is part of the play.
    let _ = match random.below(32) {
        0 => return sim.teleport(who, there).ok().map(|()| who),
        1 => return sim.place(who, there).ok().map(|()| who),
        2 => return sim.create(spec(sim, number, PUPPET, random).at(there)).ok().map(|()| who),
        3 => sim.remove(who),
        4 => sim.withdraw(who),
        5..8 => sim.set_open(there, false),
        8..16 => sim.set_open(anywhere, true),
        16 => sim.set_cost(there, 3.try_into().unwrap()),
        17 | 18 => sim.cancel_orders(who),
        _ => sim.cancel_orders(who).and_then(|()| sim.order(who, Request::go_to(there))).map(drop),
    };
    None
}
