//! Change marks: when each row of a column was last written.
//!
//! Every column has a version for each chunk, which every write sets. Only the column of a watched
//! component also has [`RowMarks`]. A row's version is then the later of its own and that of the
//! last write to the whole chunk.
//!
//! A write to the whole chunk stores the chunk's version and no more, so a pass never asks whether
//! anyone watches. A write to single rows first moves that version into the row marks, and then
//! stores its own with the flag [`BY_ROW`].
//!
//! All who write to a chunk at one time have the same version, so they cannot race.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::ids::CHUNK_ROWS;
use super::mask::RowMask;

/// Set in a chunk's version if the row marks, where there are any, say which rows it stands for.
pub(crate) const BY_ROW: u64 = 1 << 63;

/// A search for changes passes over this many rows at a time, where none of them has one.
const BLOCK_ROWS: usize = 16;

/// The marks of one component in one chunk. Each method takes that chunk's version.
#[derive(Default)]
pub(crate) struct RowMarks {
    /// No row is older than this.
    whole: AtomicU64,
    /// Made when the first row gets a mark of its own.
    rows: OnceLock<Box<RowVersions>>,
}

struct RowVersions {
    /// No row of a block is newer than this.
    blocks: [AtomicU64; CHUNK_ROWS / BLOCK_ROWS],
    rows: [AtomicU64; CHUNK_ROWS],
}

impl RowMarks {
    /// Notes a write to some rows.
    #[cold]
    #[inline(never)]
    pub(crate) fn mark(&self, chunk: &AtomicU64, rows: Range<usize>, now: u64) {
        if rows.len() == CHUNK_ROWS {
            return chunk.store(now, Relaxed);
        }
        self.set(chunk, rows, now);
        chunk.store(now | BY_ROW, Relaxed);
    }

    /// [`mark`](Self::mark) for one row, which is how look-ups write.
    #[cold]
    #[inline(never)]
    pub(crate) fn mark_one(&self, chunk: &AtomicU64, row: u8, now: u64) {
        if self.take_whole(chunk) < now {
            self.own().set(row.into(), now);
        }
        chunk.store(now | BY_ROW, Relaxed);
    }

    /// Notes rows that were added at the end. It leaves the number of the chunk's version alone.
    pub(super) fn enter(&self, chunk: &AtomicU64, rows: Range<usize>, now: u64) {
        if rows.start == 0 {
            self.whole.store(now, Relaxed);
        }
        self.set(chunk, rows, now);
    }

    /// Gives a row the version that it had elsewhere, which may be older than the whole chunk's.
    pub(super) fn carry(&self, chunk: &AtomicU64, row: usize, version: u64) {
        if self.version_of(chunk, row) == version {
            return;
        }
        let (whole, own) = (self.take_whole(chunk), self.own());
        if whole > version {
            own.blocks.iter().chain(&own.rows).for_each(|it| raise(it, whole));
            self.whole.store(0, Relaxed);
        }
        own.rows[row].store(version, Relaxed);
        raise(&own.blocks[row / BLOCK_ROWS], version);
    }

    pub(super) fn version_of(&self, chunk: &AtomicU64, row: usize) -> u64 {
        self.whole(chunk).max(self.rows.get().map_or(0, |it| it.rows[row].load(Relaxed)))
    }

    /// The rows that are newer than `seen`, and any bits past the chunk's last row.
    pub(super) fn newer_than(&self, chunk: &AtomicU64, seen: u64) -> RowMask {
        if self.whole(chunk) > seen {
            return RowMask::ALL;
        }
        let Some(own) = self.rows.get() else { return RowMask::NONE };
        let newer = |versions: &[AtomicU64]| {
            let each = versions.iter().rev();
            each.fold(0, |bits, it| bits << 1 | u64::from(it.load(Relaxed) > seen))
        };
        let mut mask = RowMask::NONE;
        for first in super::mask::set_bits(newer(&own.blocks)).map(|block| block * BLOCK_ROWS) {
            mask.0[first / 64] |= newer(&own.rows[first..][..BLOCK_ROWS]) << (first % 64);
        }
        mask
    }

    /// Marks that give every row this version.
    pub(crate) fn all_at(version: u64) -> Self {
        Self { whole: version.into(), rows: OnceLock::new() }
    }

    /// Copies the marks of the first `len` rows. The others get theirs as they enter.
    ///
    /// `is_unchanged` says that the chunk has the same rows and the same version on both sides.
    /// They then agree on every row that is newer than the whole chunk.
    pub(crate) fn copy_from(&mut self, source: &Self, len: usize, is_unchanged: bool) {
        let whole = source.whole.load(Relaxed);
        if std::mem::replace(self.whole.get_mut(), whole) == whole && is_unchanged {
            return;
        }
        let Some(from) = source.rows.get() else { return drop(self.rows.take()) };
        let to = self.own();
        for (to, from) in [(&to.blocks[..], &from.blocks[..]), (&to.rows, &from.rows[..len])] {
            to.iter().zip(from).for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.rows.get().map_or(0, |_| size_of::<RowVersions>())
    }

    fn set(&self, chunk: &AtomicU64, rows: Range<usize>, now: u64) {
        if self.take_whole(chunk) < now {
            let own = self.own();
            rows.for_each(|row| own.set(row, now));
        }
    }

    /// The version of the last write to the whole chunk.
    fn whole(&self, chunk: &AtomicU64) -> u64 {
        let latest = chunk.load(Relaxed);
        self.whole.load(Relaxed).max(if latest & BY_ROW == 0 { latest } else { 0 })
    }

    /// Moves that version here, so that the chunk's may stand for single rows.
    fn take_whole(&self, chunk: &AtomicU64) -> u64 {
        let latest = chunk.load(Relaxed);
        if latest & BY_ROW == 0 {
            raise(&self.whole, latest);
            chunk.store(latest | BY_ROW, Relaxed);
        }
        self.whole.load(Relaxed)
    }

    #[inline(always)]
    fn own(&self) -> &RowVersions {
        self.rows.get_or_init(|| {
            let rows = [const { AtomicU64::new(0) }; CHUNK_ROWS];
            Box::new(RowVersions { blocks: Default::default(), rows })
        })
    }
}

impl RowVersions {
    #[inline(always)]
    fn set(&self, row: usize, now: u64) {
        self.rows[row].store(now, Relaxed);
        self.blocks[row / BLOCK_ROWS].store(now, Relaxed);
    }
}

fn raise(version: &AtomicU64, least: u64) {
    version.store(version.load(Relaxed).max(least), Relaxed);
}
