//! The map as a part of the state.

use serde::{Deserializer, Serializer};
use throng_nav::Building;

use crate::prelude::*;

/// Snapshots share the map until it is edited. A save holds its grid and its building, which decide
/// the rest.
#[derive(Resource, Clone, Debug, Hash)]
#[resource(name = "npc.Terrain")]
pub(crate) struct Terrain(pub(crate) Arc<NavMap>);

impl Terrain {
    pub(crate) fn check_any_open(&self) -> Result<(), Error> {
        (self.0.open_count() > 0).then_some(()).ok_or(Error::NoOpenCell)
    }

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
        let (grid, building) = (self.0.grid(), self.0.building());
        if building.is_empty() {
            return grid.serialize(serializer);
        }
        SavedTerrain { grid, building }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Terrain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedTerrain { grid, building } =
            SavedTerrain::<Grid, Building>::deserialize(deserializer)?;
        let map = NavMap::with_building(grid, building).map_err(serde::de::Error::custom)?;
        Ok(Self(Arc::new(map)))
    }
}

/// Generic, so that saving can borrow what loading must own.
#[derive(Serialize, Deserialize)]
struct SavedTerrain<G, B> {
    #[serde(flatten)]
    grid: G,
    #[serde(default)]
    building: B,
}
