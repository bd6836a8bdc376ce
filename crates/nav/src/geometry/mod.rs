//! Cells, directions and shapes, with no map.

mod cell;
mod direction;
mod hashing;
mod leg;
mod rectangle;

pub use cell::Cell;
pub(crate) use direction::Directions;
pub use direction::{DIAGONAL_COST, Direction, STRAIGHT_COST};
pub(crate) use hashing::{bits, write};
pub use leg::Leg;
pub(crate) use leg::octile_legs;
pub(crate) use rectangle::Rectangle;
