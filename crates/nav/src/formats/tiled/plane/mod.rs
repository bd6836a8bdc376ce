//! Points and polygons, and the cells that they cover.

mod outline;
mod transform;

pub(crate) use outline::{Outline, Span, Window, snap};
pub(crate) use transform::{Point, Transform};
