//! How cells and objects lie on the screen.
//!
//! The screen is measured in pixels from the first corner of tile (0, 0), which on an isometric
//! map is the top of its diamond.

use std::num::NonZeroU32;

use crate::formats::input::{ReadCause, Result, TiledFault, excerpt};
use crate::formats::tiled::plane::{Point, Transform};
use crate::formats::tiled::syntax::Element;

#[derive(Clone, Copy)]
pub(crate) struct Projection {
    pub is_isometric: bool,
    /// The width and height of a cell on the screen.
    pub cell: Point,
}

impl Projection {
    pub const ORTHOGONAL: Self = Self { is_isometric: false, cell: [1.0, 1.0] };

    pub fn of_map(map: &Element) -> Result<Self> {
        let orientation = map.required("orientation")?;
        let is_isometric = orientation.eq_ignore_ascii_case("isometric");
        if !is_isometric && !orientation.eq_ignore_ascii_case("orthogonal") {
            let fault = TiledFault::Orientation(excerpt(orientation));
            return Err(map.fault_in("orientation", ReadCause::Tiled(fault)));
        }
        let side = |name| map.number::<NonZeroU32>(name, "a whole number from 1");
        let cell = [side("tilewidth")?, side("tileheight")?].map(|side| side.get().into());
        Ok(Self { is_isometric, cell })
    }

    pub fn screen_to_cells(self) -> Transform {
        let [x, y] = self.cell.map(f64::recip);
        if self.is_isometric {
            Transform::linear([x, -x], [y, y])
        } else {
            Transform::scale([x, y])
        }
    }

    /// Isometric objects lie along the grid, with the height of a cell as its side on both axes.
    pub fn objects_to_screen(self) -> Transform {
        if !self.is_isometric {
            return Transform::IDENTITY;
        }
        let slope = self.cell[0] / self.cell[1] / 2.0;
        Transform::linear([slope, 0.5], [-slope, 0.5])
    }

    /// The bottom left of the box around cell (0, 0), from which its tile is drawn.
    pub fn tile_anchor(self) -> Point {
        [if self.is_isometric { -self.cell[0] / 2.0 } else { 0.0 }, self.cell[1]]
    }
}
