//! Refuses a save in which an agent could walk through a wall.

use super::fields::FlowFields;
use super::journey::Journey;
use super::path::Path;
use super::stride::Stride;
use super::walker::{NeedsPath, Walking};
use crate::agents::{OnMap, Position};
use crate::map::Terrain;
use crate::prelude::*;

pub(super) fn check_fields(world: &mut World) -> LoadResult {
    let (terrain, settings): (&Terrain, &Settings) = (world.resource(), world.resource());
    let fit = world.resource::<FlowFields>().fit(&terrain.0, settings.budget.field_count);
    require(fit, "a flow field does not fit")
}

pub(super) fn check_walks(world: &mut World) -> LoadResult {
    let (grid, changes) = (world.resource::<Terrain>().0.grid(), world.resource::<Changes>());
    let agents = world.query::<(
        (&AgentId, &Position, &Stride, &Path, &Journey),
        (AnyState<OnMap>, AnyState<Walking>, AnyState<NeedsPath>),
    )>();
    for ((id, &Position(here), stride, path, journey), tags) in agents.iter() {
        let ((_, on_map), (_, is_walking), (_, needs_path)) = tags;
        let require = |condition, fault| require_of(id, condition, fault);
        require(stride.is_valid() && journey.speeds.are_valid(), "has an impossible speed")?;
        let (is_awake, is_walking) = (is_walking, stride.is_moving());
        let is_solid = stride.flags.is_solid();
        require(is_awake == is_walking || is_awake && is_solid, "both stands and walks")?;
        require(on_map || !is_walking && journey.goal.is_none(), "walks off the map")?;
        require(grid.contains(here), "is outside the map")?;
        let has_no_leg = { *path }.take_leg().is_none();
        require(path.is_well_formed() && (has_no_leg || !needs_path), "has a broken path")?;
        if on_map && !changes.may_have_closed_near(here) {
            require(grid.is_open(here), "is on a blocked cell")?;
            require(!is_walking || grid.can_step(here, stride.direction), "steps into a wall")?;
        }
        let is_checked_in_time = (is_walking || is_solid && is_awake)
            && (stride.flags.needs_check() || changes.has_closed_cell())
            && (!needs_path || path.end == here.advance(stride.direction, stride.steps));
        require(
            is_checked_in_time || journey.is_way_clear(grid, here, (stride, path), needs_path),
            "is on a path that does not lead over open cells",
        )?;
    }
    Ok(())
}
