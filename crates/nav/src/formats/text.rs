//! From bytes to numbered lines and fields. Every reader goes through here, so all of them
//! accept the same encodings, line ends and white space.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use super::error::{ReadCause, ReadError, excerpt};

/// A line that is not blank, without its trailing white space.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Counted from 1, blank lines included.
    pub number: usize,
    pub text: &'a str,
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and refuses a blank file.
///
/// Invalid sequences become U+FFFD. That is harmless in a scenario's map name, and anywhere
/// else the parser reports it with its line.
pub(super) fn decode<'a>(bytes: &'a [u8], file: &Path) -> Result<Cow<'a, str>, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        Err(ReadCause::NotText.in_file(file))
    } else if text.trim_start().is_empty() {
        Err(ReadCause::Empty.in_file(file))
    } else {
        Ok(text)
    }
}

/// The lines of `text`, which may end in LF, CRLF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split('\n')
        .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
        .map(str::trim_end)
        .zip(1..)
        .filter(|(text, _)| !text.is_empty())
        .map(|(text, number)| Line { number, text })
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

pub(super) fn parse_number<T: FromStr>(
    text: &str,
    field: &'static str,
    expected: &'static str,
) -> Result<T, ReadCause> {
    text.parse().map_err(|_| bad_number(text, field, expected))
}

pub(super) fn bad_number(text: &str, field: &'static str, expected: &'static str) -> ReadCause {
    ReadCause::BadNumber { field, text: excerpt(text), expected }
}

pub(super) fn parse_coordinate(text: &str, field: &'static str) -> Result<u16, ReadCause> {
    parse_number(text, field, "a whole number from 0 to 65535")
}

pub(super) fn parse_length(text: &str) -> Result<f64, ReadCause> {
    finite_number(text).ok_or_else(|| bad_number(text, "length", "a number such as 12.5"))
}

pub(super) fn finite_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
