//! A Tiled file as a tree in the layout of TMX, whether it was saved as XML or as JSON.

use std::path::Path;
use std::rc::Rc;
use std::str::FromStr;

use crate::formats::input::{ReadCause, ReadError, Result, TiledFault, excerpt, text};
use crate::formats::tiled::plane::Point;

/// Whatever walks the tree may recurse, because the parsers stop at this depth.
const MAX_DEPTH: usize = 64;

#[derive(Clone)]
pub(crate) struct Element {
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    pub text: String,
    pub file: Rc<Path>,
    pub line: usize,
}

#[derive(Clone)]
pub(crate) struct Attribute {
    pub name: String,
    pub value: String,
    pub line: usize,
}

impl Element {
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// An empty attribute counts as absent, as it does in JSON, where Tiled writes them all.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|it| &*it.value).filter(|value| !value.is_empty())
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| self.malformed(&format!("the {} has no `{name}`", self.name)))
    }

    pub fn number<T: FromStr>(&self, name: &'static str, expected: &'static str) -> Result<T> {
        let value = whole(self.required(name)?);
        value.parse().map_err(|_| self.bad_value(name, value, expected))
    }

    pub fn pixels(&self, name: &'static str, default: f64) -> Result<f64> {
        let Some(value) = self.get(name) else { return Ok(default) };
        parse_pixels(value).ok_or_else(|| self.bad_value(name, value, "a number such as 12.5"))
    }

    pub fn point(&self, [x, y]: [&'static str; 2], default: Point) -> Result<Point> {
        Ok([self.pixels(x, default[0])?, self.pixels(y, default[1])?])
    }

    /// Objects and tiles have it as `type`, except in Tiled 1.9.
    pub fn class(&self) -> Option<&str> {
        let has_type = matches!(&*self.name, "object" | "tile");
        self.get("class").or(self.get("type").filter(|_| has_type))
    }

    pub fn fault(&self, fault: TiledFault) -> ReadError {
        ReadCause::Tiled(fault).at(&self.file, self.line)
    }

    /// An error at the line of the attribute `name`.
    pub fn fault_in(&self, name: &str, cause: ReadCause) -> ReadError {
        cause.at(&self.file, self.line_of(name))
    }

    pub fn bad_value(&self, name: &'static str, value: &str, expected: &'static str) -> ReadError {
        self.fault_in(name, text::bad_number(value, name, expected))
    }

    pub fn line_of(&self, name: &str) -> usize {
        self.attribute(name).map_or(self.line, |it| it.line)
    }

    pub fn malformed(&self, reason: &str) -> ReadError {
        malformed(&self.file, self.line, reason)
    }

    fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }
}

/// A whole number as scripts and `float` properties may write it, `16.0`, without its fraction.
pub(crate) fn whole(text: &str) -> &str {
    let text = text.trim();
    text.strip_suffix(".0").unwrap_or(text)
}

/// Small enough that no product of a few of them overflows.
pub(crate) fn parse_pixels(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|pixels: &f64| pixels.abs() <= f32::MAX.into())
}

/// `reason` may quote the file, at any length.
pub(crate) fn malformed(file: &Path, line: usize, reason: &str) -> ReadError {
    let words: Vec<_> = reason.split(' ').take(30).map(excerpt).collect();
    ReadCause::Tiled(TiledFault::Malformed(words.join(" "))).at(file, line)
}

/// The text of a file, with a way from an offset to a line.
pub(crate) struct Source<'a> {
    pub text: &'a str,
    pub file: Rc<Path>,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, file: &Path) -> Self {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { text, file: file.into(), line_ends }
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    pub fn element(&self, name: &str, offset: usize, depth: usize) -> Result<Element> {
        if depth > MAX_DEPTH {
            return Err(self.malformed(offset, &format!("it nests more than {MAX_DEPTH} deep")));
        }
        Ok(Element {
            name: name.to_owned(),
            attributes: Vec::new(),
            children: Vec::new(),
            text: String::new(),
            file: self.file.clone(),
            line: self.line(offset),
        })
    }

    pub fn malformed(&self, offset: usize, reason: &str) -> ReadError {
        malformed(&self.file, self.line(offset), reason)
    }
}
