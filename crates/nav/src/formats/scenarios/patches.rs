//! The `.patch` file of a dynamic scenario: numbered rectangles, each a small Moving AI map.

use std::iter;
use std::path::Path;

use crate::formats::ascii::moving_ai;
use crate::formats::input::{ReadCause, ReadError, text};
use crate::grid::Grid;

pub(crate) fn parse(bytes: &[u8], file: &Path) -> Result<Vec<Grid>, ReadError> {
    let text = text::decode(bytes, file)?;
    let mut lines = text::lines(&text).peekable();
    let mut count = None;
    let mut patches = Vec::new();
    while let Some(line) = lines.next() {
        let fault = |cause: ReadCause| cause.at(file, line.number);
        let (keyword, value) = line.keyword_and_value();
        match keyword.to_ascii_lowercase().as_str() {
            "type" if value.eq_ignore_ascii_case("patch") => {}
            "patches" => {
                let stated = text::parse_whole(value, "patch count");
                if count.replace((stated.map_err(fault)?, line.number)).is_some() {
                    return Err(fault(ReadCause::RepeatedHeader("patches")));
                }
            }
            "patch" if value.parse() == Ok(patches.len()) => {
                let body = iter::from_fn(|| lines.next_if(|it| !it.has_keyword("patch")));
                // A patch with no lines of its own is reported at its number.
                let patch = moving_ai::parse(body, file).map_err(|error| ReadError {
                    line: error.line.max(Some(line.number)),
                    ..error
                });
                patches.push(patch?.grid);
            }
            "patch" => return Err(fault(line.unexpected("patches numbered in order from 0"))),
            _ => return Err(fault(line.unexpected("`type patch`, `patches N` or `patch N`"))),
        }
    }
    match count {
        Some((stated, line)) if stated != patches.len() => {
            Err(ReadCause::PatchCount { stated, found: patches.len() }.at(file, line))
        }
        _ => Ok(patches),
    }
}
