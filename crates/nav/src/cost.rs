//! Integer path costs, which compare exactly on every platform.

/// The cost of a step along a row or a column.
pub const STRAIGHT_COST: u32 = 2378;

/// The cost of a diagonal step. Its ratio to [`STRAIGHT_COST`] is within 10⁻⁷ of √2.
pub const DIAGONAL_COST: u32 = 3363;
