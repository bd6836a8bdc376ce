//! Sites: the places, exits, seats and objects that agents go to, and who holds or awaits each.

mod choice;
mod claims;
mod index;
mod markers;
mod queues;
mod reservations;
mod site;
mod table;

pub(crate) use self::choice::{Refusal, SiteSelector};
pub(crate) use self::claims::Claims;
pub(crate) use self::queues::{Errand, Holder, Queues, Ticket, TicketState};
pub(crate) use self::reservations::{Pause, Reservation, Reservations, Term};
pub(crate) use self::site::SiteCell;
pub use self::site::{Site, SiteChoice, SiteKind};
pub(crate) use self::table::Sites;
use crate::map::Terrain;
use crate::prelude::*;

pub(crate) struct SitesPlugin;

impl<G: Game> Plugin<G> for SitesPlugin {
    fn build(&self, registry: &mut Registry) {
        registry.resource::<Sites>().init_resource::<Claims>();
        registry.init_resource::<Queues>().init_resource::<Reservations>();
        registry.on_load(LoadStep::Resources, |world| {
            let (sites, terrain): (&Sites, &Terrain) = (world.resource(), world.resource());
            sites.iter().try_for_each(|(_, site)| terrain.check_contains(site.cell))?;
            require(sites.is_valid(), "its list of removed sites is wrong")
        });
    }
}
