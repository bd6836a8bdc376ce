//! The layers of a map from the bottom up, with groups opened. Hidden layers count too.

use std::collections::BTreeSet;

use super::assets::Assets;
use super::names;
use super::object::Object;
use super::properties::Properties;
use super::tileset::Tilesets;
use crate::formats::input::{ReadCause, Result, TiledFault, excerpt};
use crate::formats::tiled::plane::Point;
use crate::formats::tiled::syntax::Element;

/// Chooses no layer, unless one has this name.
const NO_LAYER: &str = "none";

pub(crate) struct Layer<'a> {
    pub element: &'a Element,
    pub content: Content,
    /// In pixels on the screen, with the offsets of the groups around it.
    pub offset: Point,
    /// What it says of all that it holds, or else what the nearest group around it says.
    pub collides: Option<bool>,
    /// Its own name, or that of a group around it, if that sounds like walls.
    pub wall_like_name: Option<&'a str>,
}

pub(crate) enum Content {
    Tiles,
    Objects(Vec<Object>),
    /// An image layer, or a group.
    Nothing,
}

/// `chosen` takes the place of the usual names of collision layers, unless it is empty.
pub(crate) fn read<'a>(
    map: &'a Element,
    chosen: &[String],
    tilesets: &Tilesets,
    assets: &mut Assets,
) -> Result<Vec<Layer<'a>>> {
    let mut all = Vec::new();
    flatten(map, None, &mut all);
    let chosen = (!chosen.is_empty()).then(|| find_chosen(map, &all, chosen)).transpose()?;
    let mut layers: Vec<Layer> = Vec::new();
    for (element, group) in all {
        let content = match &*element.name {
            "layer" => Content::Tiles,
            "objectgroup" => {
                let objects = element.named("object").map(|it| assets.object(it, Some(tilesets)));
                Content::Objects(objects.collect::<Result<_>>()?)
            }
            _ => Content::Nothing,
        };
        let name = name_of(element);
        let stated = Properties::with_class(element, assets.classes).collides()?;
        let collides = match &chosen {
            Some(chosen) => chosen.contains(name).then_some(true).or(stated),
            None => stated.or(names::is_collision_layer(name).then_some(true)),
        };
        let group = group.map(|index| &layers[index]);
        let [x, y] = element.point(["offsetx", "offsety"], [0.0, 0.0])?;
        let wall_like_name = names::sounds_like_walls(name).then_some(name);
        layers.push(Layer {
            element,
            content,
            offset: group.map_or([x, y], |group| [group.offset[0] + x, group.offset[1] + y]),
            collides: collides.or(group.and_then(|group| group.collides)),
            wall_like_name: wall_like_name.or(group.and_then(|group| group.wall_like_name)),
        });
    }
    Ok(layers)
}

/// A layer, and the index of its group.
type Entry<'a> = (&'a Element, Option<usize>);

fn flatten<'a>(parent: &'a Element, group: Option<usize>, all: &mut Vec<Entry<'a>>) {
    for layer in parent.children.iter().filter(|child| kind_of(child).is_some()) {
        all.push((layer, group));
        if layer.name == "group" {
            flatten(layer, Some(all.len() - 1), all);
        }
    }
}

/// The names as the map spells them. Letter case matters only where it tells two apart.
fn find_chosen<'a>(
    map: &Element,
    all: &[Entry<'a>],
    chosen: &[String],
) -> Result<BTreeSet<&'a str>> {
    let usable = all.iter().filter(|(layer, _)| layer.name != "imagelayer");
    let names: BTreeSet<_> = usable.map(|(layer, _)| name_of(layer)).collect();
    let fold = |name: &str| name.trim().to_lowercase();
    let mut found = BTreeSet::new();
    for wanted in chosen {
        let alike: Vec<&str> = match names.get(&**wanted) {
            Some(exact) => vec![exact],
            None => names.iter().copied().filter(|name| fold(name) == fold(wanted)).collect(),
        };
        if alike.is_empty() && fold(wanted) != NO_LAYER {
            let layers = all.iter().map(|(layer, _)| describe(layer)).collect();
            let fault = TiledFault::NoSuchLayer { name: excerpt(wanted), layers };
            return Err(ReadCause::Tiled(fault).in_file(&map.file));
        }
        found.extend(alike);
    }
    Ok(found)
}

pub(crate) fn describe(layer: &Element) -> String {
    format!("`{}` ({})", excerpt(name_of(layer)), kind_of(layer).unwrap_or_default())
}

fn name_of(layer: &Element) -> &str {
    layer.get("name").unwrap_or_default()
}

fn kind_of(element: &Element) -> Option<&'static str> {
    match &*element.name {
        "layer" => Some("tiles"),
        "objectgroup" => Some("objects"),
        "imagelayer" => Some("image"),
        "group" => Some("group"),
        _ => None,
    }
}
