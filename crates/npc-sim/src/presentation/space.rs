//! Where the grid lies in the game's world.

use glam::{Quat, Vec2, Vec3};
use serde::Deserializer;

use crate::prelude::*;

/// Converts between cells and world positions. Columns count along +X, and rows along the other
/// level axis.
///
/// ```
/// use npc_sim::nav::Cell;
/// use npc_sim::{Space, UpAxis};
///
/// let space = Space::new(2.0, [10.0, 1.0, 0.0], UpAxis::Y)?;
/// assert_eq!(space.position_of(Cell::new(0, 3)), [11.0, 1.0, 7.0]);
/// assert_eq!(space.cell_at([11.9, 50.0, 6.0]), Some(Cell::new(0, 3)));
/// assert_eq!(space.cell_at([9.9, 1.0, 6.0]), None);
/// # Ok::<(), npc_sim::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Space {
    cell_size: f32,
    origin: [f32; 3],
    up: UpAxis,
    #[serde(skip_serializing_if = "Option::is_none")]
    floor_height: Option<f32>,
}

/// The axis that points away from the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UpAxis {
    /// Rows count along +Z.
    Y,
    /// Rows count along +Y. This also suits a 2D game.
    Z,
}

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Space")]
pub(crate) struct WorldSpace(pub(crate) Unhashed<Space>);

impl Space {
    /// `origin` is the world position of the outer corner of cell (0, 0).
    ///
    /// # Errors
    /// Refuses a size that is not positive, and any number that is not finite.
    pub fn new(cell_size: f32, origin: [f32; 3], up: UpAxis) -> Result<Self, Error> {
        check_range("cell size", cell_size, 1e-6, 1e9)?;
        origin.into_iter().try_for_each(|it| check_range("origin", it, -1e30, 1e30))?;
        Ok(Self { cell_size, origin, up, floor_height: None })
    }

    /// Draws each [floor](crate::Floor) of the map `height` above the one before, with their top left
    /// corners in line. Otherwise they lie side by side, as on the grid.
    ///
    /// A space knows no map, so convert with [`Simulation::position_of`](crate::Simulation::position_of)
    /// and [`Simulation::cell_at`](crate::Simulation::cell_at) from then on.
    ///
    /// # Errors
    /// Refuses a height that is not positive and finite.
    pub fn with_floor_height(self, height: f32) -> Result<Self, Error> {
        check_range("height of a floor", height, 1e-6, 1e9)?;
        Ok(Self { floor_height: Some(height), ..self })
    }

    /// From one floor to the next, if they are drawn above each other.
    pub fn floor_height(&self) -> Option<f32> {
        self.floor_height
    }

    /// The length of a cell's side.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The world position of the outer corner of cell (0, 0).
    pub fn origin(&self) -> [f32; 3] {
        self.origin
    }

    /// The axis that points away from the ground.
    pub fn up(&self) -> UpAxis {
        self.up
    }

    /// The world position of the centre of `cell`.
    pub fn position_of(&self, cell: Cell) -> [f32; 3] {
        self.to_world(centre_of(cell)).into()
    }

    /// The cell above or below `position`, which may be outside the map. `None` if no cell has such
    /// coordinates.
    pub fn cell_at(&self, position: [f32; 3]) -> Option<Cell> {
        let cells = (Vec3::from(position) - Vec3::from(self.origin)) / self.cell_size;
        let row = if self.up == UpAxis::Y { cells.z } else { cells.y };
        let whole = |coordinate| (0.0..65_536.0).contains(&coordinate).then_some(coordinate as u16);
        Some(Cell::new(whole(cells.x)?, whole(row)?))
    }

    pub(crate) fn to_world(self, cells: Vec2) -> Vec3 {
        let level = match self.up {
            UpAxis::Y => Vec3::new(cells.x, 0.0, cells.y),
            UpAxis::Z => cells.extend(0.0),
        };
        Vec3::from(self.origin) + level * self.cell_size
    }

    pub(super) fn up_vector(self) -> Vec3 {
        if self.up == UpAxis::Y { Vec3::Y } else { Vec3::Z }
    }

    /// The rotation that turns +X by `angle` towards the axis of the rows.
    pub(crate) fn rotation(self, angle: f32) -> Quat {
        match self.up {
            UpAxis::Y => Quat::from_rotation_y(-angle),
            UpAxis::Z => Quat::from_rotation_z(angle),
        }
    }
}

impl Default for Space {
    /// Cells of size 1 from the world's origin, with Y up.
    fn default() -> Self {
        Self { cell_size: 1.0, origin: [0.0; 3], up: UpAxis::Y, floor_height: None }
    }
}

impl<'de> Deserialize<'de> for Space {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename = "Space")]
        struct Unchecked {
            cell_size: f32,
            origin: [f32; 3],
            up: UpAxis,
            #[serde(default)]
            floor_height: Option<f32>,
        }

        let Unchecked { cell_size, origin, up, floor_height } =
            Unchecked::deserialize(deserializer)?;
        Self::new(cell_size, origin, up)
            .and_then(|space| floor_height.map_or(Ok(space), |it| space.with_floor_height(it)))
            .map_err(serde::de::Error::custom)
    }
}

/// In cells.
#[inline]
pub(crate) fn centre_of(cell: Cell) -> Vec2 {
    Vec2::new(cell.x.into(), cell.y.into()) + 0.5
}
