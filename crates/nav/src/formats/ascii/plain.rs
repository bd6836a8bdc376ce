//! Plain text grids: rows of `.` and `#`, with no header.

use std::path::Path;

use super::rows::{self, Alphabet};
use crate::formats::input::{ReadCause, Result, text};
use crate::grid::{Grid, SizeError};

const ALPHABET: Alphabet = Alphabet {
    is_open: |letter| match letter {
        '.' => Some(true),
        '#' => Some(false),
        _ => None,
    },
    legend: "in a map with no header, `.` is open and `#` blocks",
};

/// Whether `text` begins with a row, even a faulty one, and not with a header.
pub(crate) fn is_plain(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| word.contains(['.', '#']))
}

/// `text` must not be blank.
pub(crate) fn parse(text: &str, file: &Path) -> Result<Grid> {
    let side = |length| u32::try_from(length).unwrap_or(u32::MAX);
    let height = side(text::lines(text).count());
    let mut rows: Vec<&[u8]> = Vec::new();
    for line in text::lines(text) {
        let row = rows::letters(line, file, &ALPHABET)?;
        let (first, found) = (rows.first().unwrap_or(&row).len(), row.len());
        if found != first {
            return Err(ReadCause::RaggedRow { first, found }.at(file, line.number));
        }
        if let Err(error) = Grid::checked_size(side(found), side(rows.len() + 1)) {
            return Err(ReadCause::Size(SizeError { height, ..error }).at(file, line.number));
        }
        rows.push(row);
    }
    Ok(rows::to_grid(&rows, ALPHABET.is_open))
}
