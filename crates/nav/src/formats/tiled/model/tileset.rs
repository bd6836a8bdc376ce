//! Tilesets, and the way from a tile number to its tile. Images are never opened.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::part::Part;
use super::projection::Projection;
use super::properties::{Classes, Properties, marker_class};
use super::shape::Shape;
use crate::formats::input::Result;
use crate::formats::level::MarkerClass;
use crate::formats::tiled::plane::Point;
use crate::formats::tiled::syntax::{Element, whole};

/// The top four bits of a tile number say how it is flipped and turned.
pub(crate) const FLIP_BITS: u32 = 0xF000_0000;

#[derive(Default)]
pub(crate) struct Tileset {
    /// By id. Only those that the file lists take memory.
    listed: BTreeMap<u32, Rc<Tile>>,
    /// Stands for all the others.
    unlisted: Rc<Tile>,
}

#[derive(Default)]
pub(crate) struct Tile {
    pub properties: Properties,
    pub marker: Option<MarkerClass>,
    pub part: Option<Part>,
    /// Of its image in pixels, if the file says.
    pub size: Option<Point>,
    pub collision_shapes: Vec<Shape>,
    pub style: Style,
}

/// How a tileset has its tiles drawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    pub offset: Point,
    /// Where in a tile object its position is, as shares of its width and height.
    pub alignment: Option<Point>,
    /// Whether a tile layer scales them to its cells.
    pub fits_cell: bool,
    pub keeps_aspect: bool,
    /// The grid that collision shapes are drawn on, if it is an isometric one.
    pub isometric_grid: Option<Projection>,
}

impl Tileset {
    /// `read_shape` gives the shape of an object of a tile, if it is a collision shape.
    pub fn read(
        tileset: &Element,
        classes: &Classes,
        mut read_shape: impl FnMut(&Element) -> Result<Option<Shape>>,
    ) -> Result<Self> {
        let unlisted = Tile {
            properties: Properties::with_class(tileset, classes).only_walls(),
            size: size(tileset, ["tilewidth", "tileheight"]),
            style: Style::read(tileset)?,
            ..Tile::default()
        };
        let mut listed = BTreeMap::new();
        for tile in tileset.named("tile") {
            let id = tile.number("id", "a whole number")?;
            let objects = tile.named("objectgroup").flat_map(|group| group.named("object"));
            let shapes = objects.filter_map(|object| read_shape(object).transpose());
            let image_size = || size(tile.named("image").next()?, ["width", "height"]);
            let tile = Tile {
                collision_shapes: shapes.collect::<Result<_>>()?,
                properties: Properties::with_class(tile, classes).or(&unlisted.properties),
                marker: tile.class().and_then(marker_class),
                part: tile.class().and_then(Part::of_class),
                size: size(tile, ["width", "height"])
                    .or_else(image_size)
                    .or_else(|| size(tile, ["imagewidth", "imageheight"]))
                    .or(unlisted.size),
                style: unlisted.style,
            };
            listed.insert(id, Rc::new(tile));
        }
        Ok(Self { listed, unlisted: Rc::new(unlisted) })
    }
}

impl Tile {
    /// Whether it blocks on a layer that says `by_layer`.
    pub fn collides(&self, by_layer: Option<bool>) -> Result<bool> {
        self.properties.blocks_on(by_layer, !self.collision_shapes.is_empty())
    }
}

impl Style {
    fn read(tileset: &Element) -> Result<Self> {
        let offset = tileset.named("tileoffset").next().map(|it| it.point(["x", "y"], [0.0, 0.0]));
        let grid = tileset.named("grid").find(|it| it.get("orientation") == Some("isometric"));
        let grid_cell = grid.and_then(|grid| size(grid, ["width", "height"]));
        Ok(Self {
            offset: offset.transpose()?.unwrap_or_default(),
            alignment: alignment(tileset)?,
            fits_cell: tileset.get("tilerendersize") == Some("grid"),
            keeps_aspect: tileset.get("fillmode") == Some("preserve-aspect-fit"),
            isometric_grid: grid_cell.map(|cell| Projection { is_isometric: true, cell }),
        })
    }
}

fn alignment(tileset: &Element) -> Result<Option<Point>> {
    let name = "objectalignment";
    Ok(Some(match tileset.get(name).map_or("unspecified", str::trim) {
        "unspecified" => return Ok(None),
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottomleft" => [0.0, 1.0],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        other => return Err(tileset.bad_value(name, other, "an alignment such as `bottomleft`")),
    }))
}

/// Tiled writes 0 or -1 for the size of an image that it could not load.
fn size(element: &Element, names: [&str; 2]) -> Option<Point> {
    let side = |name| whole(element.get(name)?).parse::<u32>().ok().filter(|&side| side > 0);
    Some([side(names[0])?.into(), side(names[1])?.into()])
}

/// The tilesets of a map or of a template.
pub(crate) struct Tilesets {
    /// With the first tile number of each, in rising order. One begins at 0.
    by_first: Vec<(u32, Rc<Tileset>)>,
}

impl Tilesets {
    pub fn new(mut by_first: Vec<(u32, Rc<Tileset>)>) -> Self {
        by_first.insert(0, (0, Rc::default()));
        by_first.sort_by_key(|&(first, _)| first);
        Self { by_first }
    }

    /// The tile that `gid` names.
    pub fn find(&self, gid: u32) -> &Rc<Tile> {
        let number = gid & !FLIP_BITS;
        let index = self.by_first.partition_point(|&(first, _)| first <= number) - 1;
        let (first, tileset) = &self.by_first[index];
        tileset.listed.get(&(number - first)).unwrap_or(&tileset.unlisted)
    }

    /// Whether any tile would block if it were placed.
    pub fn have_walls(&self) -> bool {
        let mut tiles = self.by_first.iter().flat_map(|(_, tileset)| tileset.listed.values());
        tiles.any(|tile| tile.collides(None).unwrap_or(false))
    }
}
