//! Where the time goes, for the architecture reference. These figures have no peer.

mod layouts;
mod life;

use crate::Scale;

/// A table of times in nanoseconds.
#[derive(Debug)]
pub struct Times {
    /// The heading of each column, that of the names first.
    pub headings: Vec<String>,
    /// Each line's name and times.
    pub lines: Vec<(&'static str, Vec<f64>)>,
}

/// Times one loop over several layouts, and then each step in the life of an entity.
pub fn anatomy() -> [Times; 2] {
    [layouts::times(), life::times(Scale::Full)]
}
