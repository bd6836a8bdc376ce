//! What a correct program can meet when it asks for an entity.

use std::fmt;

use crate::Entity;

/// Why an operation on an entity did nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntityError {
    /// The entity was despawned, or never lived in this world.
    NotAlive(Entity),
    /// The entity lacks the component, which is given by its Rust name.
    MissingComponent(Entity, &'static str),
    /// The entity is alive, but the query does not match it.
    NotMatched(Entity),
    /// The entity was asked for twice in one mutable borrow.
    Repeated(Entity),
    /// The entity named in a [`ChildOf`](crate::ChildOf) is not alive.
    ParentNotAlive(Entity),
    /// The child would become its own ancestor.
    Cycle {
        /// The entity that was to get a parent.
        child: Entity,
        /// The child itself, or one of its descendants.
        parent: Entity,
    },
}

impl fmt::Display for EntityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAlive(entity) => write!(f, "entity {entity} is not alive"),
            Self::MissingComponent(entity, name) => write!(f, "entity {entity} has no `{name}`"),
            Self::NotMatched(entity) => write!(f, "entity {entity} does not match the query"),
            Self::Repeated(entity) => write!(f, "entity {entity} is borrowed mutably twice"),
            Self::ParentNotAlive(parent) => write!(f, "the parent, {parent}, is not alive"),
            Self::Cycle { child, parent } => {
                write!(f, "as a child of {parent}, entity {child} would be its own ancestor")
            }
        }
    }
}

impl std::error::Error for EntityError {}

/// A query was asked for its only entity, and has none or several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotSingle {
    /// How many entities it has.
    pub count: usize,
}

impl fmt::Display for NotSingle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the query matches {} entities, not exactly one", self.count)
    }
}

impl std::error::Error for NotSingle {}
