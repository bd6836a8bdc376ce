//! The map, as a part of the world's state.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng::prelude::*;
use throng_nav::{Cell, Grid, NavMap};

use crate::Error;

/// Snapshots share the map until it is edited. A save holds its grid, which decides the rest.
#[derive(Resource, Clone, Debug, Hash)]
#[resource(name = "npc.Terrain")]
pub(crate) struct Terrain(pub(crate) Arc<NavMap>);

impl Terrain {
    pub(crate) fn check_contains(&self, cell: Cell) -> Result<(), Error> {
        self.0.grid().contains(cell).then_some(()).ok_or(Error::OutsideMap(cell))
    }

    pub(crate) fn check_open(&self, cell: Cell) -> Result<(), Error> {
        if self.0.grid().is_open(cell) {
            return Ok(());
        }
        self.check_contains(cell).and(Err(Error::Blocked(cell)))
    }
}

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
