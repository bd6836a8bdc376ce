//! The Moving AI `.map` format, whose header and rows other formats share.

use std::path::Path;

use super::error::{ReadCause, ReadError, excerpt};
use super::level::Level;
use super::rows::{self, Alphabet};
use super::text::{self, Line};
use crate::Grid;

const ALPHABET: Alphabet = Alphabet {
    is_open: |letter| match letter {
        '.' | 'G' | 'S' => Some(true),
        '@' | 'O' | 'T' | 'W' => Some(false),
        _ => None,
    },
    legend: "`.`, `G` and `S` are open, and `@`, `O`, `T` and `W` block",
};

/// Takes all of `lines` as one map.
pub(super) fn parse<'a>(
    mut lines: impl Iterator<Item = Line<'a>>,
    file: &Path,
) -> Result<Level, ReadError> {
    let mut size = StatedSize::default();
    let mut last_line = 0;
    while let Some(line) = lines.next() {
        last_line = line.number;
        let (keyword, value) = line.keyword_and_value();
        let outcome = match keyword.to_ascii_lowercase().as_str() {
            "map" if value.is_empty() => {
                let size = size.finish(file, last_line)?;
                return parse_rows(lines, size, file, last_line);
            }
            "type" if value.eq_ignore_ascii_case("octile") => Ok(()),
            "type" => Err(ReadCause::UnsupportedType(excerpt(value))),
            "width" => size.state_width(line),
            "height" => size.state_height(line),
            _ => Err(line.unexpected("`type octile`, `height N`, `width N` or `map`")),
        };
        outcome.map_err(|cause| cause.at(file, line.number))?;
    }
    Err(ReadCause::MissingHeader("map").at(file, last_line))
}

/// The `width` and `height` lines of a header.
#[derive(Default)]
pub(super) struct StatedSize {
    width: StatedSide,
    height: StatedSide,
}

/// The length of a side, and the line that states it.
type StatedSide = Option<(u32, usize)>;

impl StatedSize {
    pub fn state_width(&mut self, line: Line) -> Result<(), ReadCause> {
        state_side(&mut self.width, "width", line)
    }

    pub fn state_height(&mut self, line: Line) -> Result<(), ReadCause> {
        state_side(&mut self.height, "height", line)
    }

    /// The width and the height, once the header has ended at `last_line`.
    pub fn finish(self, file: &Path, last_line: usize) -> Result<(u16, u16), ReadError> {
        let missing = |name| ReadCause::MissingHeader(name).at(file, last_line);
        let (height, height_line) = self.height.ok_or_else(|| missing("height"))?;
        let (width, width_line) = self.width.ok_or_else(|| missing("width"))?;
        Grid::checked_size(width, height).map_err(|error| {
            let is_width_fine = Grid::checked_size(width, 1).is_ok();
            let line = if is_width_fine { height_line } else { width_line };
            ReadCause::Size(error).at(file, line)
        })
    }
}

fn state_side(side: &mut StatedSide, name: &'static str, line: Line) -> Result<(), ReadCause> {
    let (_, value) = line.keyword_and_value();
    let length = text::parse_number(value, name, "a whole number from 1 to 16384")?;
    match side.replace((length, line.number)) {
        None => Ok(()),
        Some(_) => Err(ReadCause::RepeatedHeader(name)),
    }
}

fn parse_rows<'a>(
    mut lines: impl Iterator<Item = Line<'a>>,
    (width, height): (u16, u16),
    file: &Path,
    mut last_line: usize,
) -> Result<Level, ReadError> {
    let mut rows = Vec::new();
    for line in lines.by_ref().take(height.into()) {
        last_line = line.number;
        let row = rows::letters(line, file, &ALPHABET)?;
        if row.len() != usize::from(width) {
            let cause = ReadCause::RowLength { stated: width, found: row.len() };
            return Err(cause.at(file, last_line));
        }
        rows.push(row);
    }
    let mut found = rows.len();
    if let Some(first_surplus) = lines.next() {
        last_line = first_surplus.number;
        found += 1 + lines.count();
    }
    if found != usize::from(height) {
        return Err(ReadCause::RowCount { stated: height, found }.at(file, last_line));
    }
    let has_water = rows.iter().any(|row| row.contains(&b'W'));
    let water = has_water.then(|| rows::to_grid(&rows, |letter| Some(letter == 'W')));
    Ok(Level { water, ..rows::to_grid(&rows, ALPHABET.is_open).into() })
}
