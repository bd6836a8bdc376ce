//! The Moving AI `.map` format.

use std::path::Path;

use super::error::{ReadCause, ReadError, excerpt};
use super::text::{self, Line};
use crate::Grid;

/// Reads a Moving AI `.map` file.
///
/// # Errors
/// As [`parse_map`], or if the file cannot be read.
pub fn read_map(file: impl AsRef<Path>) -> Result<Grid, ReadError> {
    parse_map(&text::read_bytes(file.as_ref())?, file)
}

/// Parses the contents of a Moving AI `.map` file. `file` only names it in errors.
///
/// `.`, `G` and `S` are open; `@`, `O`, `T` and `W` block.
///
/// ```
/// # use throng_nav::{Cell, parse_map};
/// let grid = parse_map(b"type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n", "yard.map")?;
/// assert_eq!((grid.width(), grid.height()), (3, 2));
/// assert!(!grid.is_open(Cell::new(1, 0)));
/// # Ok::<(), throng_nav::ReadError>(())
/// ```
///
/// # Errors
/// Reports the first fault with its line. No grid is allocated until all of the text has
/// been checked.
pub fn parse_map(bytes: &[u8], file: impl AsRef<Path>) -> Result<Grid, ReadError> {
    let file = file.as_ref();
    let text = text::decode(bytes, file)?;
    let mut lines = text::lines(&text);
    let header = parse_header(&mut lines, file)?;
    let rows = parse_rows(lines, &header, file)?;
    Grid::from_fn(header.width.into(), header.height.into(), |cell| {
        let letter = rows[usize::from(cell.y)][usize::from(cell.x)];
        is_open(letter.into()) == Some(true)
    })
    .map_err(|error| ReadCause::Size(error).in_file(file))
}

struct Header {
    width: u16,
    height: u16,
    last_line: usize,
}

/// The length of a side, and the line that states it.
type StatedSide = Option<(u32, usize)>;

fn parse_header<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
    file: &Path,
) -> Result<Header, ReadError> {
    let (mut width, mut height) = (None, None);
    let mut last_line = 0;
    for line in lines {
        last_line = line.number;
        let (keyword, value) = line.keyword_and_value();
        let outcome = match keyword.to_ascii_lowercase().as_str() {
            "map" if value.is_empty() => return finish_header(width, height, last_line, file),
            "type" if value.eq_ignore_ascii_case("octile") => Ok(()),
            "type" => Err(ReadCause::UnsupportedType(excerpt(value))),
            "width" => state_side(&mut width, "width", line),
            "height" => state_side(&mut height, "height", line),
            _ => Err(ReadCause::UnknownHeader(excerpt(line.text))),
        };
        outcome.map_err(|cause| cause.at(file, line.number))?;
    }
    Err(ReadCause::MissingHeader("map").at(file, last_line))
}

fn state_side(side: &mut StatedSide, name: &'static str, line: Line) -> Result<(), ReadCause> {
    let (_, value) = line.keyword_and_value();
    let length = text::parse_number(value, name, "a whole number from 1 to 16384")?;
    match side.replace((length, line.number)) {
        None => Ok(()),
        Some(_) => Err(ReadCause::RepeatedHeader(name)),
    }
}

fn finish_header(
    width: StatedSide,
    height: StatedSide,
    last_line: usize,
    file: &Path,
) -> Result<Header, ReadError> {
    let missing = |name| ReadCause::MissingHeader(name).at(file, last_line);
    let (height, height_line) = height.ok_or_else(|| missing("height"))?;
    let (width, width_line) = width.ok_or_else(|| missing("width"))?;
    let (width, height) = Grid::checked_size(width, height).map_err(|error| {
        let is_width_fine = Grid::checked_size(width, 1).is_ok();
        let line = if is_width_fine { height_line } else { width_line };
        ReadCause::Size(error).at(file, line)
    })?;
    Ok(Header { width, height, last_line })
}

/// The rows as letters, once they are known to agree with `header`.
fn parse_rows<'a>(
    mut lines: impl Iterator<Item = Line<'a>>,
    header: &Header,
    file: &Path,
) -> Result<Vec<&'a [u8]>, ReadError> {
    let stated = header.height;
    let mut rows = Vec::new();
    let mut last_line = header.last_line;
    for line in lines.by_ref().take(stated.into()) {
        last_line = line.number;
        rows.push(parse_row(line.text, header.width).map_err(|cause| cause.at(file, last_line))?);
    }
    let mut found = rows.len();
    if let Some(first_surplus) = lines.next() {
        last_line = first_surplus.number;
        found += 1 + lines.count();
    }
    if found != usize::from(stated) {
        return Err(ReadCause::RowCount { stated, found }.at(file, last_line));
    }
    Ok(rows)
}

fn parse_row(line: &str, width: u16) -> Result<&[u8], ReadCause> {
    let row = line.trim_start();
    if let Some((index, letter)) = row.char_indices().find(|&(_, c)| is_open(c).is_none()) {
        let column = line[..line.len() - row.len() + index].chars().count() + 1;
        return Err(ReadCause::UnknownLetter { letter, column });
    }
    if row.len() != usize::from(width) {
        return Err(ReadCause::RowLength { stated: width, found: row.len() });
    }
    Ok(row.as_bytes())
}

/// `None` for a letter that is no terrain.
#[inline]
fn is_open(letter: char) -> Option<bool> {
    match letter {
        '.' | 'G' | 'S' => Some(true),
        '@' | 'O' | 'T' | 'W' => Some(false),
        _ => None,
    }
}
