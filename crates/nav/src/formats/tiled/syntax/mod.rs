//! From a file, in XML or in JSON, to a tree of elements that know their lines.

mod element;
mod json;
mod xml;

use std::path::Path;

use self::element::Source;
pub(crate) use self::element::{Element, parse_pixels, whole};
use crate::formats::input::{Result, text};

/// Parses a file that must hold a `kind`: `map`, `tileset`, `template` or `project`.
pub(crate) fn parse(text: &str, file: &Path, kind: &str) -> Result<Element> {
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
