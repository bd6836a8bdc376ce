//! What matters here in a Tiled file: properties, shapes, tiles, objects and layers.

mod assets;
pub(crate) mod layers;
mod names;
mod object;
mod part;
pub(crate) mod project;
mod projection;
mod properties;
mod shape;
mod tileset;

pub(crate) use assets::Assets;
pub(crate) use layers::{Content, Layer};
pub(crate) use object::Object;
pub(crate) use part::Part;
pub(crate) use projection::Projection;
pub(crate) use tileset::{FLIP_BITS, Tile, Tilesets};
