//! What a mod says about a component of its own.

use serde::{Deserialize, Serialize};

use crate::DynamicValue;

/// A component that no Rust type stands behind, for [`Schema::define`](crate::Schema::define).
///
/// Build it in code, or deserialize it. In JSON, `version` and each `default` may be left out:
///
/// ```json
/// { "name": "Mana", "version": 1, "fields": [
///     { "name": "now", "type": "f32", "default": 10 },
///     { "name": "spells", "type": { "list": "text" } } ] }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ComponentDescription {
    /// The stable name, which no other component may have.
    pub name: String,
    /// The version of its saved form, 1 by default.
    #[serde(default = "first_version")]
    pub version: u32,
    /// Up to 128 fields. With none, it is a tag.
    #[serde(default)]
    pub fields: Vec<FieldDescription>,
}

/// One field of a [`ComponentDescription`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FieldDescription {
    /// Its name in paths and saves.
    pub name: String,
    /// What it holds.
    #[serde(rename = "type")]
    pub field_type: FieldType,
    /// What it gets where a value or a save leaves it out. `()` stands for zero, `false`, no entity
    /// or an empty text or list.
    #[serde(default = "null")]
    pub default: DynamicValue,
}

/// The type of a field of a run-time component. Each is stored as the Rust type of the same name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum FieldType {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    /// A `String`.
    Text,
    /// An `Option<Entity>`, which prefabs and scenes map as they do an `#[entities]` field.
    Entity,
    /// A `Vec` of any of the others. A list of entities is a `Vec<Entity>`.
    List(Box<FieldType>),
}

impl ComponentDescription {
    /// Version 1 of a component with no fields.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), version: first_version(), fields: Vec::new() }
    }

    /// Sets the version.
    #[must_use]
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Adds a field.
    #[must_use]
    pub fn field(
        mut self,
        name: impl Into<String>,
        field_type: FieldType,
        default: impl Into<DynamicValue>,
    ) -> Self {
        self.fields.push(FieldDescription {
            name: name.into(),
            field_type,
            default: default.into(),
        });
        self
    }
}

impl FieldType {
    /// A list of `item`s.
    pub fn list(item: Self) -> Self {
        Self::List(Box::new(item))
    }
}

fn first_version() -> u32 {
    1
}

fn null() -> DynamicValue {
    ().into()
}
