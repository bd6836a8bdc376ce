//! The way ahead of an agent, for those who look on.

use std::iter;

use throng_nav::Guidance;

use super::fields::FlowFields;
use super::journey::{Journey, PathSource};
use super::path::Path;
use super::stride::Stride;
use crate::agents::Position;
use crate::map::Terrain;
use crate::prelude::*;

/// The rest of its leg, and then its stored legs or what its field says now.
pub(crate) fn cells_ahead(world: &World, agent: Entity) -> Option<impl Iterator<Item = Cell>> {
    let (&Position(mut cell), stride): (_, &Stride) = (world.get(agent)?, world.get(agent)?);
    let (journey, mut path): (&Journey, Path) = (world.get(agent)?, *world.get(agent)?);
    let (map, fields) = (&*world.resource::<Terrain>().0, world.resource::<FlowFields>());
    let mut leg = stride.leg();
    let cells = iter::from_fn(move || {
        if leg.steps == 0 {
            journey.goal?;
            if journey.source == PathSource::Stored {
                leg = path.take_leg()?;
            } else if let Guidance::Step(direction) =
                fields.guide(journey.field_key(&path), map, cell)?
            {
                (leg.direction, leg.steps) = (direction, 1);
            }
        }
        leg.steps = leg.steps.checked_sub(1)?;
        cell = cell.step(leg.direction);
        Some(cell)
    });
    // A field that is being repaired may lead in a circle for a moment.
    Some(cells.take(map.grid().width() as usize * map.grid().height() as usize))
}
