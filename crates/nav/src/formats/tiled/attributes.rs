//! Checks attributes, and writes them as the `tiled` crate expects them.

use std::num::NonZeroU32;

use quick_xml::escape::escape;

use super::data::without_flags;
use super::element::Element;
use crate::formats::{ReadError, text};

/// What an attribute may hold.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Text,
    Positive,
    Pixels,
    Points,
    Tile,
    Alignment,
}

/// ` name='value'` for each of `names` that `element` has.
pub(super) fn optional(
    element: &Element,
    names: &[&'static str],
    kind: Kind,
) -> Result<String, ReadError> {
    let mut xml = String::new();
    for &name in names {
        let Some(value) = element.get(name) else { continue };
        let checked = kind
            .check(value)
            .map_err(|expected| element.fault_in(name, text::bad_number(value, name, expected)))?;
        xml += &format!(" {name}='{checked}'");
    }
    Ok(xml)
}

pub(super) fn required(
    element: &Element,
    names: &[&'static str],
    kind: Kind,
) -> Result<String, ReadError> {
    names.iter().try_for_each(|name| element.required(name).map(drop))?;
    optional(element, names, kind)
}

impl Kind {
    /// The value to write, or else what was expected.
    fn check(self, value: &str) -> Result<String, &'static str> {
        let word = value.trim();
        match self {
            Self::Text => Ok(escape(value).into_owned()),
            Self::Positive if word.parse::<NonZeroU32>().is_ok() => Ok(word.to_owned()),
            Self::Positive => Err("a whole number from 1"),
            Self::Pixels if is_pixels(word) => Ok(word.to_owned()),
            Self::Pixels => Err("a number such as 12.5"),
            Self::Points if !word.is_empty() && word.split_whitespace().all(is_point) => {
                Ok(word.split_whitespace().collect::<Vec<_>>().join(" "))
            }
            Self::Points => Err("pairs such as 0,0 16,8"),
            Self::Tile => {
                word.parse().map(|it| without_flags(it).to_string()).or(Err("a tile number"))
            }
            Self::Alignment if word.parse::<tiled::ObjectAlignment>().is_ok() => {
                Ok(word.to_owned())
            }
            Self::Alignment => Err("an alignment such as `bottomleft`"),
        }
    }
}

fn is_pixels(text: &str) -> bool {
    text.parse().is_ok_and(f32::is_finite)
}

fn is_point(text: &str) -> bool {
    text.split_once(',').is_some_and(|(x, y)| is_pixels(x) && is_pixels(y))
}
