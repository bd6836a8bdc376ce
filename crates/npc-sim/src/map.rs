//! The map as a part of the state, and distances on it.

use std::cell::RefCell;

use serde::{Deserializer, Serializer};
use throng_nav::{Building, PathFinder};

use crate::prelude::*;

pub(crate) struct MapPlugin;

impl<G: Game> Plugin<G> for MapPlugin {
    fn build(&self, registry: &mut Registry) {
        registry.component::<Keyring>();
        registry.resource::<Terrain>().on_load(LoadStep::Resources, |world| {
            Ok(world.resource::<Terrain>().check_any_open()?)
        });
    }
}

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

/// Only an agent that has been given keys has one.
#[derive(Component, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
#[component(name = "npc.Keyring")]
pub(crate) struct Keyring {
    pub(crate) own: Keys,
    /// Those of an escort, for as long as it leads the agent.
    pub(crate) lent: Keys,
}

impl Keyring {
    #[inline]
    pub(crate) fn keys_of(keyring: Option<&Self>) -> Keys {
        keyring.map_or(Keys::NONE, |keyring| keyring.own | keyring.lent)
    }
}

/// The larger of the differences in x and in y.
pub(crate) fn chebyshev_distance(from: Cell, to: Cell) -> u16 {
    from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))
}

pub(crate) fn direction_to(from: Cell, to: Cell) -> Direction {
    Direction::towards(i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y))
}

/// Whether two cells are one, or a legal step apart.
pub(crate) fn are_adjacent(grid: &Grid, from: Cell, to: Cell) -> bool {
    from == to || chebyshev_distance(from, to) == 1 && grid.can_step(from, direction_to(from, to))
}

thread_local! {
    /// A game's callbacks get no scratch memory. No answer depends on what a finder did before.
    pub(crate) static FINDER: RefCell<PathFinder> = RefCell::default();
}

/// Whether the cheapest path between two cells that lie close together has at most so many steps.
pub(crate) fn is_within_steps(map: &NavMap, from: Cell, to: Cell, steps: u32) -> bool {
    /// A search may scan far along open rows before it turns the one corner that matters.
    const MAX_WORK: u32 = 1 << 14;
    FINDER.with_borrow_mut(|finder| match finder.find_within(map, from, to, MAX_WORK) {
        Ok(Some(path)) => path.legs().iter().map(|leg| u32::from(leg.steps)).sum::<u32>() <= steps,
        Ok(None) => true,
        Err(_) => false,
    })
}
