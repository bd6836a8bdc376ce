//! Maps saved by the Tiled editor. From the bottom up: `plane`, `syntax`, `model`, `raster` and
//! `reader`.
//!
//! Only arithmetic that IEEE 754 defines exactly is used, and sines come from `libm`, so a map
//! gives the same cells on every platform.

mod model;
mod plane;
mod raster;
mod reader;
mod syntax;

pub(crate) use reader::parse;
