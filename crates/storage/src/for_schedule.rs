//! What the schedule needs of the storage.

pub use crate::layout::storage::WorldId;
pub use crate::parallel::pace::WORTH_SHARING;
pub use crate::parts::claims::{Claim, Keys};
pub use crate::parts::events::position::ReadingSystem;
pub use crate::parts::resources::ResourceIndex;
pub use crate::parts::systems::claimant::{Claimant, Keeps, LocalType, Refusal, Systems};
pub use crate::parts::systems::key::{COMMANDS, CONDITION, Part, SlotKey, SystemKey};
pub use crate::parts::systems::slots::LocalSlot;
pub use crate::query::access::{Borrow, QueryAccess};
pub use crate::query::term::Versions;
pub use crate::world::borrows::{publish, resource_unchecked_mut};
pub use crate::world::definition::{
    Phase, Shrink, add_schedule, claim_component_names, state_epoch, timeline, world_id,
};
pub use crate::world::events::add_reader;
pub use crate::world::systems::discard_state_of;
pub use crate::world::tick::{reserve_versions, set_phase, stalled_readers};
