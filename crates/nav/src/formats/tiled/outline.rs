//! Checks what matters in a map and the files that it names, and has the `tiled` crate resolve it.
//!
//! Invariant: the crate is given only values that have been checked here, so a fault is found
//! while its line is known. Numbers lead back from the crate's answer to the elements: a layer's
//! id and a property's value are indices into the [`Outline`], and an object's id is its line.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use quick_xml::escape::escape;

use super::attributes::{self, Kind};
use super::element::Element;
use super::properties::Properties;
use crate::formats::error::excerpt;
use crate::formats::files::{self, Load};
use crate::formats::{ReadCause, ReadError, TiledFault, text};

/// What the crate's map leaves out.
#[derive(Default)]
pub(super) struct Outline<'a> {
    /// By layer id.
    pub layers: Vec<&'a Element>,
    /// The first tile number of each of the map's tilesets.
    pub first_gids: Vec<u32>,
    pub properties: Properties,
}

pub(super) fn resolve<'a>(
    root: &'a Element,
    load: Load,
) -> Result<(tiled::Map, Outline<'a>), ReadError> {
    let mut writer =
        Writer { outline: Outline::default(), documents: Vec::new(), seen: BTreeMap::new(), load };
    let map = writer.map(root)?;
    let Writer { outline, documents, .. } = writer;
    let reader = move |name: &Path| {
        let index = name.to_str().and_then(|name| name.parse::<usize>().ok());
        io::Result::Ok(io::Cursor::new(index.map_or(&map, |index| &documents[index]).clone()))
    };
    let map = tiled::Loader::with_reader(reader).load_tmx_map("map");
    Ok((map.map_err(|error| root.malformed(&error.to_string()))?, outline))
}

struct Writer<'a, 'b> {
    outline: Outline<'a>,
    /// Tilesets and templates. The crate knows each by its index.
    documents: Vec<String>,
    seen: BTreeMap<(PathBuf, &'static str), usize>,
    load: Load<'b>,
}

type Xml = Result<String, ReadError>;

impl<'a> Writer<'a, '_> {
    fn map(&mut self, map: &'a Element) -> Xml {
        let orientation = map.required("orientation")?;
        if !orientation.eq_ignore_ascii_case("orthogonal") {
            let fault = TiledFault::Orientation(excerpt(orientation));
            return Err(map.fault_in("orientation", ReadCause::Tiled(fault)));
        }
        let tile_size = attributes::required(map, &["tilewidth", "tileheight"], Kind::Positive)?;
        let mut inside = String::new();
        for tileset in map.named("tileset") {
            inside += &self.tileset_use(tileset)?;
            self.outline.first_gids.push(tileset.number("firstgid", "a whole number")?);
        }
        inside += &self.layers(map)?;
        Ok(format!(
            "<map version='1' orientation='orthogonal' width='0' height='0'{tile_size}>{inside}</map>"
        ))
    }

    fn layers(&mut self, parent: &'a Element) -> Xml {
        let mut xml = String::new();
        for layer in &parent.children {
            let inside = match &*layer.name {
                "group" => self.layers(layer)?,
                "objectgroup" => {
                    layer.named("object").map(|it| self.placed_object(it)).collect::<Xml>()?
                }
                "layer" | "imagelayer" => String::new(),
                _ => continue,
            };
            let (tag, id) = (&layer.name, self.outline.layers.len());
            self.outline.layers.push(layer);
            let name = attributes::optional(layer, &["name"], Kind::Text)?;
            let offset = attributes::optional(layer, &["offsetx", "offsety"], Kind::Pixels)?;
            xml += &format!("<{tag} id='{id}' width='0' height='0'{name}{offset}>{inside}</{tag}>");
        }
        Ok(xml)
    }

    fn placed_object(&mut self, object: &Element) -> Xml {
        if object.get("template").is_none() {
            return self.object(object, "");
        }
        let index = self.follow(object, "template", "template", Self::template)?;
        self.object(object, &format!(" template='{index}'"))
    }

    /// A template cannot name another, so files never form a cycle.
    fn template(&mut self, template: &Element) -> Xml {
        let object = template.named("object").next();
        let object = object.ok_or_else(|| template.malformed("the template has no object"))?;
        let tileset = template.named("tileset").take(1).map(|it| self.tileset_use(it));
        let tileset = tileset.collect::<Xml>()?;
        Ok(format!("<template>{tileset}{}</template>", self.object(object, "")?))
    }

    fn object(&mut self, object: &Element, template: &str) -> Xml {
        let geometry = ["x", "y", "width", "height", "rotation"];
        let attributes = attributes::optional(object, &geometry, Kind::Pixels)?
            + &attributes::optional(object, &["gid"], Kind::Tile)?
            + &attributes::optional(object, &["name"], Kind::Text)?
            + &class(object);
        let mut inside = self.outline.properties.write(object);
        for shape in &object.children {
            let points = match &*shape.name {
                "polygon" | "polyline" => attributes::required(shape, &["points"], Kind::Points)?,
                "point" | "ellipse" => String::new(),
                _ => continue,
            };
            inside += &format!("<{}{points}/>", shape.name);
        }
        Ok(format!("<object id='{}'{attributes}{template}>{inside}</object>", object.line))
    }

    /// A tileset in a map or a template: embedded, or the name of a file.
    fn tileset_use(&mut self, tileset: &Element) -> Xml {
        let first_gid = attributes::required(tileset, &["firstgid"], Kind::Positive)?;
        // Names that begin with `:/` are built into the editor, and have no properties.
        let index = if tileset.get("source").is_some_and(|name| !name.starts_with(":/")) {
            self.follow(tileset, "source", "tileset", Self::tileset)?
        } else {
            let document = self.tileset(tileset)?;
            self.add_document(document)
        };
        Ok(format!("<tileset{first_gid} source='{index}'/>"))
    }

    /// Images are left out, so none need exist. Only the listed tiles take memory.
    fn tileset(&mut self, tileset: &Element) -> Xml {
        let mut attributes = attributes::optional(tileset, &["objectalignment"], Kind::Alignment)?;
        for side in ["tilewidth", "tileheight"] {
            let length = tileset.get(side).and_then(|it| it.parse::<u32>().ok()).unwrap_or(0);
            attributes += &format!(" {side}='{length}'");
        }
        let mut inside = String::new();
        for tile in tileset.named("tile") {
            let id: u32 = tile.number("id", "a whole number")?;
            let properties = self.outline.properties.write(tile);
            inside += &format!("<tile id='{id}'{}>{properties}</tile>", class(tile));
        }
        Ok(format!("<tileset tilecount='0' columns='0'{attributes}>{inside}</tileset>"))
    }

    /// The index of the document for the file that `attribute` names, which holds a `kind`.
    fn follow(
        &mut self,
        element: &Element,
        attribute: &str,
        kind: &'static str,
        write: fn(&mut Self, &Element) -> Xml,
    ) -> Result<usize, ReadError> {
        let name = element.required(attribute)?;
        let key = (files::beside(&element.file, name), kind);
        if let Some(&index) = self.seen.get(&key) {
            return Ok(index);
        }
        let place = (&*element.file, element.line_of(attribute));
        let (file, bytes) = files::follow(name, place, self.load)?;
        let document = write(self, &Element::parse(&text::decode(&bytes, &file)?, &file, kind)?)?;
        let index = self.add_document(document);
        self.seen.insert(key, index);
        Ok(index)
    }

    fn add_document(&mut self, document: String) -> usize {
        self.documents.push(document);
        self.documents.len() - 1
    }
}

/// Tiled 1.9 writes `class`, and the versions before and after it write `type`.
fn class(element: &Element) -> String {
    let class = element.get("class").or(element.get("type"));
    class.map(|class| format!(" type='{}'", escape(class))).unwrap_or_default()
}
