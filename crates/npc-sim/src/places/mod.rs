//! Finding, among things that lie on the map, the nearest that an agent can walk to.
//!
//! Things are indexed by region, so those out of reach cost a search nothing.

mod by_region;
mod on_foot;
mod piles;

pub(crate) use self::by_region::{ByRegion, RegionIndex, approaches};
pub(crate) use self::on_foot::{Find, Lead};
pub(crate) use self::piles::Piles;
