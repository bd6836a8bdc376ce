//! Parallel lines of bits: the rows of a grid, or its columns.
//!
//! Invariant: every bit outside the lines is zero. There is a blank line before the first
//! and after the last, and at least 64 zero bits at both ends of each, so a scan meets the
//! edge of the map as it meets any wall.

/// How many cells beyond its first a window holds, whatever its alignment.
pub(crate) const WINDOW_REACH: usize = 56;

/// Bits are kept in bytes so that a window at any position is one unaligned load.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct BitLines {
    bytes: Vec<u8>,
    line_count: usize,
    pub words_per_line: usize,
}

impl BitLines {
    /// `line_count` lines of `length` zero bits.
    pub fn new(line_count: usize, length: usize) -> Self {
        let words_per_line = length.div_ceil(64);
        let words = (line_count + 2) * (words_per_line + 1) + 2;
        Self { bytes: vec![0; words * 8], line_count, words_per_line }
    }

    /// The difference in position between neighbouring lines: a whole number of words.
    #[inline]
    pub fn stride(&self) -> usize {
        (self.words_per_line + 1) * 64
    }

    /// The position of bit `offset` of `line`.
    #[inline]
    pub fn position(&self, line: usize, offset: usize) -> usize {
        (line + 1) * self.stride() + 64 + offset
    }

    #[inline]
    pub fn bit(&self, position: usize) -> bool {
        self.bytes[position / 8] >> (position % 8) & 1 == 1
    }

    pub fn flip(&mut self, position: usize) {
        self.bytes[position / 8] ^= 1 << (position % 8);
    }

    /// The bits from `position` upwards, with that of `position` lowest.
    #[inline]
    pub fn window_from(&self, position: usize) -> u64 {
        self.load(position / 8) >> (position % 8)
    }

    #[inline(always)]
    pub fn reader(&self) -> LineReader<'_> {
        LineReader { bytes: &self.bytes, stride: self.stride() / 8 }
    }

    /// Bits `64 * index..64 * (index + 1)` of `line`.
    #[inline]
    pub fn word(&self, line: usize, index: usize) -> u64 {
        self.load(self.position(line, index * 64) / 8)
    }

    /// Replaces a word. Bits past the end of the line must be zero.
    pub fn set_word(&mut self, line: usize, index: usize, word: u64) {
        let first = self.position(line, index * 64) / 8;
        self.bytes[first..first + 8].copy_from_slice(&word.to_le_bytes());
    }

    /// The words of `line`, in order.
    #[inline]
    pub fn words(&self, line: usize) -> impl Iterator<Item = u64> {
        (0..self.words_per_line).map(move |index| self.word(line, index))
    }

    /// Whether the `count` bits from `position` upwards are all set.
    #[inline]
    pub fn all_set(&self, mut position: usize, mut count: usize) -> bool {
        loop {
            let run = self.window_from(position).trailing_ones() as usize;
            if run >= count || run < WINDOW_REACH {
                return run >= count;
            }
            position += WINDOW_REACH;
            count -= WINDOW_REACH;
        }
    }

    /// Swaps lines and offsets, given the `length` of the present lines.
    pub fn transposed(&self, length: usize) -> Self {
        let mut result = Self::new(length, self.line_count);
        for first_line in (0..self.line_count).step_by(64) {
            for index in 0..self.words_per_line {
                let mut block = [0; 64];
                for (word, line) in block.iter_mut().zip(first_line..self.line_count) {
                    *word = self.word(line, index);
                }
                transpose_block(&mut block);
                for (word, line) in block.into_iter().zip(index * 64..length) {
                    result.set_word(line, first_line / 64, word);
                }
            }
        }
        result
    }

    #[inline]
    fn load(&self, first: usize) -> u64 {
        u64::from_le_bytes(self.bytes[first..first + 8].try_into().expect("it is eight bytes"))
    }
}

/// What a scan needs of [`BitLines`], in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct LineReader<'a> {
    bytes: &'a [u8],
    /// In bytes.
    stride: usize,
}

impl LineReader<'_> {
    /// As [`BitLines::stride`].
    #[inline(always)]
    pub fn stride(self) -> usize {
        self.stride * 8
    }

    /// The eight bytes from `first` on.
    #[inline(always)]
    pub fn load(self, first: usize) -> u64 {
        assert!(first < self.bytes.len().saturating_sub(7), "lines have a margin");
        u64::from_le_bytes(self.bytes[first..first + 8].try_into().expect("it is eight bytes"))
    }

    /// The same in its own line and in the lines before and after.
    #[inline(always)]
    pub fn load_with_sides(self, first: usize) -> [u64; 3] {
        [self.load(first), self.load(first - self.stride), self.load(first + self.stride)]
    }
}

/// Swaps the two off-diagonal quarters of the block, then those of each quarter, and so on.
fn transpose_block(block: &mut [u64; 64]) {
    for side in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << side) + 1);
        for upper in (0..64).filter(|line| line & side == 0) {
            let difference = (block[upper] >> side ^ block[upper + side]) & low_halves;
            block[upper] ^= difference << side;
            block[upper + side] ^= difference;
        }
    }
}

/// Each run of consecutive ones in `word` as a mask, lowest first.
pub(crate) fn runs(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        // Adding the lowest set bit carries through its run and clears it.
        let run = word & !word.wrapping_add(word & word.wrapping_neg());
        word ^= run;
        (run != 0).then_some(run)
    })
}

/// The index of the set bit that has `rank` set bits below it, counting through `words`.
#[inline]
pub(crate) fn select(words: impl Iterator<Item = u64>, mut rank: u32) -> Option<usize> {
    for (index, mut word) in words.enumerate() {
        if rank < word.count_ones() {
            for _ in 0..rank {
                word &= word - 1;
            }
            return Some(index * 64 + word.trailing_zeros() as usize);
        }
        rank -= word.count_ones();
    }
    None
}
