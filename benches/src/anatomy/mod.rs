//! Where the time goes, for the architecture reference. These figures have no peer.

mod layouts;
mod life;
mod times;

pub use self::times::Times;
use crate::Scale;

/// Times one loop over several layouts, and then each step in the life of an entity.
pub fn anatomy() -> [Times; 2] {
    [layouts::times(), life::times(Scale::Full)]
}
