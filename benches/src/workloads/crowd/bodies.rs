//! The figures of solid agents, most of them against ghosts on the same map.

use std::error::Error;
use std::ops::Range;

use npc_sim::{Counters, EventKind, Outcome, Request, Simulation};
use rayon::prelude::*;
use throng_nav::{Cell, Grid};
use throng_scenarios::{Bodies, Scenario, ScenarioName, School, Setup, Wander, agent_id, town_for};

use super::figures::{
    Figure, MILLION, ROUNDS, Run, mean, peak_bytes, percentile, pools, time_ticks,
};
use super::trial::{Crowd, TICKS_PER_STEP};
use crate::workloads::data;

type Figures = Result<Vec<Figure>, Box<dyn Error>>;

/// Maps of the multi-agent path finding benchmark, each with a number of agents and the share of
/// arrivals that lifelong PIBT keeps there.
const PIBT_SHARES: [(&str, u32, f64); 7] = [
    ("random-32-32-10", 100, 0.92),
    ("random-32-32-20", 200, 0.39),
    ("room-64-64-8", 300, 0.32),
    ("room-64-64-8", 800, 0.15),
    ("maze-32-32-2", 170, 0.52),
    ("warehouse-20-40-10-2-2", 4000, 0.88),
    ("Paris_1_256", 5000, 0.62),
];

/// A million on their own town. Call it first: it reads the process's peak memory.
pub(super) fn million() -> Figures {
    let [one, two] = pools()?;
    let solid = |agents| Setup::new(agents).bodies(Bodies::Solid);
    let mut million = Run::<Wander>::warm_from(solid(MILLION), MILLION, &two)?;
    let peak_bytes = peak_bytes();
    let mut tenth = Run::<Wander>::warm_from(solid(MILLION / 10), MILLION / 10, &two)?;
    let mut ghosts =
        Run::<Wander>::warm_from(Setup::new(MILLION).level(town_for(MILLION)), MILLION, &two)?;
    let (mut on_one_thread, before) = (Vec::new(), [million.crowd.totals(), ghosts.crowd.totals()]);
    for _ in 0..ROUNDS {
        million.take_turn(&two);
        on_one_thread.extend(one.install(|| time_ticks::<_, TICKS_PER_STEP>(&mut million.crowd)));
        ghosts.take_turn(&two);
        tenth.take_turn(&two);
    }
    // The solid crowd has run twice as many ticks.
    let arrivals = (million.crowd.totals().arrivals - before[0].arrivals) as f64 / 2.0;
    let ghost_arrivals = (ghosts.crowd.totals().arrivals - before[1].arrivals) as f64;
    let (tick, taken) =
        (mean(&million.times), f64::from(MILLION) / f64::from(million.crowd.map().open_count()));
    let [median, p99] = [50, 99].map(|rank| percentile(&mut million.times, rank));
    Ok(vec![
        Figure::new("solid, 1,000,000: mean tick, ms", tick),
        Figure::new("share of open cells taken", taken),
        Figure::new("tick ÷ that of ghosts", tick / mean(&ghosts.times)),
        Figure::new("arrivals ÷ those of ghosts", arrivals / ghost_arrivals),
        Figure::new("p99 tick ÷ median", p99 / median),
        Figure::new("tick on one thread ÷ on two", mean(&on_one_thread) / tick),
        Figure::new("peak bytes per agent", peak_bytes.map(|bytes| bytes / f64::from(MILLION))),
        Figure::new("cost per agent, 1,000,000 ÷ 100,000", tick / 10.0 / mean(&tenth.times)),
    ])
}

/// Arrivals of solid agents as a share of ghosts' in `ticks`, with goals anywhere on the map. Nothing
/// is timed, so the maps run side by side.
pub(super) fn shares(ticks: Range<u32>, seeds: u64) -> Figures {
    let grids =
        PIBT_SHARES.iter().map(|row| data::mapf_map(row.0)).collect::<Result<Vec<_>, _>>()?;
    let measure = |(&(_, agents, _), grid): (&(&str, u32, f64), &Grid)| {
        let run = |bodies, seed| {
            let setup =
                Setup::new(agents).seed(seed).radius(2000).level(grid.clone()).bodies(bodies);
            let mut crowd = Wander::set_up(setup).expect("the agents fit on the map");
            [ticks.start, ticks.end].map(|end| counters_at(&mut crowd, end))
        };
        let mut totals = [0; 4];
        for seed in 1..=seeds {
            let ([before, after], ghosts) = (run(Bodies::Solid, seed), run(Bodies::Ghost, seed));
            let counts = [
                after.arrivals - before.arrivals,
                ghosts[1].arrivals - ghosts[0].arrivals,
                after.squeezes,
                after.steps,
            ];
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
        [totals[0] as f64 / totals[1] as f64, totals[2] as f64 / totals[3] as f64]
    };
    let rows: Vec<_> = PIBT_SHARES.par_iter().zip(&grids).with_max_len(1).map(measure).collect();
    let (mut figures, mut product) = (Vec::new(), 1.0);
    for ((map, agents, pibt), [share, squeezes]) in PIBT_SHARES.into_iter().zip(rows) {
        figures.push(Figure::new(format!("{map}, {agents}: share (PIBT {pibt})"), share));
        figures.push(Figure::new("  squeezes, % of steps", 100.0 * squeezes));
        product *= share / pibt;
    }
    figures.push(Figure::new(
        "share ÷ PIBT's, geometric mean",
        product.powf(1.0 / PIBT_SHARES.len() as f64),
    ));
    Ok(figures)
}

fn counters_at(crowd: &mut Simulation<Wander>, tick: u32) -> Counters {
    (crowd.ticks()..tick.into()).for_each(|_| Wander::tick(crowd));
    *crowd.counters()
}

/// How many of a crowd pass a door of one cell, as a share of a single file at walking speed.
pub(super) fn door() -> Figures {
    const AGENTS: u32 = 300;
    const WALL: u16 = 25;
    let grid = Grid::from_fn(40, 25, |cell| cell.x != WALL || cell.y == 12)?;
    let mut crowd = Wander::set_up(Setup::new(AGENTS).level(grid).bodies(Bodies::Solid))?;
    for number in 0..AGENTS as u16 {
        crowd.teleport(agent_id(number.into()), Cell::new(WALL - 1 - number / 25, number % 25))?;
        crowd.order(agent_id(number.into()), Request::go_to(Cell::new(39, number % 25)))?;
    }
    let (seconds, speed) = (60, crowd.agent(agent_id(0))?.walk_speed);
    let mut passed = 0;
    for second in 0..10 + seconds {
        for _ in 0..crowd.settings().ticks_per_second {
            Wander::tick(&mut crowd);
            let is_end =
                |kind: &_| matches!(kind, EventKind::Ended { outcome: Outcome::Succeeded, .. });
            let through = Vec::from_iter(
                crowd.drain_events().filter(|it| is_end(&it.kind)).map(|it| it.agent),
            );
            passed += if second < 10 { 0 } else { through.len() };
            crowd.remove_all(through)?;
        }
    }
    Ok(vec![Figure::new(
        "one-cell door ÷ single file",
        passed as f64 / f64::from(seconds) / f64::from(speed),
    )])
}

/// One day at a small and at a large school.
pub(super) fn school() -> Figures {
    let mut figures = Vec::new();
    for agents in [1000, 20_000] {
        let mut school = School::set_up(Setup::new(agents))?;
        (0..ScenarioName::School.ticks_per_day().ok_or("school has no days")?)
            .for_each(|_| School::tick(&mut school));
        let day = School::report(&school).school;
        figures.extend([
            Figure::new(format!("school, {agents}: least attendance"), day.attendance_min),
            Figure::new("  stuck", day.stuck as f64),
            Figure::new("  share out in the drill", day.evacuated_min),
        ]);
    }
    Ok(figures)
}
