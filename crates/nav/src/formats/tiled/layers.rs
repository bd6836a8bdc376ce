//! The layers of a map from the bottom up, with groups opened. Hidden layers count too.

use tiled::LayerType;

use super::element::Element;
use super::outline::Outline;
use crate::formats::error::excerpt;

pub(super) struct Layers<'a>(pub Vec<Layer<'a>>);

pub(super) struct Layer<'a> {
    pub resolved: tiled::Layer<'a>,
    pub element: &'a Element,
    /// In pixels, with the offsets of the groups around it.
    pub offset: (f64, f64),
}

impl<'a> Layers<'a> {
    pub fn new(map: &'a tiled::Map, outline: &Outline<'a>) -> Self {
        let mut layers = Self(Vec::new());
        map.layers().for_each(|layer| layers.add(layer, (0.0, 0.0), outline));
        layers
    }

    fn add(&mut self, resolved: tiled::Layer<'a>, (x, y): (f64, f64), outline: &Outline<'a>) {
        let offset = (x + f64::from(resolved.offset_x), y + f64::from(resolved.offset_y));
        self.0.push(Layer { resolved, element: outline.layers[resolved.id() as usize], offset });
        if let LayerType::Group(group) = resolved.layer_type() {
            group.layers().for_each(|layer| self.add(layer, offset, outline));
        }
    }

    pub fn of_tiles(&self) -> impl Iterator<Item = &Layer<'a>> {
        self.0.iter().filter(|layer| layer.resolved.as_tile_layer().is_some())
    }

    /// For each of [`Layers::of_tiles`], whether its tiles are walls.
    pub fn walls(&self, chosen: Option<&str>) -> Vec<bool> {
        let names = || self.of_tiles().map(|layer| &layer.resolved.name);
        let fold = |name: &str| name.trim().to_lowercase();
        match chosen {
            Some(chosen) if names().any(|name| name == chosen) => {
                names().map(|name| name == chosen).collect()
            }
            Some(chosen) => names().map(|name| fold(name) == fold(chosen)).collect(),
            None => {
                names().map(|name| matches!(&*fold(name), "collision" | "collisions")).collect()
            }
        }
    }

    pub fn descriptions(&self) -> Vec<String> {
        let describe = |layer: &Layer| {
            let kind = match layer.resolved.layer_type() {
                LayerType::Tiles(_) => "tiles",
                LayerType::Objects(_) => "objects",
                LayerType::Image(_) => "image",
                LayerType::Group(_) => "group",
            };
            format!("`{}` ({kind})", excerpt(&layer.resolved.name))
        };
        self.0.iter().map(describe).collect()
    }
}
