//! The custom properties and the classes that mean something here.
//!
//! A value is checked only where it is used: the `cost` of an item in a shop and the `capacity`
//! of a chest belong to the game.

use std::collections::BTreeMap;
use std::num::{NonZeroU8, NonZeroU32};
use std::rc::Rc;

use super::names;
use crate::building::Keys;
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
    keys: Option<Rc<Element>>,
    opening: Option<Rc<Element>>,
    locked: Option<Rc<Element>>,
    one_way: Option<Rc<Element>>,
    to: Option<Rc<Element>>,
    level: Option<Rc<Element>>,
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
                "keys" => own.keys = kept(),
                "opening" => own.opening = kept(),
                "locked" => own.locked = kept(),
                "one_way" | "oneway" | "one-way" | "one way" => own.one_way = kept(),
                "to" => own.to = kept(),
                "level" => own.level = kept(),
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
        Self { collides: self.collides, is_solid: self.is_solid, ..Self::default() }
    }

    pub fn or(self, inherited: &Self) -> Self {
        Self {
            collides: self.collides.or_else(|| inherited.collides.clone()),
            is_solid: self.is_solid.or(inherited.is_solid),
            cost: self.cost.or_else(|| inherited.cost.clone()),
            capacity: self.capacity.or_else(|| inherited.capacity.clone()),
            keys: self.keys.or_else(|| inherited.keys.clone()),
            opening: self.opening.or_else(|| inherited.opening.clone()),
            locked: self.locked.or_else(|| inherited.locked.clone()),
            one_way: self.one_way.or_else(|| inherited.one_way.clone()),
            to: self.to.or_else(|| inherited.to.clone()),
            level: self.level.or_else(|| inherited.level.clone()),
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

    pub fn keys(&self) -> Result<Keys> {
        let parse = |value: &str| {
            let mut numbers = value.split([',', ';', ' ']).filter(|it| !it.is_empty());
            numbers.try_fold(Keys::NONE, |keys, number| {
                let number = whole(number).parse().ok().filter(|&it| it < Keys::COUNT)?;
                Some(keys | Keys::key(number))
            })
        };
        let expected = "numbers from 0 to 31, such as `0, 3`";
        Ok(parse_property(&self.keys, "keys", expected, parse)?.unwrap_or_default())
    }

    pub fn opening(&self) -> Result<u8> {
        let parse = |value: &str| whole(value).parse().ok();
        let expected = "a whole number of steps from 0 to 255";
        Ok(parse_property(&self.opening, "opening", expected, parse)?.unwrap_or(0))
    }

    pub fn is_locked(&self) -> Result<bool> {
        Ok(parse_property(&self.locked, "locked", "true or false", parse_bool)? == Some(true))
    }

    pub fn is_one_way(&self) -> Result<bool> {
        Ok(parse_property(&self.one_way, "one_way", "true or false", parse_bool)? == Some(true))
    }

    pub fn level(&self) -> Result<Option<i32>> {
        parse_property(&self.level, "level", "a whole number", |it| whole(it).parse().ok())
    }

    /// The id of the object that `to` refers to. Tiled writes 0 for none. Any other text, such as the
    /// name of a map, is the game's.
    pub fn next_stop(&self) -> Option<u32> {
        whole(value_of(self.to.as_ref()?)).parse().ok().filter(|&id| id != 0)
    }

    /// Whether they say what only a door of Throng's would.
    pub fn describe_a_door(&self) -> bool {
        self.keys.is_some() || self.opening.is_some()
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
