//! Feeding a hasher the same bytes on every platform.

use std::hash::Hasher;

use crate::Cell;

pub(crate) fn bits(cell: &Cell) -> u64 {
    u64::from(cell.y) << 16 | u64::from(cell.x)
}

/// Writes the words and then their number.
pub(crate) fn write(state: &mut impl Hasher, words: impl IntoIterator<Item = u64>) {
    let count = words.into_iter().fold(0u64, |count, word| {
        state.write(&word.to_le_bytes());
        count + 1
    });
    state.write(&count.to_le_bytes());
}
