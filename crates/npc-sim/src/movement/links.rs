//! How a walker comes to a link, is on it, and leaves it. `passages` decides when.
//!
//! On a link it counts as being in mid-step, so that nothing takes it to have arrived. It is not
//! `Walking`, and asks for no path before it has left the link.

use super::journey::PathSource;
use super::path::Path;
use super::walker::{NavContext, Walker};
use crate::agents::Position;
use crate::prelude::*;

impl Walker<'_> {
    /// Where the link leads by which its way goes on from `here`.
    #[inline]
    pub(super) fn link_from(&self, here: Cell, nav: NavContext<'_>) -> Option<Cell> {
        if nav.map.hops().is_empty() {
            None
        } else if self.journey.source == PathSource::Field {
            nav.field(self.field_key())?.hop_from(nav.map, here).map(|hop| hop.to)
        } else {
            self.path
                .link_exit()
                .filter(|_| self.path.end == here && self.path.legs().next().is_none())
        }
    }

    #[cold]
    pub(super) fn wait_for_link(&mut self, here: Cell, exit: Cell, now: Stamp) {
        *self.path = Path::between(here, self.path.goal);
        self.path.cross_to(exit);
        self.ask_for_path(now);
        self.journey.source = PathSource::Link;
    }

    pub(crate) fn board(&mut self, here: Cell) {
        self.needs_path.set_enabled(false);
        self.fall_asleep();
        self.journey.source = PathSource::Stored;
        *self.path = Path::between(here, self.path.goal);
        (self.stride.progress, self.stride.length, self.stride.steps) = (0, 1, 1);
        self.stride.flags.set_on_link();
    }

    pub(crate) fn alight(&mut self, position: &mut Position, cell: Cell, now: Stamp) {
        position.0 = cell;
        self.stand();
        self.journey.stopped_at = now;
        self.repath(cell, now);
    }
}
