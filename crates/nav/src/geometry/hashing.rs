//! Feeding a hasher the same bytes on every platform.

use std::hash::Hasher;

use super::cell::Cell;

pub(crate) fn bits(cell: &Cell) -> u64 {
    cell.to_bits().into()
}

/// Writes the words and then their number.
pub(crate) fn write(state: &mut impl Hasher, words: impl IntoIterator<Item = u64>) {
    let count = words.into_iter().fold(0u64, |count, word| {
        state.write(&word.to_le_bytes());
        count + 1
    });
    state.write(&count.to_le_bytes());
}
