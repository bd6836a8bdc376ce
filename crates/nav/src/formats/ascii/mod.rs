//! Maps with a letter for each cell.

pub(crate) mod moving_ai;
pub(crate) mod plain;
mod rows;
