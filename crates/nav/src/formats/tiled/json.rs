//! `.tmj`, `.tsj` and `.tj` files as the elements that their XML twins have.
//!
//! Values stay slices of the text until they are needed, which gives each its line.

use std::collections::BTreeMap;
use std::mem::take;

use serde_json::value::RawValue;

use super::element::{Attribute, Element, Source};
use crate::formats::ReadError;

type Members<'a> = BTreeMap<String, &'a RawValue>;

/// The root is taken for a `kind` unless it says otherwise.
pub(super) fn parse(source: &Source, kind: &str) -> Result<Element, ReadError> {
    let root: &RawValue = serde_json::from_str(source.text).map_err(|error| {
        let lines_before = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        source.malformed(offset, message.split(" at line ").next().unwrap_or_default())
    })?;
    let mut root = Json(source).element(kind, root, 0)?;
    if let Some(stated) = root.get("type") {
        root.name = stated.to_owned();
    }
    Ok(root)
}

#[derive(Clone, Copy)]
struct Json<'a>(&'a Source<'a>);

impl<'a> Json<'a> {
    fn element(self, name: &str, value: &'a RawValue, depth: usize) -> Result<Element, ReadError> {
        let mut element = self.0.element(name, self.offset(value), depth)?;
        let members: Members = serde_json::from_str(value.get())
            .map_err(|_| element.malformed(&format!("the {name} is not an object")))?;
        for (key, value) in members {
            self.add_member(&mut element, key, value, depth + 1)?;
        }
        Ok(if name == "layer" { arrange_layer(element) } else { element })
    }

    fn add_member(
        self,
        element: &mut Element,
        key: String,
        value: &'a RawValue,
        depth: usize,
    ) -> Result<(), ReadError> {
        let offset = self.offset(value);
        let list = |name| -> Result<Vec<Element>, ReadError> {
            let items: Vec<&RawValue> = serde_json::from_str(value.get()).map_err(|_| {
                self.0.malformed(offset, &format!("`{key}` is not a list; {RESAVE}"))
            })?;
            items.into_iter().map(|item| self.element(name, item, depth)).collect()
        };
        match (&*key, value.get()) {
            (_, "null") => {}
            ("layers", _) => element.children.extend(list("layer")?),
            ("tilesets", _) => element.children.extend(list("tileset")?),
            ("tiles", _) => element.children.extend(list("tile")?),
            ("objects", _) => element.children.extend(list("object")?),
            ("chunks", _) => element.children.extend(list("chunk")?),
            ("tileproperties", _) => return Err(self.0.malformed(offset, RESAVE)),
            ("object" | "tileset", _) => element.children.push(self.element(&key, value, depth)?),
            ("properties", _) => {
                let wrapper = self.0.element(&key, offset, depth)?;
                element.children.push(Element { children: list("property")?, ..wrapper });
            }
            ("point" | "ellipse", "true") => {
                element.children.push(self.0.element(&key, offset, depth)?);
            }
            ("polygon" | "polyline", _) => {
                let pair =
                    |it: &Element| Ok(format!("{},{}", it.required("x")?, it.required("y")?));
                let pairs: Vec<_> = list("point")?.iter().map(pair).collect::<Result<_, _>>()?;
                let mut shape = self.0.element(&key, offset, depth)?;
                let (name, value, line) = ("points".to_owned(), pairs.join(" "), shape.line);
                shape.attributes.push(Attribute { name, value, line });
                element.children.push(shape);
            }
            ("data", raw) => {
                // The inside of a list of numbers is CSV.
                let csv = raw.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
                element.text = csv.map_or_else(|| self.scalar(value), |it| Ok(it.to_owned()))?;
                element.attributes.push(self.attribute(key, String::new(), offset));
            }
            _ => element.attributes.push(self.attribute(key, self.scalar(value)?, offset)),
        }
        Ok(())
    }

    fn attribute(self, name: String, value: String, offset: usize) -> Attribute {
        Attribute { name, value, line: self.0.line(offset) }
    }

    /// The contents of a string, or anything else as it is written.
    fn scalar(self, value: &RawValue) -> Result<String, ReadError> {
        if !value.get().starts_with('"') {
            return Ok(value.get().to_owned());
        }
        serde_json::from_str(value.get())
            .map_err(|_| self.0.malformed(self.offset(value), "a string has a faulty escape"))
    }

    fn offset(self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.0.text.as_ptr().addr()
    }
}

const RESAVE: &str = "if the file is from before Tiled 1.2, save it again with a later version";

/// In XML, the element's name gives the kind of layer, and the tiles are in a child.
fn arrange_layer(mut layer: Element) -> Element {
    match layer.get("type") {
        Some(kind @ ("objectgroup" | "imagelayer" | "group")) => layer.name = kind.to_owned(),
        _ => {
            let (text, children) = (take(&mut layer.text), take(&mut layer.children));
            let (name, line) = ("data".to_owned(), layer.line_of("data"));
            layer.children.push(Element { name, text, children, line, ..layer.clone() });
        }
    }
    layer
}
