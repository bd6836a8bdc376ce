//! From the text of a file, in either syntax, to its root element.

use std::path::Path;

use super::element::{Element, Source};
use super::{json, xml};
use crate::formats::input::{ReadError, text};

/// Parses a file that must hold a `kind`: `map`, `tileset`, `template` or `project`.
pub(crate) fn parse(text: &str, file: &Path, kind: &str) -> Result<Element, ReadError> {
    let source = Source::new(text, file);
    let root = match text.trim_start().chars().next() {
        Some('<') => xml::parse(&source)?,
        Some('{') => json::parse(&source, kind)?,
        _ => {
            let line = text::lines(text).next().expect("decoding refuses a blank file");
            return Err(line.unexpected("XML or JSON").at(file, line.number));
        }
    };
    if root.name != kind {
        return Err(root.malformed(&format!("it holds a `{}`, not a `{kind}`", root.name)));
    }
    Ok(root)
}
