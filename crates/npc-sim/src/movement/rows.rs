//! Picking out the few rows of a chunk that need more work, with no branch to mispredict.

use throng::MAX_CHUNK_ROWS;

const _: () = assert!(MAX_CHUNK_ROWS <= 1 << u8::BITS, "a row number must fit in a byte");

/// Row numbers in ascending order.
pub(crate) struct Rows {
    rows: [u8; MAX_CHUNK_ROWS],
    len: usize,
}

impl Rows {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { rows: [0; MAX_CHUNK_ROWS], len: 0 }
    }

    #[inline(always)]
    pub(crate) fn push_if(&mut self, is_wanted: bool, row: usize) {
        debug_assert!(row < MAX_CHUNK_ROWS && self.len <= row);
        self.rows[self.len % MAX_CHUNK_ROWS] = row as u8;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    pub(crate) fn retain(&mut self, mut is_wanted: impl FnMut(usize) -> bool) {
        for nth in 0..std::mem::take(&mut self.len) {
            let row = self.rows[nth % MAX_CHUNK_ROWS].into();
            self.push_if(is_wanted(row), row);
        }
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.rows[..self.len].iter().map(|&row| row.into())
    }
}
