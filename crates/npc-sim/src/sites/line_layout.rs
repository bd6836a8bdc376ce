//! Laying a queue's line out on the floor.
//!
//! A line leads away from its site, and folds into rows with a gap between them. Where it cannot go
//! on, as before a door, it continues on the nearest cell that will do.

use super::floor::{Floor, Flow, SIDES};
use super::queue_lines::QueueLine;
use super::site::SiteCell;
use super::spots::Spots;
use crate::prelude::*;

/// The most cells in a row, if the line has room to fold.
const ROW: u16 = 12;

/// How many cells are looked at for one on which to continue: at least, for each who waits, and at most.
const SEARCH: (usize, usize, usize) = (256, 16, 4096);

impl Spots {
    pub(crate) fn has_lines(&self) -> bool {
        !self.lines.by_site.is_empty()
    }

    /// The cells for so many who wait at a site, the front first. There are fewer if room runs out.
    pub(crate) fn line(&mut self, id: SiteId, waiting: usize, floor: Floor<'_>) -> &[Cell] {
        let Ok(site) = floor.sites.get(id) else { return &[] };
        let new = || QueueLine {
            origin: site.cell,
            cells: Vec::new(),
            row: (Direction::South, 0),
            stuck_at: 0,
        };
        let mut line = self.lines.by_site.remove(&id).unwrap_or_else(new);
        while line.cells.len() < waiting && waiting / 2 >= line.stuck_at as usize {
            let next = if line.cells.is_empty() {
                self.begin(id, &mut line, floor)
            } else {
                self.go_on(&mut line, floor)
            };
            match next.or_else(|| self.skip(&mut line, waiting, floor)) {
                Some(cell) => {
                    line.cells.push(cell);
                    self.lines.covered.insert(cell);
                }
                None => line.stuck_at = waiting as u32,
            }
        }
        let cells = &self.lines.by_site.entry(id).or_insert(line).cells;
        &cells[..waiting.min(cells.len())]
    }

    /// Frees the cells of the lines in which nobody waits.
    pub(crate) fn retain_lines(&mut self, is_in_use: impl Fn(SiteId) -> bool) {
        self.shorten_lines(|_, id, line| if is_in_use(id) { line.cells.len().max(1) } else { 0 });
    }

    /// Ends each line before its first cell that an edit has spoilt.
    pub(super) fn review_lines(&mut self, floor: Floor<'_>) {
        self.shorten_lines(|spots, id, line| {
            let stays = floor.sites.get(id).is_ok_and(|site| site.cell == line.origin);
            let holds = |&&cell: &&Cell| {
                stays
                    && floor.map.are_connected(line.origin, cell)
                    && spots.may_wait_on(cell, floor)
            };
            line.cells.iter().take_while(holds).count()
        });
        self.lines.by_site.values_mut().for_each(|line| line.stuck_at = 0);
    }

    /// One whose `length` is 0 is forgotten.
    fn shorten_lines(&mut self, length: impl Fn(&Self, SiteId, &QueueLine) -> usize) {
        let mut lines = std::mem::take(&mut self.lines.by_site);
        lines.retain(|&id, line| {
            let length = length(self, id, line);
            self.lines.truncate(line, length);
            length > 0
        });
        self.lines.by_site = lines;
    }

    /// It leaves a cell for the site's user to step onto. It is behind one who uses an object, and else
    /// on the side with the most room.
    fn begin(&self, id: SiteId, line: &mut QueueLine, floor: Floor<'_>) -> Option<Cell> {
        let (origin, grid) = (line.origin, floor.map.grid());
        let behind =
            floor.sites.facing(SiteCell { site: id, cell: origin }, grid).map(|it| it.turned(4));
        let sides = SIDES.into_iter().filter(|&side| grid.is_open(origin.step(side)));
        let rooms = sides.map(|side| (self.room(origin.step(side), side, floor), side));
        let best =
            rooms.filter(|it| it.0 > 0).max_by_key(|&(room, side)| (Some(side) == behind, room));
        line.row = (best?.1, 1);
        Some(origin.advance(line.row.0, 2))
    }

    fn go_on(&self, line: &mut QueueLine, floor: Floor<'_>) -> Option<Cell> {
        let (&last, before) = line.cells.split_last()?;
        let (row, length) = line.row;
        let came =
            SIDES.into_iter().find(|&side| before.last().is_some_and(|it| it.step(side) == last));
        let mut turns = [row.turned(2), row.turned(6)];
        let choices = match came {
            // The way back is barred until the line is a gap away from the last row.
            Some(came) if turns.contains(&came) => [row.turned(4), came, row],
            _ if length < ROW && self.may_follow(last, row, floor) => [row; 3],
            _ => {
                turns.sort_by_cached_key(|&side| ROW - self.room(last, side, floor));
                [turns[0], turns[1], row]
            }
        };
        let side = choices.into_iter().find(|&side| self.may_follow(last, side, floor))?;
        if side == row {
            line.row.1 = length.saturating_add(1);
        } else if side == row.turned(4) {
            line.row = (side, 2);
        }
        Some(last.step(side))
    }

    /// Continues on the nearest cell that will do.
    fn skip(&self, line: &mut QueueLine, waiting: usize, floor: Floor<'_>) -> Option<Cell> {
        let mut left = SEARCH.1.saturating_mul(waiting).saturating_add(SEARCH.0).min(SEARCH.2);
        let mut found = None;
        floor.flood(line.cells.last().copied().unwrap_or(line.origin), |cell, _| {
            found = self.may_join(cell, None, floor).then_some(cell);
            left -= 1;
            if found.is_some() || left == 0 { Flow::Stop } else { Flow::Through }
        });
        let cell = found?;
        line.row = (SIDES.into_iter().max_by_key(|&side| self.room(cell, side, floor))?, 1);
        found
    }

    /// How many cells of a row would fit beyond `from`.
    fn room(&self, from: Cell, side: Direction, floor: Floor<'_>) -> u16 {
        (0..ROW)
            .take_while(|&steps| self.may_follow(from.advance(side, steps), side, floor))
            .count() as u16
    }

    fn may_follow(&self, last: Cell, side: Direction, floor: Floor<'_>) -> bool {
        self.may_join(last.step(side), Some(last), floor)
    }

    /// A line touches no other, and itself only from one cell to the next.
    fn may_join(&self, cell: Cell, last: Option<Cell>, floor: Floor<'_>) -> bool {
        let mut around = SIDES.into_iter().map(|side| cell.step(side)).chain([cell]);
        around.all(|it| Some(it) == last || !self.lines.covers(it)) && self.may_wait_on(cell, floor)
    }

    fn may_wait_on(&self, cell: Cell, floor: Floor<'_>) -> bool {
        floor.is_out_of_the_way(cell)
            && !self.taken.contains(&cell)
            && !SIDES.into_iter().any(|side| self.is_occupied(cell.step(side), floor))
    }
}
