//! What a correct program can meet when it asks for an entity, or for a copy of a world.

use std::fmt;

use super::bounds::bound_hint;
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
    /// The pair would close a cycle in an `acyclic` relation.
    RelationCycle {
        /// The entity that was to get a target.
        source: Entity,
        /// The source itself, or an entity that leads to it.
        target: Entity,
    },
    /// There is no such pair to move.
    NotRelated {
        /// The entity that lacks the target.
        source: Entity,
        /// The entity that lacks the source.
        target: Entity,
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
            Self::RelationCycle { source, target } => {
                write!(
                    f,
                    "a pair from {source} to {target} would close a cycle in an acyclic relation"
                )
            }
            Self::NotRelated { source, target } => {
                write!(f, "entity {source} does not have {target} as a target of the relation")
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

/// Why a world cannot be copied or restored. Types and systems are given by their Rust names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// A value is neither `Clone` nor transient.
    NotClone(&'static str),
    /// A transient component has no `Default` to stand in for it.
    NotDefault(&'static str),
    /// The snapshot is a `Default` that has never been filled.
    Empty,
    /// What the snapshot holds for this live system does not suit it, such as a `Local` of another type.
    SystemState(&'static str),
    /// A tick or a change with hooks is under way, so the world holds only a part of it.
    MidTick,
    /// A panic cut the last tick short, so the world holds only a part of it.
    AfterPanic,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotClone(name) => write!(
                f,
                "`{name}` cannot be copied; derive `Clone` for it, or mark it as `transient` in \
                 its derive if it has no effect on the simulation{}",
                bound_hint(name, "Clone")
            ),
            Self::Empty => f.write_str("the snapshot is empty; fill it with `snapshot_into` first"),
            Self::SystemState(system) => write!(
                f,
                "the snapshot's state for system `{system}` is that of another system of its name, \
                 or has a `Local` of another type; give the system a new name with `named`"
            ),
            Self::MidTick => f.write_str(
                "a tick is under way, or hooks are, and a queued closure or a hook sees only a part \
                 of that; set a flag there, and copy, save or replace the world once `tick` has \
                 returned",
            ),
            Self::AfterPanic => f.write_str(
                "a panic cut the last tick short, so the world holds only a part of it; restore a \
                 snapshot, load a save or run another tick first",
            ),
            Self::NotDefault(name) => write!(
                f,
                "the transient component `{name}` needs `Default`, for entities that come back{}",
                bound_hint(name, "Default")
            ),
        }
    }
}

impl std::error::Error for SnapshotError {}
