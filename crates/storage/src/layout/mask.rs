//! A bit for each row of a chunk.

use std::array;
use std::ops::{BitAnd, BitOr, Not};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::ids::CHUNK_ROWS;

const WORDS: usize = CHUNK_ROWS / 64;

/// A set of the rows of one chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowMask(pub(crate) [u64; WORDS]);

impl RowMask {
    pub(crate) const NONE: Self = Self([0; WORDS]);
    pub(crate) const ALL: Self = Self([u64::MAX; WORDS]);

    #[inline(always)]
    pub(crate) fn all_if(condition: bool) -> Self {
        if condition { Self::ALL } else { Self::NONE }
    }

    /// Rows `0..len`.
    #[inline]
    pub(crate) fn first(len: usize) -> Self {
        if len >= CHUNK_ROWS {
            return Self::ALL;
        }
        Self(array::from_fn(|word| !u64::MAX.unbounded_shl(len.saturating_sub(word * 64) as u32)))
    }

    #[inline]
    pub(crate) fn contains(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn insert(&mut self, row: usize) {
        self.0[row / 64] |= 1 << (row % 64);
    }

    /// Takes the lowest row out of the mask.
    #[inline]
    pub(crate) fn pop_first(&mut self) -> Option<usize> {
        // Counting the empty words takes no branch, which scattered rows would make unpredictable.
        let filled =
            (0..WORDS).fold(0u32, |filled, word| filled | u32::from(self.0[word] != 0) << word);
        let word = filled.trailing_zeros() as usize;
        let bits = self.0.get_mut(word)?;
        let row = word * 64 + bits.trailing_zeros() as usize;
        *bits &= *bits - 1;
        Some(row)
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The first and the last row of each run of rows in the mask. A run ends early before a row
    /// in `breaks`.
    #[inline(always)]
    pub(crate) fn run_ends(self, breaks: Self) -> [Self; 2] {
        let continuing = self & self.shifted_up() & !breaks;
        let continued = Self(array::from_fn(|word| {
            continuing.0[word] >> 1 | continuing.0.get(word + 1).map_or(0, |next| next << 63)
        }));
        [self & !continuing, self & !continued]
    }

    /// The rows that follow one in the mask.
    #[inline(always)]
    fn shifted_up(self) -> Self {
        Self(array::from_fn(|word| {
            self.0[word] << 1 | if word == 0 { 0 } else { self.0[word - 1] >> 63 }
        }))
    }

    /// The rows whose bit differs from that of the row before.
    #[inline]
    pub(crate) fn edges(self) -> Self {
        let before = self.shifted_up();
        Self(array::from_fn(|word| self.0[word] ^ before.0[word]))
    }

    #[inline]
    pub(crate) fn rows(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| set_bits(self.0[word]).map(move |bit| word * 64 + bit))
    }
}

impl BitAnd for RowMask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for RowMask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for RowMask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(array::from_fn(|word| !self.0[word]))
    }
}

/// The enable bits of one component in one chunk. Bits past the chunk's last row mean nothing.
///
/// One thread at a time writes a chunk, so the atomics only serve as cells that are `Sync`.
#[derive(Default)]
pub(crate) struct EnableBits([AtomicU64; WORDS]);

impl EnableBits {
    #[inline]
    pub(crate) fn load(&self) -> RowMask {
        RowMask(array::from_fn(|word| self.0[word].load(Relaxed)))
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> bool {
        self.0[row / 64 % WORDS].load(Relaxed) >> (row % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn set(&self, row: usize, enabled: bool) {
        let word = &self.0[row / 64 % WORDS];
        let others = word.load(Relaxed) & !(1 << (row % 64));
        word.store(others | u64::from(enabled) << (row % 64), Relaxed);
    }

    #[inline]
    pub(crate) fn flip(&self, row: usize) {
        let word = &self.0[row / 64 % WORDS];
        word.store(word.load(Relaxed) ^ 1 << (row % 64), Relaxed);
    }

    pub(crate) fn set_rows(&self, rows: RowMask, enabled: bool) {
        let bits = if enabled { self.load() | rows } else { self.load() & !rows };
        for (word, bits) in self.0.iter().zip(bits.0) {
            word.store(bits, Relaxed);
        }
    }
}

/// The positions of the set bits of `word`, lowest first.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_cross_words_and_stop_at_gaps_and_breaks() {
        let mask = RowMask::first(130) & !RowMask::first(63) | !RowMask::first(255);
        let ends = |breaks| mask.run_ends(breaks).map(|ends| Vec::from_iter(ends.rows()));
        assert_eq!(ends(RowMask::NONE), [[63, 255], [129, 255]]);
        assert_eq!(ends(RowMask::first(64).edges()), [[63, 64, 255], [63, 129, 255]]);
    }
}
