//! `.tmj`, `.tsj` and `.tj` files as the elements that their XML twins have, and projects alike.
//!
//! Values stay slices of the text until they are needed, which gives each its line.

use std::collections::BTreeMap;
use std::mem::take;

use serde_json::value::RawValue;

use super::element::{Attribute, Element, Source, malformed};
use crate::formats::input::Result;

type Members<'a> = BTreeMap<String, &'a RawValue>;

/// The root is taken for a `kind` unless it says otherwise.
pub(crate) fn parse(source: &Source, kind: &str) -> Result<Element> {
    let root: &RawValue = serde_json::from_str(source.text).map_err(|error| {
        let message = error.to_string();
        malformed(&source.file, error.line(), message.split(" at line ").next().unwrap_or_default())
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
    fn element(self, name: &str, value: &'a RawValue, depth: usize) -> Result<Element> {
        let mut element = self.0.element(name, self.offset(value), depth)?;
        for (key, value) in self.members(name, value)? {
            self.add_member(&mut element, key, value, depth + 1)?;
        }
        match name {
            "layer" => arrange_layer(&mut element),
            "tileset" => join_tiles(&mut element),
            _ => {}
        }
        Ok(element)
    }

    fn members(self, name: &str, value: &'a RawValue) -> Result<Members<'a>> {
        serde_json::from_str(value.get()).map_err(|_| {
            self.0.malformed(self.offset(value), &format!("the {name} is not an object"))
        })
    }

    fn add_member(
        self,
        element: &mut Element,
        key: String,
        value: &'a RawValue,
        depth: usize,
    ) -> Result<()> {
        let offset = self.offset(value);
        let list = |name| -> Result<Vec<Element>> {
            let items: Vec<&RawValue> = serde_json::from_str(value.get())
                .map_err(|_| self.0.malformed(offset, &format!("`{key}` is not a list")))?;
            items.into_iter().map(|item| self.element(name, item, depth)).collect()
        };
        let is_object = value.get().starts_with('{');
        match (&*key, value.get()) {
            (_, "null") => {}
            // Before Tiled 1.2, tiles and their properties were two tables by id.
            ("tiles" | "tileproperties", _) if is_object => {
                for (id, value) in self.members(&key, value)? {
                    let mut tile = self.0.element("tile", self.offset(value), depth)?;
                    match &*key {
                        "tiles" => tile = self.element("tile", value, depth)?,
                        _ => tile.children.push(self.property_table(value, depth + 1)?),
                    }
                    tile.attributes.push(self.attribute("id", id, offset));
                    element.children.push(tile);
                }
            }
            ("layers" | "tilesets" | "tiles" | "objects" | "chunks", _) => {
                element.children.extend(list(key.trim_end_matches('s'))?);
            }
            ("propertyTypes", _) => element.children.extend(list("propertytype")?),
            ("propertyType", _) => {
                let class = self.scalar(value)?;
                element.attributes.push(self.attribute("propertytype", class, offset));
            }
            ("object" | "tileset" | "objectgroup" | "tileoffset" | "grid", _) if is_object => {
                element.children.push(self.element(&key, value, depth)?);
            }
            ("properties" | "value", _) if is_object => {
                element.children.push(self.property_table(value, depth)?);
            }
            ("properties" | "members", _) => {
                let wrapper = self.0.element("properties", offset, depth)?;
                element.children.push(Element { children: list("property")?, ..wrapper });
            }
            ("point" | "ellipse" | "capsule", "true") | ("text", _) => {
                element.children.push(self.0.element(&key, offset, depth)?);
            }
            ("polygon" | "polyline", _) => {
                let pair =
                    |it: &Element| Ok(format!("{},{}", it.required("x")?, it.required("y")?));
                let pairs: Vec<_> = list("point")?.iter().map(pair).collect::<Result<_>>()?;
                let mut shape = self.0.element(&key, offset, depth)?;
                shape.attributes.push(self.attribute("points", pairs.join(" "), offset));
                element.children.push(shape);
            }
            ("data", raw) => {
                // The inside of a list of numbers is CSV.
                let csv = raw.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
                element.text = csv.map_or_else(|| self.scalar(value), |it| Ok(it.to_owned()))?;
                element.attributes.push(self.attribute(&key, String::new(), offset));
            }
            _ => element.attributes.push(self.attribute(&key, self.scalar(value)?, offset)),
        }
        Ok(())
    }

    /// Values by name: the members of a class, or any properties before Tiled 1.2.
    fn property_table(self, table: &'a RawValue, depth: usize) -> Result<Element> {
        let mut properties = self.0.element("properties", self.offset(table), depth)?;
        for (name, value) in self.members("table of properties", table)? {
            let offset = self.offset(value);
            let mut property = self.0.element("property", offset, depth)?;
            property.attributes.push(self.attribute("name", name, offset));
            self.add_member(&mut property, "value".to_owned(), value, depth + 1)?;
            if !property.children.is_empty() {
                property.attributes.push(self.attribute("type", "class".to_owned(), offset));
            }
            properties.children.push(property);
        }
        Ok(properties)
    }

    fn attribute(self, name: &str, value: String, offset: usize) -> Attribute {
        Attribute { name: name.to_owned(), value, line: self.0.line(offset) }
    }

    /// The contents of a string, or anything else as it is written.
    fn scalar(self, value: &RawValue) -> Result<String> {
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

/// In XML, the element's name gives the kind of layer, and the tiles are in a child.
fn arrange_layer(layer: &mut Element) {
    match layer.get("type") {
        Some(kind @ ("objectgroup" | "imagelayer" | "group")) => layer.name = kind.to_owned(),
        _ => {
            let children = layer.children.extract_if(.., |child| child.name == "chunk").collect();
            let (name, line, text) =
                ("data".to_owned(), layer.line_of("data"), take(&mut layer.text));
            let data = Element { name, text, children, line, ..layer.clone() };
            layer.children.push(data);
        }
    }
}

/// Makes one tile of the entries that two tables have for it.
fn join_tiles(tileset: &mut Element) {
    tileset.children.sort_by(|a, b| a.get("id").cmp(&b.get("id")));
    tileset.children.dedup_by(|later, first| {
        let is_same = first.get("id").is_some() && first.get("id") == later.get("id");
        if is_same {
            first.attributes.append(&mut later.attributes);
            first.children.append(&mut later.children);
        }
        is_same
    });
}
