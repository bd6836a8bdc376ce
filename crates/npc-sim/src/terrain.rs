//! The map, as a part of the world's state.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng::prelude::*;
use throng_nav::{Grid, NavMap};

/// The map never changes, so snapshots share it. A save holds its grid, which decides the rest.
#[derive(Resource, Clone, Debug, Hash)]
pub(crate) struct Terrain(pub(crate) Arc<NavMap>);

impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.grid().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Terrain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Grid::deserialize(deserializer).map(|grid| Self(Arc::new(NavMap::new(grid))))
    }
}
