//! How values and links are spelled in TOML, in both directions.

use std::fmt;
use std::num::NonZeroU32;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};
use toml_writer::TomlWrite;

use super::fault::Fault;
use crate::Entity;
use crate::encoding::dynamic::{Data, DynamicValue};

/// The table that is no entity.
pub(super) const VERSIONS: &str = "versions";
// The keys of an entity that name no type.
pub(super) const PARENT: &str = "parent";
pub(super) const DISABLED: &str = "disabled";
pub(super) const SOURCES: &str = "sources";
pub(super) const KEYWORDS: [&str; 3] = [PARENT, DISABLED, SOURCES];

pub(super) type Key<'a> = Spanned<DeString<'a>>;
pub(super) type Value<'a> = Spanned<DeValue<'a>>;

/// The id of the member at this position in a text. It has the generation of a dead link, by which
/// the writer tells it from any other struct with an index and a generation.
pub(super) fn stand_in(position: usize) -> Entity {
    Entity { index: position as u32, generation: NonZeroU32::MAX }
}

pub(super) fn in_file_order<'t, 'a>(table: &'t DeTable<'a>) -> Vec<(&'t Key<'a>, &'t Value<'a>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

/// TOML has no null, so `{}` serves as one.
pub(super) fn dynamic(value: &Value<'_>) -> Result<DynamicValue, Fault> {
    let too_large = || Fault::at(value, "the number is too large");
    Ok(DynamicValue(match value.get_ref() {
        DeValue::String(text) => Data::Text(text.to_string()),
        &DeValue::Boolean(it) => Data::Bool(it),
        DeValue::Datetime(it) => Data::Text(it.to_string()),
        DeValue::Integer(it) => match i128::from_str_radix(it.as_str(), it.radix()) {
            Ok(number @ ..0) => Data::Negative(number),
            Ok(number) => Data::Natural(number.unsigned_abs()),
            Err(_) => Data::Natural(
                u128::from_str_radix(it.as_str(), it.radix()).map_err(|_| too_large())?,
            ),
        },
        DeValue::Float(it) => {
            let is_meant = |number: &f64| !number.is_infinite() || it.as_str().ends_with("inf");
            Data::Double(it.as_str().parse().ok().filter(is_meant).ok_or_else(too_large)?.to_bits())
        }
        DeValue::Array(items) => Data::List(items.iter().map(dynamic).collect::<Result<_, _>>()?),
        DeValue::Table(table) if table.is_empty() => Data::Unit,
        DeValue::Table(table) => {
            let field =
                |(key, value): (&Key<'_>, _)| Ok((key.get_ref().to_string(), dynamic(value)?));
            Data::Struct(in_file_order(table).into_iter().map(field).collect::<Result<_, _>>()?)
        }
    }))
}

/// Appends values to a text.
pub(super) struct Speller<'a> {
    pub(super) text: String,
    /// Of the members.
    pub(super) labels: &'a [String],
}

impl<'a> Speller<'a> {
    /// The empty one for a dead link; `None` if it is no link.
    fn label(&self, value: &DynamicValue) -> Option<&'a str> {
        let link = value.as_entity().filter(|it| it.generation == NonZeroU32::MAX)?;
        Some(self.labels.get(link.index as usize).map_or("", String::as_str))
    }

    fn key(&self, key: &DynamicValue) -> Option<String> {
        match &key.0 {
            Data::Text(text) | Data::Variant(text, None) => Some(text.clone()),
            Data::Natural(_) | Data::Negative(_) => Some(key.to_string()),
            _ => self.label(key).map(str::to_owned),
        }
    }

    pub(super) fn value(&mut self, value: &DynamicValue) -> fmt::Result {
        if let Some(label) = self.label(value) {
            return self.text.value(label);
        }
        match &value.0 {
            Data::Unit | Data::Optional(None) => self.punctuation("{}"),
            Data::Bool(it) => self.text.value(it),
            Data::Negative(it) => self.text.value(it),
            Data::Natural(it) => self.text.value(it),
            &Data::Single(bits) => {
                // It is read as an `f64` first, and rounding twice can miss.
                let number = f32::from_bits(bits);
                let shortest = number.to_string().parse().ok();
                self.text
                    .value(shortest.filter(|&it| it as f32 == number).unwrap_or(f64::from(number)))
            }
            &Data::Double(bits) => self.text.value(f64::from_bits(bits)),
            Data::Text(text) | Data::Variant(text, None) => self.text.value(text.as_str()),
            Data::Bytes(bytes) => self.list(bytes, |this, byte| this.text.value(byte)),
            Data::Optional(Some(content)) => self.value(content),
            Data::Variant(name, Some(content)) => self.table([(name, &**content)], Self::value),
            Data::List(items) | Data::Set(items) => self.list(items, Self::value),
            Data::Struct(fields) => self.table(fields.iter().map(|(k, v)| (k, v)), Self::value),
            Data::Map(entries) => {
                let keyed = entries.iter().map(|(key, value)| Some((self.key(key)?, value)));
                // An empty table would read as `None`.
                match keyed.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) {
                    Some(keyed) => self.table(keyed, Self::value),
                    None => self.list(entries, |this, (k, v)| this.list([k, v], Self::value)),
                }
            }
        }
    }

    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.punctuation("[")?;
        for (nth, item) in items.into_iter().enumerate() {
            self.punctuation(if nth == 0 { "" } else { ", " })?;
            write(self, item)?;
        }
        self.punctuation("]")
    }

    pub(super) fn table<T>(
        &mut self,
        entries: impl IntoIterator<Item = (impl AsRef<str>, T)>,
        write: impl Fn(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        let mut is_empty = true;
        for (key, value) in entries {
            self.punctuation(if std::mem::take(&mut is_empty) { "{ " } else { ", " })?;
            self.text.key(key.as_ref())?;
            self.punctuation(" = ")?;
            write(self, value)?;
        }
        self.punctuation(if is_empty { "{}" } else { " }" })
    }

    pub(super) fn punctuation(&mut self, marks: &str) -> fmt::Result {
        fmt::Write::write_str(&mut self.text, marks)
    }
}
