//! A grid in serde's terms: its size, a bit for each cell, and the costs if any.

use std::num::NonZeroU8;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cells::Grid;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid")]
struct SerializedGrid {
    width: u32,
    height: u32,
    /// Row by row, each padded to whole bytes. The lowest bit comes first, and 1 is open.
    #[serde(with = "serde_bytes")]
    cells: Vec<u8>,
    /// In reading order, or empty if all are 1.
    #[serde(with = "serde_bytes")]
    costs: Vec<u8>,
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row_bytes = usize::from(self.width()).div_ceil(8);
        let row = |y: u16| self.rows.words(y.into()).flat_map(u64::to_le_bytes).take(row_bytes);
        let cells = (0..self.height()).flat_map(row).collect();
        let costs = self.terrain.extra_costs().iter().map(|extra_cost| extra_cost + 1).collect();
        SerializedGrid { width: self.width().into(), height: self.height().into(), cells, costs }
            .serialize(serializer)
    }
}

/// Refuses a size that is out of range or that the cells do not fill, before building anything.
impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SerializedGrid { width, height, cells, costs } =
            SerializedGrid::deserialize(deserializer)?;
        let (columns, rows) = Self::checked_size(width, height).map_err(D::Error::custom)?;
        let row_bytes = usize::from(columns).div_ceil(8);
        if cells.len() != row_bytes * usize::from(rows) {
            return Err(D::Error::invalid_length(cells.len(), &"a bit for each cell of the grid"));
        }
        if !costs.is_empty() && costs.len() != usize::from(columns) * usize::from(rows) {
            return Err(D::Error::invalid_length(costs.len(), &"a cost for each cell, or none"));
        }
        let mut grid = Self::from_fn(width, height, |cell| {
            let byte = cells[usize::from(cell.y) * row_bytes + usize::from(cell.x / 8)];
            byte >> (cell.x % 8) & 1 == 1
        })
        .map_err(D::Error::custom)?;
        for (index, &cost) in costs.iter().enumerate() {
            let cost = NonZeroU8::new(cost).ok_or_else(|| D::Error::custom("a cell costs 0"))?;
            grid.terrain.set_cost(index, cost, costs.len());
        }
        Ok(grid)
    }
}
