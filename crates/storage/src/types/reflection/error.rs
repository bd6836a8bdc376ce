//! Why a name, a path, a value or a definition was refused.

use std::fmt;

use crate::encoding::error::ValueError;
use crate::{Entity, EntityError};

/// Why reflection refused a request. Nothing has changed. Types are given by their stable names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReflectError {
    /// The world refused it, most often because the entity is dead.
    Entity(EntityError),
    /// The schema has no component of this name.
    UnknownComponent(String),
    /// The entity has no component of this name.
    MissingComponent(Entity, String),
    /// The source has no pair with the target in a relation of this name.
    MissingPair(Entity, String, Entity),
    /// The world has no resource of this name.
    MissingResource(String),
    /// A path leads nowhere, or a value does not suit its field.
    #[non_exhaustive]
    Value {
        /// The component, the relation or the resource.
        name: String,
        /// Where the fault lies, such as `bag[2].count`; empty for the value as a whole.
        path: String,
        /// What is wrong there.
        cause: String,
    },
    /// A component cannot be defined, or used, in this way.
    #[non_exhaustive]
    Component {
        /// The component.
        name: String,
        /// What is wrong, and what to do about it.
        cause: String,
    },
}

impl ReflectError {
    #[cold]
    pub(crate) fn value(name: impl Into<String>, error: &ValueError) -> Self {
        Self::Value { name: name.into(), path: error.path(), cause: error.cause().to_owned() }
    }

    #[cold]
    pub(crate) fn component(name: impl Into<String>, cause: impl fmt::Display) -> Self {
        Self::Component { name: name.into(), cause: cause.to_string() }
    }

    #[cold]
    pub(crate) fn name_taken(name: impl Into<String>) -> Self {
        Self::component(name, "another component has this name, and a different definition")
    }
}

impl From<EntityError> for ReflectError {
    fn from(error: EntityError) -> Self {
        Self::Entity(error)
    }
}

impl fmt::Display for ReflectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entity(error) => error.fmt(f),
            Self::UnknownComponent(name) => {
                write!(f, "the schema has no component `{name}`; add its type, or define it")
            }
            Self::MissingComponent(entity, name) => write!(f, "entity {entity} has no `{name}`"),
            Self::MissingPair(source, name, target) => {
                write!(f, "entity {source} has no `{name}` pair with {target}")
            }
            Self::MissingResource(name) => write!(f, "the world has no resource `{name}`"),
            Self::Value { name, path, cause } if path.is_empty() => write!(f, "`{name}`: {cause}"),
            Self::Value { name, path, cause } => write!(f, "`{path}` of `{name}`: {cause}"),
            Self::Component { name, cause } => write!(f, "component `{name}`: {cause}"),
        }
    }
}

impl std::error::Error for ReflectError {}
