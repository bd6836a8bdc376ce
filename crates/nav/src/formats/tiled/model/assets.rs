//! The tilesets and templates that a map names. Each file is read once.
//!
//! A collision shape in a tileset may come from a template, whose own tileset is then left alone.
//! So files never form a cycle.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::rc::Rc;

use super::object::Object;
use super::properties::Classes;
use super::tileset::{Tileset, Tilesets};
use crate::formats::input::{Result, files, text};
use crate::formats::tiled::syntax::{self, Element};

pub(crate) struct Assets<'a> {
    pub classes: &'a Classes,
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    /// By file, and by whether their tiles were looked up.
    templates: BTreeMap<(PathBuf, bool), Object>,
    load: files::Load<'a>,
}

impl<'a> Assets<'a> {
    pub fn new(classes: &'a Classes, load: files::Load<'a>) -> Self {
        Self { classes, tilesets: BTreeMap::new(), templates: BTreeMap::new(), load }
    }

    /// Those of a map or a template.
    pub fn tilesets(&mut self, owner: &Element) -> Result<Tilesets> {
        let mut by_first = Vec::new();
        for tileset in owner.named("tileset") {
            let first: NonZeroU32 = tileset.number("firstgid", "a whole number from 1")?;
            by_first.push((first.get(), self.tileset(tileset)?));
        }
        Ok(Tilesets::new(by_first))
    }

    /// An object of a map that has `tilesets` or, with none, an object of a tile.
    pub fn object(&mut self, object: &Element, tilesets: Option<&Tilesets>) -> Result<Object> {
        let Some(name) = object.get("template") else {
            return Object::read(object, &Object::default(), tilesets, self.classes);
        };
        let key = (files::beside(&object.file, name), tilesets.is_some());
        if !self.templates.contains_key(&key) {
            let root = self.follow(object, "template", "template")?;
            let inner = root.named("object").next();
            let inner = inner.ok_or_else(|| root.malformed("the template has no object"))?;
            let own_tilesets = tilesets.map(|_| self.tilesets(&root)).transpose()?;
            let template =
                Object::read(inner, &Object::default(), own_tilesets.as_ref(), self.classes)?;
            self.templates.insert(key.clone(), template);
        }
        Object::read(object, &self.templates[&key], tilesets, self.classes)
    }

    fn read_tileset(&mut self, tileset: &Element) -> Result<Rc<Tileset>> {
        let tileset = Tileset::read(tileset, self.classes, |object| {
            let object = self.object(object, None)?;
            // A point here is a pivot, or a stray click.
            let collides = !object.shape.is_point_like() && object.collides(Some(true))?;
            Ok(collides.then_some(object.shape))
        });
        tileset.map(Rc::new)
    }

    fn tileset(&mut self, tileset: &Element) -> Result<Rc<Tileset>> {
        // Names that begin with `:/` are built into the editor, and have no properties.
        let Some(name) = tileset.get("source").filter(|name| !name.starts_with(":/")) else {
            return self.read_tileset(tileset);
        };
        let file = files::beside(&tileset.file, name);
        if !self.tilesets.contains_key(&file) {
            let root = self.follow(tileset, "source", "tileset")?;
            let tileset = self.read_tileset(&root)?;
            self.tilesets.insert(file.clone(), tileset);
        }
        Ok(self.tilesets[&file].clone())
    }

    /// Parses the file that `attribute` names, which must hold a `kind`.
    fn follow(&mut self, from: &Element, attribute: &str, kind: &str) -> Result<Element> {
        let (name, line) = (from.required(attribute)?, from.line_of(attribute));
        let (file, bytes) = files::follow(name, &from.file, line, self.load)?;
        syntax::parse(&text::decode(&bytes, &file)?, &file, kind)
    }
}
