//! From a file, in XML or in JSON, to a tree of elements that know their lines.

pub(crate) mod document;
mod element;
mod json;
mod xml;

pub(crate) use element::{Element, parse_pixels, whole};
