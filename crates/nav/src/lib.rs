//! Grid maps, regions and optimal paths for crowds. This crate knows nothing of the ECS.
//!
//! Moves go in eight directions, and a diagonal step needs both cells beside it open.
//! Every answer depends on its arguments alone and is the same on every platform.
//!
//! ```
//! use throng_nav::{Cell, Grid, NavMap, PathFinder};
//!
//! // A wall down the middle, with a gap in the bottom row.
//! let map = NavMap::new(Grid::from_fn(5, 3, |cell| cell.x != 2 || cell.y == 2)?);
//! let mut finder = PathFinder::new(&map);
//!
//! let path = finder.find(&map, Cell::new(0, 0), Cell::new(4, 0))?;
//! assert_eq!(format!("{:.4}", path.length()), "6.8284");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

// From the bottom up: `geometry`; `grid`, `sight` and `spatial`; `building`; `map`; `formats`, `field` and `search`.
mod building;
mod field;
mod formats;
mod geometry;
mod grid;
mod map;
mod search;
mod sight;
mod spatial;

pub use building::{Building, BuildingError, Door, Floor, Hop, Hops, Keys, Link, LinkId, LinkKind};
pub use field::{FieldJob, FlowField, Guidance};
pub use formats::{
    DynamicCommand, DynamicScenario, Level, MapOptions, Marker, MarkerClass, ReadCause, ReadError,
    ScenarioRow, TiledFault, parse_dynamic_scenario, parse_grid, parse_map, parse_scenario,
    read_dynamic_scenario, read_map, read_scenario,
};
pub use geometry::{Cell, DIAGONAL_COST, Direction, Leg, STRAIGHT_COST};
pub use grid::{Grid, OffMap, SizeError};
pub use map::{Edit, NavMap, RegionId, Regions};
pub use search::{Atlas, NoPath, Path, PathFinder, PathSearch, Route, RouteSearch};
pub use sight::{Sight, field_of_view, line_of_sight};
pub use spatial::{Neighbour, Octree, Position, Quadtree, SpatialTree, Voxel};

/// Runs the Rust in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/navigation.md")]
struct Manual;

#[cfg(all(doctest, feature = "tiled"))]
#[doc = include_str!("../../../docs/maps.md")]
struct MapsManual;
