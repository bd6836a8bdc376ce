//! How a solid agent follows its path: one step at a time, each of which `bodies` must grant.
//!
//! Its stride measures time instead of distance, so that nothing can move the end of a step.

use throng_nav::Guidance;

use super::journey::{Goal, PathSource};
use super::path::Path;
use super::rejoining::Rejoin;
use super::stride::{Manner, Stride};
use super::walker::{NavContext, PendingNotice, Walker};
use crate::prelude::*;

/// One who follows a field copies so many of its steps into its path, to have something to rejoin.
const FIELD_LEAD: usize = 12;

/// The agent has a body.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.Solid")]
pub(crate) struct Solid;

/// The solid agents that were moved, or whose step was undone, since they last took their turns.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Disturbed")]
pub(crate) struct Disturbed(pub(crate) Vec<Entity>);

impl Walker<'_> {
    /// The step that it wants to take from `here`, or else the end of its walk or of its path.
    #[inline(always)]
    pub(crate) fn next_step(
        &mut self,
        here: Cell,
        nav: NavContext<'_>,
    ) -> Result<Direction, PendingNotice> {
        let guidance = if self.journey.source == PathSource::Field {
            self.copy_field(here, nav)
        } else if self.has_reached_end(here) {
            Guidance::Arrived
        } else {
            self.path.steps().next().map_or(Guidance::Pending, Guidance::Step)
        };
        match guidance {
            Guidance::Step(direction) if nav.map.grid().can_step(here, direction) => Ok(direction),
            _ => Err(self.stop(guidance, here, nav)),
        }
    }

    /// Drops the steps that it copied from a field if they now lead away, as sites come and go.
    #[inline(always)]
    pub(crate) fn drop_stale_steps(&mut self, here: Cell, nav: NavContext<'_>) {
        if let Some(Goal::Nearest(_)) = self.journey.goal
            && let Some(field) = nav.field(self.field_key())
            && let Some(now) = field.distance(here)
            && field.distance(self.path.end).is_none_or(|then| then >= now)
        {
            *self.path = Path::between(here, self.path.goal);
        }
    }

    /// Whether its walk would be over on `cell`.
    pub(crate) fn leads_to_goal(&self, cell: Cell, nav: NavContext<'_>) -> bool {
        if self.journey.source != PathSource::Field {
            return cell == self.path.goal;
        }
        nav.guide(self.field_key(), cell) == Some(Guidance::Arrived)
            && self.link_from(cell, nav).is_none()
    }

    /// Begins a step that ends in `ticks`.
    #[inline(always)]
    pub(crate) fn begin_solid_step(
        &mut self,
        here: Cell,
        direction: Direction,
        (ticks, manner): (u32, Manner),
        grid: &Grid,
    ) {
        let stride = &mut *self.stride;
        (stride.direction, stride.steps) = (direction, 1);
        stride.flags.set_manner(manner);
        stride.length = Stride::time_for(grid.step_cost(here, direction), stride.pace);
        if stride.length.saturating_sub(stride.progress).div_ceil(Stride::TICK) != ticks {
            (stride.progress, stride.length) = (0, ticks * Stride::TICK);
        }
    }

    /// Makes the path go on from the end of the step that has just begun.
    #[inline(always)]
    pub(crate) fn pass_first_step(&mut self, here: Cell, rejoin: Option<Rejoin>, now: Stamp) {
        match rejoin {
            Some(rejoin) => rejoin.apply(self.path, here, self.stride.direction),
            None => _ = self.path.skip(here, 1),
        }
        if self.journey.source == PathSource::Stored && self.path.needs_refill() {
            self.ask_for_path(now);
        }
    }

    #[inline(always)]
    pub(crate) fn end_solid_step(&mut self, here: &mut Cell, nav: NavContext<'_>) {
        self.stride.end_step(here);
        self.check_way(*here, nav);
    }

    /// Undoes any step under way, to walk as a ghost or as a solid agent from now on.
    pub(crate) fn change_manner(&mut self, here: Cell, manner: Manner, now: Stamp) {
        self.stride.flags.set_manner(manner);
        self.stride.flags.set_last_step(None);
        self.stand();
        self.repath(here, now);
    }

    /// Tops the path up from the field, going straight on where that is as short.
    fn copy_field(&mut self, here: Cell, nav: NavContext<'_>) -> Guidance {
        let Some(field) = nav.field(self.field_key()) else { return Guidance::Pending };
        let (guidance, count) =
            (field.guide(nav.map, here), self.path.steps().take(FIELD_LEAD).count());
        if count == 0 {
            *self.path = Path::between(here, self.path.goal);
        }
        let (grid, mut heading) =
            (nav.map.grid(), self.path.legs().last().map(|leg| leg.direction));
        for _ in if count < FIELD_LEAD / 2 { count..FIELD_LEAD } else { 0..0 } {
            let end = self.path.end;
            let Guidance::Step(step) = field.guide(nav.map, end) else { break };
            let is_as_short = |&it: &Direction| {
                let via = field
                    .distance(end.step(it))
                    .map(|rest| rest + u64::from(grid.step_cost(end, it)));
                via.is_some() && via == field.distance(end) && grid.can_step(end, it)
            };
            let step = heading.filter(|it| *it == step || is_as_short(it)).unwrap_or(step);
            heading = Some(step);
            if !self.path.append(step) {
                break;
            }
        }
        match (guidance, self.path.steps().next()) {
            (Guidance::Step(_) | Guidance::Pending, Some(step)) => Guidance::Step(step),
            _ => guidance,
        }
    }
}
