//! Ranks: the order of chunks in queries, hashes and saves.
//!
//! Where a chunk lies in memory depends on the sizes of its components, and so on the word size,
//! and on what memory has been given back. Its rank depends on neither.
//!
//! Ranks come in sections of 64, and a section belongs to one table for as long as it has a chunk.
//! A new chunk takes the lowest free rank in its table's sections, or else opens the lowest free
//! section. Windows are handed out lowest first too, so the order of ranks mostly follows memory.

use crate::layout::ids::{MAX_PAGES, Rank, WINDOWS};

/// Which sections are in use.
#[derive(Default)]
pub(crate) struct Sections {
    /// A bit for each.
    used: Vec<u64>,
    /// No word before this one has a free section.
    first_gap: usize,
    count: usize,
}

/// The sections of one table that have both chunks and room, lowest last, each with a bit for
/// every rank that is taken. Its other sections are full.
#[derive(Default)]
pub(crate) struct OpenSections(Vec<(usize, u64)>);

impl Rank {
    fn section(self) -> usize {
        self.index() / WINDOWS
    }

    fn bit(self) -> u64 {
        1 << (self.index() % WINDOWS)
    }

    /// Whether `next` comes straight after this one, in the same section.
    #[inline(always)]
    pub(crate) fn is_followed_by(self, next: Self) -> bool {
        next.index() == self.index() + 1 && !next.index().is_multiple_of(WINDOWS)
    }
}

impl Sections {
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The rank that the table's next chunk gets.
    #[inline]
    pub(crate) fn next_rank(&mut self, open: &OpenSections) -> Rank {
        if let Some(&(section, taken)) = open.0.last() {
            return Rank::new(section * WINDOWS + taken.trailing_ones() as usize);
        }
        while self.used.get(self.first_gap) == Some(&u64::MAX) {
            self.first_gap += 1;
        }
        let bit = self.used.get(self.first_gap).map_or(0, |word| word.trailing_ones());
        Rank::new((self.first_gap * 64 + bit as usize) * WINDOWS)
    }

    /// Whether a chunk of the table may take this rank.
    pub(crate) fn is_free(&self, open: &OpenSections, rank: Rank) -> bool {
        let section = rank.section();
        match open.find(rank) {
            Ok(found) => open.0[found].1 & rank.bit() == 0,
            Err(_) => {
                let word = self.used.get(section / 64).copied().unwrap_or(0);
                section < MAX_PAGES && word >> (section % 64) & 1 == 0
            }
        }
    }

    #[inline]
    pub(crate) fn take(&mut self, open: &mut OpenSections, rank: Rank) {
        match open.find(rank) {
            Ok(found) if open.0[found].1 | rank.bit() == u64::MAX => _ = open.0.remove(found),
            Ok(found) => open.0[found].1 |= rank.bit(),
            Err(position) => {
                let section = rank.section();
                assert!(section < MAX_PAGES, "the world has run out of pages");
                open.0.insert(position, (section, rank.bit()));
                if self.used.len() <= section / 64 {
                    self.used.resize(section / 64 + 1, 0);
                }
                self.used[section / 64] |= 1 << (section % 64);
                self.count += 1;
            }
        }
    }

    #[inline]
    pub(crate) fn release(&mut self, open: &mut OpenSections, rank: Rank) {
        let section = rank.section();
        match open.find(rank) {
            Ok(found) if open.0[found].1 == rank.bit() => {
                open.0.remove(found);
                self.used[section / 64] &= !(1 << (section % 64));
                self.first_gap = self.first_gap.min(section / 64);
                self.count -= 1;
            }
            Ok(found) => open.0[found].1 &= !rank.bit(),
            Err(position) => open.0.insert(position, (section, !rank.bit())),
        }
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.used.clone_from(&source.used);
        (self.first_gap, self.count) = (source.first_gap, source.count);
    }
}

impl OpenSections {
    #[inline]
    fn find(&self, rank: Rank) -> Result<usize, usize> {
        self.0.binary_search_by(|entry| rank.section().cmp(&entry.0))
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_fills_its_own_sections_first_and_gives_up_an_empty_one() {
        let mut sections = Sections::default();
        let [mut ours, mut theirs] = [(); 2].map(|()| OpenSections::default());
        let add = |sections: &mut Sections, open: &mut OpenSections| {
            let rank = sections.next_rank(open);
            sections.take(open, rank);
            rank.index()
        };
        assert_eq!(add(&mut sections, &mut theirs), 0);
        assert!((0..65).map(|_| add(&mut sections, &mut ours)).eq(64..129));

        sections.release(&mut ours, Rank::new(70));
        sections.release(&mut theirs, Rank::new(0));
        assert!(!sections.is_free(&theirs, Rank::new(70)));
        assert_eq!([(); 2].map(|()| add(&mut sections, &mut ours)), [70, 129]);
        assert_eq!(add(&mut sections, &mut OpenSections::default()), 0);
    }
}
