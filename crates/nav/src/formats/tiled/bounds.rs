//! Where the blocks of tiles lie, and so how large the map is. No tile is decoded here.

use super::data::Block;
use super::element::Element;
use super::layers::{Layer, Layers};
use crate::formats::{ReadCause, ReadError, TiledFault};
use crate::{Cell, Grid};

/// The tiles that become cells.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub origin: (i32, i32),
    pub size: (u16, u16),
}

impl Bounds {
    pub fn cell(self, (x, y): (i64, i64)) -> Option<Cell> {
        let x = u16::try_from(x - i64::from(self.origin.0)).ok()?;
        let y = u16::try_from(y - i64::from(self.origin.1)).ok()?;
        (x < self.size.0 && y < self.size.1).then_some(Cell::new(x, y))
    }
}

/// The bounds, and the blocks of each tile layer.
pub(super) fn lay_out<'a>(
    map: &Element,
    layers: &Layers<'a>,
) -> Result<(Bounds, Vec<Vec<Block<'a>>>), ReadError> {
    let is_infinite = matches!(map.get("infinite"), Some("1" | "true"));
    let finite_size = if is_infinite { None } else { Some(size(map)?) };
    let blocks = layers.of_tiles().map(|layer| blocks(layer, finite_size));
    let blocks = blocks.collect::<Result<Vec<_>, _>>()?;
    let bounds = match finite_size {
        Some(size) => Bounds { origin: (0, 0), size },
        None => enclose(map, blocks.iter().flatten())?,
    };
    Ok((bounds, blocks))
}

fn blocks<'a>(
    layer: &Layer<'a>,
    finite_size: Option<(u16, u16)>,
) -> Result<Vec<Block<'a>>, ReadError> {
    let (element, map) = (layer.element, layer.resolved.map());
    // Each tile goes to the cell that holds its centre.
    let shift = |pixels: f64, tile: u32| i64::from((pixels / f64::from(tile) + 0.5).floor() as i32);
    let shift = (shift(layer.offset.0, map.tile_width), shift(layer.offset.1, map.tile_height));
    let data = element.named("data").next();
    let data = data.ok_or_else(|| element.malformed("the layer has no data"))?;
    if finite_size.is_some() || data.named("chunk").count() == 0 && !data.text.trim().is_empty() {
        let size = size(element)?;
        return match finite_size {
            Some(map) if map != size => {
                Err(element.fault(TiledFault::LayerSize { layer: size, map }))
            }
            _ => Ok(vec![Block { data, tiles: data, corner: shift, size }]),
        };
    }
    let block = |chunk: &'a Element| {
        let coordinate = |name| chunk.number::<i32>(name, "a whole number").map(i64::from);
        let corner = (coordinate("x")? + shift.0, coordinate("y")? + shift.1);
        Ok(Block { data, tiles: chunk, corner, size: size(chunk)? })
    };
    data.named("chunk").map(block).collect()
}

fn size(element: &Element) -> Result<(u16, u16), ReadError> {
    let side = |name| element.number(name, "a whole number from 1 to 16384");
    let (width, height) = (side("width")?, side("height")?);
    Grid::checked_size(width, height).map_err(|error| {
        let culprit = if Grid::checked_size(width, 1).is_ok() { "height" } else { "width" };
        element.fault_in(culprit, ReadCause::Size(error))
    })
}

/// The smallest rectangle around `blocks`. An error names the block that makes it too large.
fn enclose<'a>(
    map: &Element,
    blocks: impl Iterator<Item = &'a Block<'a>>,
) -> Result<Bounds, ReadError> {
    let (mut low, mut high) = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN));
    let mut bounds = None;
    for &Block { tiles, corner: (x, y), size: (width, height), .. } in blocks {
        low = (low.0.min(x), low.1.min(y));
        high = (high.0.max(x + i64::from(width)), high.1.max(y + i64::from(height)));
        let side = |length| u32::try_from(length).unwrap_or(u32::MAX);
        let size = Grid::checked_size(side(high.0 - low.0), side(high.1 - low.1))
            .map_err(|error| ReadCause::Size(error).at(&tiles.file, tiles.line))?;
        let (Ok(x), Ok(y)) = (low.0.try_into(), low.1.try_into()) else {
            return Err(tiles.malformed("the layer's offset is out of range"));
        };
        bounds = Some(Bounds { origin: (x, y), size });
    }
    bounds.ok_or_else(|| map.fault(TiledFault::NoChunks))
}
