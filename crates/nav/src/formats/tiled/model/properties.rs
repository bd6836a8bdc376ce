//! The custom properties and the classes that mean something here.
//!
//! A value is checked only where it is used: the `cost` of an item in a shop and the `capacity`
//! of a chest belong to the game.

use std::collections::BTreeMap;
use std::num::{NonZeroU8, NonZeroU32};
use std::rc::Rc;

use super::names;
use crate::formats::input::{Result, text};
use crate::formats::level::MarkerClass;
use crate::formats::tiled::syntax::{Element, whole};

/// The default properties of each class, by its name.
pub(crate) type Classes = BTreeMap<String, Properties>;

#[derive(Clone, Default)]
pub(crate) struct Properties {
    collides: Option<Rc<Element>>,
    /// What another word for `collides` says, such as `solid`.
    is_solid: Option<bool>,
    cost: Option<Rc<Element>>,
    capacity: Option<Rc<Element>>,
}

impl Properties {
    /// Those that are set on `owner` itself.
    pub fn own(owner: &Element, classes: &Classes) -> Self {
        let (mut own, mut members) = (Self::default(), Self::default());
        for property in owner.named("properties").flat_map(|it| it.named("property")) {
            if property.get("type") == Some("class") {
                // As in `physics.collides`. The members of an `item` say nothing of the terrain.
                let class = property.get("propertytype").and_then(|name| classes.get(name));
                let inner = Self::own(property, classes).or(class.unwrap_or(&Self::default()));
                members = members.or(&inner.only_walls());
                continue;
            }
            let name = property.get("name").unwrap_or_default().trim().to_ascii_lowercase();
            let kept = || Some(Rc::new(property.clone()));
            match &*name {
                "collides" => own.collides = kept(),
                "cost" => own.cost = kept(),
                "capacity" => own.capacity = kept(),
                _ => own.is_solid = own.is_solid.max(is_solid(&name, value_of(property))),
            }
        }
        own.or(&members)
    }

    /// Those that are set on `owner`, or else on its class.
    pub fn with_class(owner: &Element, classes: &Classes) -> Self {
        Self::own(owner, classes).or(&Self::of_class(owner.class(), classes))
    }

    pub fn of_class(class: Option<&str>, classes: &Classes) -> Self {
        let is_solid = class.and_then(names::blocks).filter(|&it| it);
        let defaults = class.and_then(|class| classes.get(class)).cloned().unwrap_or_default();
        defaults.or(&Self { is_solid, ..Self::default() })
    }

    pub fn only_walls(self) -> Self {
        Self { cost: None, capacity: None, ..self }
    }

    pub fn or(self, inherited: &Self) -> Self {
        Self {
            collides: self.collides.or_else(|| inherited.collides.clone()),
            is_solid: self.is_solid.or(inherited.is_solid),
            cost: self.cost.or_else(|| inherited.cost.clone()),
            capacity: self.capacity.or_else(|| inherited.capacity.clone()),
        }
    }

    /// Only `collides` itself can say no: games paint collision layers with any tile at hand,
    /// `walkable` grass included.
    pub fn collides(&self) -> Result<Option<bool>> {
        let stated = parse_property(&self.collides, "collides", "true or false", parse_bool)?;
        Ok(stated.or(self.is_solid.filter(|&it| it)))
    }

    /// Whether their owner blocks on a layer that says `by_layer`. A no from either wins, and if
    /// neither says anything, it blocks if it has collision shapes.
    pub fn blocks_on(&self, by_layer: Option<bool>, has_shapes: bool) -> Result<bool> {
        Ok(by_layer != Some(false) && self.collides()?.or(by_layer).unwrap_or(has_shapes))
    }

    pub fn cost(&self) -> Result<Option<NonZeroU8>> {
        parse_property(&self.cost, "cost", "a whole number from 1 to 255", |it| {
            whole(it).parse().ok()
        })
    }

    pub fn capacity(&self) -> Result<Option<u32>> {
        let parse = |value: &str| whole(value).parse().ok().map(NonZeroU32::get);
        parse_property(&self.capacity, "capacity", "a whole number from 1", parse)
    }
}

pub(crate) fn marker_class(class: &str) -> Option<MarkerClass> {
    let all = [MarkerClass::Seat, MarkerClass::Exit, MarkerClass::Place];
    all.into_iter().find(|marker| class.trim().eq_ignore_ascii_case(&marker.to_string()))
}

fn parse_property<T>(
    property: &Option<Rc<Element>>,
    name: &'static str,
    expected: &'static str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(property) = property else { return Ok(None) };
    let value = value_of(property);
    let fault = || property.fault_in("value", text::bad_number(value, name, expected));
    parse(value).map(Some).ok_or_else(fault)
}

fn value_of(property: &Element) -> &str {
    property.get("value").unwrap_or(&property.text).trim()
}

/// A property with no value is a flag, as in maps from before Tiled had types.
fn is_solid(name: &str, value: &str) -> Option<bool> {
    Some(names::blocks(name)? == (value.is_empty() || parse_bool(value)?))
}

fn parse_bool(value: &str) -> Option<bool> {
    match &*whole(value).to_ascii_lowercase() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}
