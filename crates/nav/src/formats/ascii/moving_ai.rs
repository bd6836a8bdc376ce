//! The Moving AI `.map` format, whose header and rows other formats share.

use std::path::Path;

use super::rows::{self, Alphabet};
use crate::formats::input::{Line, ReadCause, Result, excerpt, text};
use crate::formats::level::Level;

const ALPHABET: Alphabet = Alphabet {
    is_open: |letter| match letter {
        '.' | 'G' | 'S' => Some(true),
        '@' | 'O' | 'T' | 'W' => Some(false),
        _ => None,
    },
    legend: "`.`, `G` and `S` are open, and `@`, `O`, `T` and `W` block",
};

/// Takes all of `lines` as one map.
pub(crate) fn parse<'a>(mut lines: impl Iterator<Item = Line<'a>>, file: &Path) -> Result<Level> {
    let ((width, height), mut last_line) = parse_header(&mut lines, file, "map", check_type)?;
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

fn check_type(line: Line, keyword: &str, value: &str) -> Result<(), ReadCause> {
    match keyword {
        "type" if value.eq_ignore_ascii_case("octile") => Ok(()),
        "type" => Err(ReadCause::UnsupportedType(excerpt(value))),
        _ => Err(line.unexpected("`type octile`, `height N`, `width N` or `map`")),
    }
}

/// Reads up to the line `end`, and returns the width and the height, and the number of that line.
/// `other` is given each remaining line, its keyword in lower case, and its value.
pub(crate) fn parse_header<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    file: &Path,
    end: &'static str,
    mut other: impl FnMut(Line<'a>, &str, &'a str) -> Result<(), ReadCause>,
) -> Result<((u16, u16), usize)> {
    let (mut width, mut height, mut last_line) = (None, None, 0);
    for line in lines {
        last_line = line.number;
        let (keyword, value) = line.keyword_and_value();
        let set = |side: &mut Option<_>, name| {
            let length = text::parse_number(value, name, "a whole number from 1 to 16384")?;
            side.replace((length, line.number))
                .map_or(Ok(()), |_| Err(ReadCause::RepeatedHeader(name)))
        };
        let outcome = match keyword.to_ascii_lowercase().as_str() {
            "width" => set(&mut width, "width"),
            "height" => set(&mut height, "height"),
            keyword if keyword == end && value.is_empty() => {
                let missing = |name| ReadCause::MissingHeader(name).at(file, last_line);
                let height = height.ok_or_else(|| missing("height"))?;
                let width = width.ok_or_else(|| missing("width"))?;
                return Ok((text::checked_size(file, width, height)?, last_line));
            }
            keyword => other(line, keyword, value),
        };
        outcome.map_err(|cause| cause.at(file, last_line))?;
    }
    Err(ReadCause::MissingHeader(end).at(file, last_line))
}
