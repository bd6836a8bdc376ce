//! Finding, among things that lie on the map, the nearest that an agent can walk to.
//!
//! Things are indexed by region, so those out of reach cost a search nothing.

mod by_region;
mod on_foot;
mod piles;
mod shortlist;

pub(crate) use self::by_region::{ByRegion, RegionIndex, approaches};
pub(crate) use self::piles::Piles;
pub(crate) use self::shortlist::{Find, Lead};
