//! What can be wrong with a file of the Tiled editor.

use crate::building::BuildingError;
use crate::formats::level::MarkerClass;

/// The [`ReadCause`](crate::ReadCause) of a fault that only a Tiled file can have.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TiledFault {
    /// This build cannot read Tiled files.
    #[error("it is a Tiled map; to read it, enable the feature `tiled` of `throng-nav`")]
    FeatureOff,
    /// The XML or the JSON is broken, or is not laid out as Tiled does it.
    #[error("malformed Tiled file: {0}")]
    Malformed(String),
    /// The map is staggered, hexagonal or oblique.
    #[error("the orientation is `{0}`, but only `orthogonal` and `isometric` are supported")]
    Orientation(String),
    /// A layer or a chunk holds fewer tiles than its size calls for.
    #[error("the data holds {found} tiles, but its size of {} by {} needs {}",
        size.0, size.1, u32::from(size.0) * u32::from(size.1))]
    TooFewTiles {
        /// The stated width and height.
        size: (u16, u16),
        /// The number of tiles.
        found: usize,
    },
    /// A layer or a chunk holds more tiles than this width and height call for.
    #[error("the data holds more tiles than its size of {0} by {1} allows")]
    TooManyTiles(u16, u16),
    /// A tile layer of a finite map has a size of its own.
    #[error("the layer is {} by {} tiles, but the map is {} by {}", layer.0, layer.1, map.0, map.1)]
    LayerSize {
        /// The layer's width and height.
        layer: (u16, u16),
        /// The map's.
        map: (u16, u16),
    },
    /// Base64 or compressed data is damaged.
    #[error("cannot decode the layer data: {0}")]
    Undecodable(String),
    /// An infinite map has no chunk to give it a size.
    #[error("the map is infinite and has no tiles, so it has no size")]
    NoChunks,
    /// Nothing says where the walls are.
    #[error(
        "found no walls: no layer of tiles or objects is named `collision` or has a true `collides` \
         property, and {}; {}; pick one with --collision-layer NAME {IN_CODE}, or give the name \
         `none` if the map has no walls",
        if *has_unused_tiles { "the tiles that collide are not on the map" }
        else { "no tile has that property or a collision shape" },
        list(layers)
    )]
    NoWalls {
        /// A description of each layer.
        layers: Vec<String>,
        /// Whether the tilesets have tiles that would block.
        has_unused_tiles: bool,
    },
    /// Layers that sound like walls block next to nothing.
    #[error(
        "found what looks like walls in `{}`, but nothing says that they block; {}; pick one with \
         --collision-layer NAME {IN_CODE} or several by repeating it, or give the name `none` to \
         use no layer",
        names.join("` and `"),
        list(layers)
    )]
    UnusedWalls {
        /// The names of those layers, or of their groups.
        names: Vec<String>,
        /// A description of each layer.
        layers: Vec<String>,
    },
    /// A chosen collision layer is missing, or is an image.
    #[error("no tile layer, object layer or group is named `{name}`; {}", list(layers))]
    NoSuchLayer {
        /// The chosen name.
        name: String,
        /// A description of each layer.
        layers: Vec<String>,
    },
    /// The object with this class and name lies wholly outside the map.
    #[error("the {} is outside the map", marker(*.0, .1))]
    MarkerOffMap(MarkerClass, String),
    /// The object with this class and name lies wholly on walls.
    #[error("the {} covers no open cell", marker(*.0, .1))]
    MarkerBlocked(MarkerClass, String),
    /// This floor lies wholly outside the map.
    #[error("the {0} is outside the map")]
    PartOffMap(String),
    /// This door or stop of a link lies wholly on walls, or outside the map.
    #[error("the {0} covers no open cell; leave a gap in the walls for it")]
    PartBlocked(String),
    /// This stop of a link leads to an id that no object has.
    #[error("the property `to` of the {0} refers to object {1}, which the map does not have")]
    NoSuchObject(String, u32),
    /// This link or floor cannot be built.
    #[error("the {0} is refused: {1}")]
    PartRefused(String, BuildingError),
}

const IN_CODE: &str = "(in code, `MapOptions::collision_layer`)";

fn list(layers: &[String]) -> String {
    match layers {
        [] => "the map has no layers".to_owned(),
        _ => format!("the layers are {}", layers.join(", ")),
    }
}

fn marker(class: MarkerClass, name: &str) -> String {
    if name.is_empty() { class.to_string() } else { format!("{class} `{name}`") }
}
