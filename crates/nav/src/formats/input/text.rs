//! From bytes to numbered lines and fields. Every reader goes through here, so all of them
//! accept the same encodings, line ends and white space.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use super::error::{ReadCause, Result, excerpt};
use crate::geometry::Cell;
use crate::grid::Grid;

/// A line that is not blank, without its trailing white space.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Counted from 1, blank lines included.
    pub number: usize,
    pub text: &'a str,
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and refuses a blank or a binary file. Every
/// line of the result ends in LF.
///
/// Invalid sequences become U+FFFD. That is harmless in a scenario's map name, and anywhere
/// else the parser reports it with its line.
pub(crate) fn decode<'a>(bytes: &'a [u8], file: &Path) -> Result<Cow<'a, str>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        Err(ReadCause::NotText.in_file(file))
    } else if text.trim_start().is_empty() {
        Err(ReadCause::Empty.in_file(file))
    } else if text.contains('\r') {
        Ok(text.replace("\r\n", "\n").replace('\r', "\n").into())
    } else {
        Ok(text)
    }
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.lines().zip(1..).map(|(text, number)| Line { number, text: text.trim_end() });
    lines.filter(|line| !line.text.is_empty())
}

impl<'a> Line<'a> {
    /// The first word, and the rest.
    pub fn keyword_and_value(self) -> (&'a str, &'a str) {
        let text = self.text.trim_start();
        let (keyword, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        (keyword, value.trim_start())
    }

    pub fn has_keyword(self, keyword: &str) -> bool {
        self.keyword_and_value().0.eq_ignore_ascii_case(keyword)
    }

    pub fn unexpected(self, expected: &'static str) -> ReadCause {
        ReadCause::Unexpected { expected, found: excerpt(self.text.trim_start()) }
    }
}

pub(crate) fn parse_number<T: FromStr>(
    text: &str,
    field: &'static str,
    expected: &'static str,
) -> Result<T, ReadCause> {
    text.parse().map_err(|_| bad_number(text, field, expected))
}

pub(crate) fn bad_number(text: &str, field: &'static str, expected: &'static str) -> ReadCause {
    ReadCause::BadNumber { field, text: excerpt(text), expected }
}

pub(crate) fn parse_whole<T: FromStr>(text: &str, field: &'static str) -> Result<T, ReadCause> {
    parse_number(text, field, "a whole number")
}

pub(crate) fn parse_cell([x, y]: [&str; 2], fields: [&'static str; 2]) -> Result<Cell, ReadCause> {
    let expected = "a whole number from 0 to 65535";
    Ok(Cell::new(parse_number(x, fields[0], expected)?, parse_number(y, fields[1], expected)?))
}

pub(crate) fn parse_length(text: &str) -> Result<f64, ReadCause> {
    finite_number(text).ok_or_else(|| bad_number(text, "length", "a number such as 12.5"))
}

pub(crate) fn finite_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Takes each side with the line that states it, and reports the line of the one at fault.
pub(crate) fn checked_size(
    file: &Path,
    (width, width_line): (u32, usize),
    (height, height_line): (u32, usize),
) -> Result<(u16, u16)> {
    let line = if Grid::checked_size(width, 1).is_ok() { height_line } else { width_line };
    Grid::checked_size(width, height).map_err(|error| ReadCause::Size(error).at(file, line))
}
