//! Maps saved by the Tiled editor.
//!
//! 1. `xml` or `json` turns each file into a tree of elements that know their lines.
//! 2. `outline` checks the parts that matter here, and writes them out for the `tiled` crate,
//!    which resolves layers, tilesets, templates, shapes and properties.
//! 3. `layers`, `ground` and `markers` make a level of the result.
//!
//! The crate never sees the user's text. It reads no JSON and reports no lines, it allocates
//! whatever a `tilecount` or a compressed layer asks for, it panics on a short layer, and it
//! follows a template that names itself until the stack ends. So `data` decodes the tiles.

mod attributes;
mod bounds;
mod data;
mod element;
mod footprint;
mod ground;
mod json;
mod layers;
mod markers;
mod outline;
mod properties;
mod xml;

use std::path::Path;

use self::element::Element;
use self::layers::Layers;
use super::files::Load;
use super::{Level, ReadError};

pub(super) fn parse(
    text: &str,
    file: &Path,
    collision_layer: Option<&str>,
    load: Load,
) -> Result<Level, ReadError> {
    let root = Element::parse(text, file, "map")?;
    let (map, outline) = outline::resolve(&root, load)?;
    let layers = Layers::new(&map, &outline);
    let mut level = ground::build(&root, &map, &outline, &layers, collision_layer)?;
    level.markers = markers::collect(&level, &outline, &layers, file)?;
    Ok(level)
}
