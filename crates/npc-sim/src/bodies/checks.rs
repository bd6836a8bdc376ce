//! Refuses a save in which a solid agent's hold on the grid does not match its step.

use super::footing::{Footing, State};
use super::mark::{Mark, Use};
use super::spreading::Stacked;
use crate::agents::{OnMap, Position};
use crate::map::Terrain;
use crate::movement::{Disturbed, Manner, Solid, Stride, Walking};
use crate::prelude::*;
use crate::presentation::Bearing;

pub(super) fn check_footings(world: &mut World) -> LoadResult {
    let (grid, tick) = (world.resource::<Terrain>().0.grid(), world.resource::<Clock>().tick);
    let mut disturbed = world.resource::<Disturbed>().0.clone();
    disturbed.sort_unstable();
    let count = world.query::<&Footing>().count();
    require(
        count == world.query_filtered::<Entity, With<Solid>>().count(),
        "a body is incomplete",
    )?;
    require(
        count == world.query_filtered::<(&Footing, &Bearing, &AgentId), With<Solid>>().count(),
        "a body is incomplete",
    )?;

    let mut held = Vec::with_capacity(count);
    let agents = world.query::<(
        (Entity, &AgentId),
        (&Position, &Stride, Option<&Footing>),
        (AnyState<OnMap>, AnyState<Walking>),
    )>();
    for ((agent, id), (&Position(here), stride, footing), ((_, on_map), (_, is_awake))) in
        agents.iter()
    {
        let require = |condition, fault| require_of(id, condition, fault);
        let is_ghost = stride.flags.manner() == Manner::Ghost;
        let Some(footing) = footing else {
            require(is_ghost, "walks as if it had a body")?;
            continue;
        };
        let Footing { cell, mark, state } = *footing;
        require(
            grid.contains(cell) && footing.origin().is_none_or(|it| grid.contains(it)),
            "holds a cell outside the map",
        )?;
        held.extend((mark != Mark::FREE).then_some(cell));
        if disturbed.binary_search(&agent).is_ok() {
            continue;
        }
        let is_in_step = match (state, mark.kind()) {
            (State::Absent, _) => {
                (!on_map || stride.flags.is_on_link()) && !is_awake && mark == Mark::FREE
            }
            _ if !on_map || is_ghost || stride.flags.is_on_link() => false,
            (State::Stacked, kind) => {
                (mark == Mark::FREE || kind == Use::Pausing)
                    && is_awake
                    && world.resource::<Stacked>().contains(agent)
            }
            (_, Use::Entering) => {
                let ticks_left = (stride.length - stride.progress).div_ceil(Stride::TICK);
                let is_timed = mark.ticks_left(tick) == ticks_left;
                is_awake
                    && is_timed
                    && stride.steps == 1
                    && footing.origin() == Some(here)
                    && stride.direction == mark.direction()
            }
            (_, Use::Free | Use::Leaving | Use::Deciding) => false,
            _ => cell == here && !stride.is_moving() && stride.progress == 0,
        };
        require(is_in_step, "holds another cell than it is on")?;
    }
    held.sort_unstable();
    require(held.windows(2).all(|pair| pair[0] != pair[1]), "two solid agents hold one cell")
}
