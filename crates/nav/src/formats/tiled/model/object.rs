//! An object, with all that it inherits from its template, its tile and its class.

use std::rc::Rc;

use super::part::Part;
use super::properties::{Classes, Properties, marker_class};
use super::shape::Shape;
use super::tileset::{Tile, Tilesets};
use crate::formats::input::Result;
use crate::formats::level::MarkerClass;
use crate::formats::tiled::syntax::{Element, whole};

#[derive(Default)]
pub(crate) struct Object {
    pub line: usize,
    pub id: Option<u32>,
    pub name: Rc<str>,
    pub shape: Shape,
    /// With its number, which holds the flips.
    pub tile: Option<(Rc<Tile>, u32)>,
    class: Option<Rc<str>>,
    /// Those that it or its template sets.
    stated: Properties,
    /// Those of its class.
    defaults: Properties,
}

impl Object {
    pub fn read(
        object: &Element,
        template: &Self,
        tilesets: Option<&Tilesets>,
        classes: &Classes,
    ) -> Result<Self> {
        let gid = object.get("gid").map(|_| object.number("gid", "a tile number")).transpose()?;
        let tile =
            gid.filter(|&gid| gid != 0).and_then(|gid| Some((tilesets?.find(gid).clone(), gid)));
        let class = object.class().map(Rc::from).or_else(|| template.class.clone());
        Ok(Self {
            line: object.line,
            id: object.get("id").and_then(|id| whole(id).parse().ok()),
            name: object.get("name").map_or_else(|| template.name.clone(), Rc::from),
            shape: Shape::read(object, &template.shape)?,
            tile: tile.or_else(|| template.tile.clone()),
            stated: Properties::own(object, classes).or(&template.stated),
            defaults: Properties::of_class(class.as_deref(), classes),
            class,
        })
    }

    pub fn marker(&self) -> Option<MarkerClass> {
        match &self.class {
            Some(class) => marker_class(class),
            None => self.tile.as_ref()?.0.marker,
        }
    }

    pub fn part(&self) -> Option<Part> {
        match &self.class {
            Some(class) => Part::of_class(class),
            None => self.tile.as_ref()?.0.part,
        }
    }

    /// Whether it blocks on a layer that says `by_layer`. What is set on the object itself wins.
    /// A marker is where agents go, so it never does.
    pub fn collides(&self, by_layer: Option<bool>) -> Result<bool> {
        if self.marker().is_some() || self.shape.is_text() {
            return Ok(false);
        }
        if let Some(stated) = self.stated.collides()? {
            return Ok(stated);
        }
        let has_shapes = self.tile.as_ref().is_some_and(|it| !it.0.collision_shapes.is_empty());
        self.properties().blocks_on(by_layer, has_shapes)
    }

    pub fn properties(&self) -> Properties {
        let of_tile = self.tile.iter().map(|(tile, _)| &tile.properties);
        of_tile.chain([&self.defaults]).fold(self.stated.clone(), Properties::or)
    }
}
