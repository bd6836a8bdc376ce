//! Sites: the places, exits, seats and objects that agents go to, and who holds or awaits each.

mod choice;
mod claims;
mod facing;
mod floor;
mod index;
mod line_layout;
mod markers;
mod queue_lines;
mod queues;
mod reservations;
mod site;
mod spots;
mod table;

pub(crate) use self::choice::{Refusal, SiteSelector};
pub(crate) use self::claims::Claims;
pub(crate) use self::facing::heading;
pub(crate) use self::floor::Floor;
pub(crate) use self::queues::{Errand, Holder, Queues, Ticket, TicketState};
pub(crate) use self::reservations::{Pause, Reservation, Reservations, Term};
pub(crate) use self::site::SiteCell;
pub use self::site::{Site, SiteChoice, SiteKind};
pub(crate) use self::spots::Spots;
pub(crate) use self::table::Sites;
use crate::map::Terrain;
use crate::prelude::*;

pub(crate) struct SitesPlugin;

impl Plugin for SitesPlugin {
    fn build(&self, registry: &mut Registry) {
        registry.resource::<Sites>().init_resource::<Claims>();
        registry.init_resource::<Queues>().init_resource::<Reservations>();
        registry.on_load(LoadStep::Resources, |world| {
            let (sites, terrain): (&Sites, &Terrain) = (world.resource(), world.resource());
            sites.iter().try_for_each(|(_, site)| terrain.check_contains(site.cell))?;
            require(sites.is_valid(), "its list of removed sites is wrong")
        });
        registry.optional_resource::<Spots>().on_load(LoadStep::Resources, |world| {
            let map = world.resource::<Terrain>().0.clone();
            require(
                world.resource_mut::<Spots>().restore(map.grid()),
                "a spot is off the map or given twice",
            )
        });
    }
}
