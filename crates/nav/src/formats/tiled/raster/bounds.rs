//! Where the blocks of tiles lie, and so how large the map is. No tile is decoded here.

use super::data::Block;
use crate::formats::input::{ReadCause, Result, TiledFault, text};
use crate::formats::tiled::model::{Content, Layer, Projection};
use crate::formats::tiled::plane::{Window, snap};
use crate::formats::tiled::syntax::Element;
use crate::grid::Grid;

/// The tiles that become cells.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub origin: (i32, i32),
    pub size: (u16, u16),
    pub is_infinite: bool,
}

/// The blocks of a tile layer, and by how many cells they have been moved.
type Blocks<'a> = (Vec<Block<'a>>, (i32, i32));

pub(crate) fn measure(map: &Element, layers: &[Layer], projection: Projection) -> Result<Bounds> {
    let is_infinite = matches!(map.get("infinite"), Some("1" | "true"));
    let finite_size = if is_infinite { None } else { Some(size(map)?) };
    let mut all = Vec::new();
    for layer in layers.iter().filter(|layer| matches!(layer.content, Content::Tiles)) {
        all.extend(blocks(layer, finite_size, projection)?.0);
    }
    match finite_size {
        Some(size) => Ok(Bounds { origin: (0, 0), size, is_infinite }),
        None => enclose(map, &all),
    }
}

impl Bounds {
    pub fn window(self) -> Window {
        [0..self.size.0.into(), 0..self.size.1.into()]
    }
}

/// They lie within the map, whose `finite_size` is `None` if it is infinite.
pub(crate) fn blocks<'a>(
    layer: &Layer<'a>,
    finite_size: Option<(u16, u16)>,
    projection: Projection,
) -> Result<Blocks<'a>> {
    let element = layer.element;
    let data = element.named("data").next();
    let data = data.ok_or_else(|| element.malformed("the layer has no data"))?;
    if let Some(map) = finite_size {
        let size = size(element)?;
        if size != map {
            return Err(element.fault(TiledFault::LayerSize { layer: size, map }));
        }
        return Ok((vec![Block { data, tiles: data, corner: (0, 0), size }], (0, 0)));
    }
    // An infinite map grows to hold what an offset moves.
    let offset = projection.screen_to_cells().apply(layer.offset);
    let [x, y] = offset.map(|cells| snap(cells + 0.5).floor() as i32);
    let block = |tiles, (left, top): (i64, i64), size| Block {
        data,
        tiles,
        corner: (left + i64::from(x), top + i64::from(y)),
        size,
    };
    if data.named("chunk").count() == 0 && !data.text.trim().is_empty() {
        return Ok((vec![block(data, (0, 0), size(element)?)], (x, y)));
    }
    let chunk = |chunk: &'a Element| {
        let coordinate = |name| chunk.number::<i32>(name, "a whole number").map(i64::from);
        Ok(block(chunk, (coordinate("x")?, coordinate("y")?), size(chunk)?))
    };
    Ok((data.named("chunk").map(chunk).collect::<Result<_>>()?, (x, y)))
}

fn size(element: &Element) -> Result<(u16, u16)> {
    let side = |name| {
        element.number(name, "a whole number from 1 to 16384").map(|it| (it, element.line_of(name)))
    };
    text::checked_size(&element.file, side("width")?, side("height")?)
}

/// The smallest rectangle around `blocks`. An error names the block that makes it too large.
fn enclose(map: &Element, blocks: &[Block]) -> Result<Bounds> {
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
        bounds = Some(Bounds { origin: (x, y), size, is_infinite: true });
    }
    bounds.ok_or_else(|| map.fault(TiledFault::NoChunks))
}
