//! Turning sites.

use std::borrow::BorrowMut;

use super::facade::Simulation;
use crate::prelude::*;
use crate::sites::Sites;

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Sets a site's [`facing`](crate::Site::facing), such as that of a seat from a map file. It holds for
    /// the actions that start from now on.
    pub fn set_site_facing(&mut self, id: SiteId, facing: Option<Direction>) -> Result<(), Error> {
        self.resource_mut::<Sites>().turn(id, facing)
    }
}
