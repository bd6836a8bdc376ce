//! The `wander` scenario, against the same design on bevy_ecs.

#[cfg(feature = "peers")]
mod bevy;
mod bodies;
mod figures;
mod model;
mod ours;
mod trial;

use std::error::Error;

use thousands::Separable;
use throng_nav::Grid;
use throng_scenarios::{Scenario, Wander, town};

pub use self::figures::Figure;
use self::ours::setup_of_ghosts;
use self::trial::{MAP, TICKS_PER_STEP, Trial, USUAL_RADIUS, side};
use super::data;
use crate::{Engine, Row, Scale, Side};

const BEVY_WITH_PATHFINDING: Engine = Engine::Other("bevy_ecs + pathfinding");

/// Measures one set of figures, for up to a few minutes. Call it once in a process, whose peak memory it
/// may read.
pub fn crowd_figures(set: &str) -> Result<Vec<Figure>, Box<dyn Error>> {
    match set {
        "" | "solid" => bodies::million(),
        "ghosts" => figures::ghosts(),
        "shares" => bodies::shares(8000..10_000, 3),
        "late-shares" => bodies::shares(80_000..100_000, 1),
        "door" => bodies::door(),
        "school" => bodies::school(),
        _ => {
            Err(format!("`{set}` is not solid, ghosts, shares, late-shares, door or school").into())
        }
    }
}

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let table: &[_] = match scale {
        Scale::Full => &[
            (64, USUAL_RADIUS),
            (1000, USUAL_RADIUS),
            (5000, USUAL_RADIUS),
            (100_000, USUAL_RADIUS),
            (1_000_000, USUAL_RADIUS),
            (100_000, 100),
        ],
        Scale::Small => &[(300, USUAL_RADIUS)],
    };
    let row = |&(agents, radius): &(u32, u32)| {
        let trial = Trial::new(agents, radius, scale);
        let name = match radius {
            USUAL_RADIUS => format!("Wander: {} agents", agents.separate_with_commas()),
            _ => format!("Wander, radius {radius}: {}", agents.separate_with_commas()),
        };
        let step = (agents as usize * TICKS_PER_STEP, "agent, tick");
        let build =
            move || sides(trial, if scale == Scale::Full { data::map(MAP)? } else { town() });
        Row::with_own_check(name.clone(), step, build)
            .against(&[BEVY_WITH_PATHFINDING])
            .also_against(format!("{name}, same search"), &[Engine::Bevy])
    };
    table.iter().map(row).collect()
}

fn sides(trial: Trial, grid: Grid) -> Result<Vec<Side>, Box<dyn Error>> {
    let mut crowd = Wander::set_up(setup_of_ghosts(trial.agents, trial.radius, Some(&grid)))?;
    let starts: Vec<_> = crowd.agents().filter_map(|agent| agent.cell).collect();
    let expected = model::arrival_rate(trial, crowd.map(), &starts);
    trial.warm_up(&mut crowd, Wander::tick);
    Ok(vec![
        side(Engine::Throng, crowd, &[("Simulation::tick", Wander::tick)], (trial, expected)),
        #[cfg(feature = "peers")]
        bevy::side::<bevy::Ours>(Engine::Bevy, &grid, &starts, (trial, expected)),
        #[cfg(feature = "peers")]
        bevy::side::<bevy::AStar>(BEVY_WITH_PATHFINDING, &grid, &starts, (trial, expected)),
    ])
}
