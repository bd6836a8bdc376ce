//! A grid, and the spots that its author marked on it.

use std::fmt;

use crate::building::{Building, BuildingError};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::map::NavMap;

/// What a map file holds. It can also be built in memory:
///
/// ```
/// # use throng_nav::{Cell, Grid, Level, Marker, MarkerClass};
/// let mut level = Level::from(Grid::from_fn(8, 8, |cell| cell.x != 4)?);
/// level.markers.push(Marker::new(MarkerClass::Exit, "gate", Cell::new(0, 3)));
/// assert_eq!(level.markers[0].corners, (Cell::new(0, 3), Cell::new(0, 3)));
/// # Ok::<(), throng_nav::SizeError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// The walls and the terrain costs.
    pub grid: Grid,
    /// The water of a Moving AI map that has any, as a grid in which only water is open. It can be
    /// crossed, but not entered from land, so it is blocked in `grid`.
    pub water: Option<Grid>,
    /// In the order of the file: layers from the bottom up, and objects as each lists them.
    pub markers: Vec<Marker>,
    /// The doors, links and floors.
    pub building: Building,
    /// The Tiled coordinates of the tile at cell (0, 0). Only an infinite map moves it.
    pub origin: (i32, i32),
}

impl Level {
    /// The map of the grid and the building.
    ///
    /// # Errors
    /// Refuses a building that does not fit the grid, which no file gives.
    pub fn to_map(&self) -> Result<NavMap, BuildingError> {
        NavMap::with_building(self.grid.clone(), self.building.clone())
    }
}

impl From<NavMap> for Level {
    fn from(map: NavMap) -> Self {
        Self { building: map.building().clone(), ..map.grid().clone().into() }
    }
}

impl From<Grid> for Level {
    fn from(grid: Grid) -> Self {
        Self {
            grid,
            water: None,
            markers: Vec::new(),
            building: Building::default(),
            origin: (0, 0),
        }
    }
}

/// A seat, an exit or a place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Marker {
    /// What it marks.
    pub class: MarkerClass,
    /// It may be empty, and need not be unique.
    pub name: String,
    /// The open cell of the object that is nearest to its centre; of equals, the first in reading
    /// order. A shape too thin to hold the centre of any cell stands for all within `corners`.
    pub cell: Cell,
    /// The top left and bottom right cells whose centres lie in its bounding box, cut to the map.
    /// Along an axis with no such centre, both are the cell in the middle.
    pub corners: (Cell, Cell),
    /// How many agents it holds, if the map says.
    pub capacity: Option<u32>,
}

impl Marker {
    /// A marker of one cell, with no stated capacity.
    pub fn new(class: MarkerClass, name: impl Into<String>, cell: Cell) -> Self {
        Self { class, name: name.into(), cell, corners: (cell, cell), capacity: None }
    }
}

/// What a [`Marker`] marks. It displays as the class is written in Tiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MarkerClass {
    /// Somewhere to sit.
    Seat,
    /// A way off the map.
    Exit,
    /// Somewhere to go.
    Place,
}

impl fmt::Display for MarkerClass {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Seat => "seat",
            Self::Exit => "exit",
            Self::Place => "place",
        })
    }
}
