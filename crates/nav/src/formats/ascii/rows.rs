//! Rows with a letter for each cell.

use std::path::Path;

use crate::formats::input::{Line, ReadCause, Result};
use crate::grid::Grid;

/// The letters of a format, all of them ASCII.
pub(crate) struct Alphabet {
    /// `None` for a letter that is no terrain.
    pub is_open: fn(char) -> Option<bool>,
    pub legend: &'static str,
}

#[inline]
pub(crate) fn letters<'a>(line: Line<'a>, file: &Path, alphabet: &Alphabet) -> Result<&'a [u8]> {
    let row = line.text.trim_start();
    let Some((index, letter)) = row.char_indices().find(|&(_, c)| (alphabet.is_open)(c).is_none())
    else {
        return Ok(row.as_bytes());
    };
    let column = line.text[..line.text.len() - row.len() + index].chars().count() + 1;
    Err(ReadCause::UnknownLetter { letter, column, legend: alphabet.legend }.at(file, line.number))
}

/// `rows` must be of one length, and of a size that a grid can have.
#[inline]
pub(crate) fn to_grid(rows: &[&[u8]], is_open: impl Fn(char) -> Option<bool>) -> Grid {
    Grid::from_fn(rows[0].len() as u32, rows.len() as u32, |cell| {
        let letter = rows[usize::from(cell.y)][usize::from(cell.x)];
        is_open(letter.into()) == Some(true)
    })
    .expect("the parser has checked the size")
}
