//! The custom properties that mean something here.
//!
//! A value is judged only where it is used: the `cost` of an item in a shop and the `capacity`
//! of a chest belong to the game.

use std::num::{NonZeroU8, NonZeroU32};

use tiled::PropertyValue;

use super::element::Element;
use crate::formats::{ReadError, text};

const NAMES: [&str; 3] = ["collides", "cost", "capacity"];

/// The `property` elements of a map and of the files that it names.
#[derive(Default)]
pub(super) struct Properties(Vec<Element>);

impl Properties {
    /// XML for the properties of `owner`, with an index into `self` as the value of each.
    pub fn write(&mut self, owner: &Element) -> String {
        let mut xml = String::new();
        for property in owner.named("properties").flat_map(|it| it.named("property")) {
            let name = property.get("name").unwrap_or_default().trim().to_ascii_lowercase();
            if NAMES.contains(&&*name) {
                xml += &format!("<property name='{name}' type='object' value='{}'/>", self.0.len());
                self.0.push(property.clone());
            }
        }
        format!("<properties>{xml}</properties>")
    }

    pub fn collides(&self, of: &tiled::Properties) -> Result<bool, ReadError> {
        let parse = |value: &str| match &*value.to_ascii_lowercase() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        };
        Ok(self.value(of, "collides", "true or false", parse)? == Some(true))
    }

    pub fn cost(&self, of: &tiled::Properties) -> Result<Option<NonZeroU8>, ReadError> {
        self.value(of, "cost", "a whole number from 1 to 255", |value| whole(value).parse().ok())
    }

    pub fn capacity(&self, of: &tiled::Properties) -> Result<Option<u32>, ReadError> {
        let parse = |value: &str| whole(value).parse().ok().map(NonZeroU32::get);
        self.value(of, "capacity", "a whole number from 1", parse)
    }

    fn value<T>(
        &self,
        of: &tiled::Properties,
        name: &'static str,
        expected: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, ReadError> {
        let Some(&PropertyValue::ObjectValue(index)) = of.get(name) else { return Ok(None) };
        let property = &self.0[index as usize];
        let value = property.get("value").unwrap_or(&property.text).trim();
        let fault = || property.fault_in("value", text::bad_number(value, name, expected));
        parse(value).map(Some).ok_or_else(fault)
    }
}

/// A property of type `float` may hold a whole number too.
fn whole(value: &str) -> &str {
    value.strip_suffix(".0").unwrap_or(value)
}
