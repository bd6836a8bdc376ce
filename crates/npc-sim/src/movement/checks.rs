//! Refuses a save in which an agent could walk through a wall.

use super::fields::FlowFields;
use super::journey::{Journey, PathSource};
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
    end_cut_legs(world);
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
        if stride.flags.is_on_link() {
            let is_aboard = on_map && is_walking && !is_awake && !needs_path && grid.contains(here);
            require(is_aboard && path.is_well_formed(), "is only partly on a link")?;
            continue;
        }
        require(is_awake == is_walking || is_awake && is_solid, "both stands and walks")?;
        require(on_map || !is_walking && journey.goal.is_none(), "walks off the map")?;
        require(grid.contains(here), "is outside the map")?;
        let has_no_leg = { *path }.take_leg().is_none();
        require(path.is_well_formed() && (has_no_leg || !needs_path), "has a broken path")?;
        let waits_for_link = journey.source == PathSource::Link && journey.goal.is_some();
        require(!waits_for_link || needs_path && !is_walking, "walks while it waits for a link")?;
        if on_map && !changes.may_have_closed_near(here) {
            require(grid.is_open(here), "is on a blocked cell")?;
            require(!is_walking || grid.can_step(here, stride.direction), "steps into a wall")?;
        }
        let is_leg_clear =
            changes.may_have_closed_along(here, stride.leg()) || grid.is_clear(here, stride.leg());
        let is_checked_in_time = (is_walking || is_solid && is_awake)
            && is_leg_clear
            && (stride.flags.needs_check() || changes.has_closed_cell())
            && (!needs_path || path.end == here.advance(stride.direction, stride.steps));
        require(
            is_checked_in_time || journey.is_way_clear(grid, here, (stride, path), needs_path),
            "is on a path that does not lead over open cells",
        )?;
    }
    Ok(())
}

/// A walker looks ahead only when its leg ends. In older saves it did so after each step, so a leg that
/// awaits that check may lead into a wall.
fn end_cut_legs(world: &mut World) {
    let (map, changes) = (world.resource::<Terrain>().0.clone(), *world.resource::<Changes>());
    let is_cut = |here, stride: &Stride| {
        !changes.may_have_closed_along(here, stride.leg())
            && stride.steps > 1
            && stride.flags.needs_check()
            && !map.grid().is_clear(here, stride.leg())
    };
    let agents = world.query::<(Entity, &Position, &Stride)>();
    for agent in Vec::from_iter(agents.iter().filter(|it| is_cut(it.1.0, it.2)).map(|it| it.0)) {
        world.get_mut::<Stride>(agent).into_iter().for_each(|stride| stride.steps = 1);
    }
}
