//! The saved values that belong to no entity, as they are read with no schema.

use std::fmt;

use crate::encoding::dynamic::DynamicValue;
use crate::encoding::values::Run;
use crate::types::input::{SavedType, SavedValue};

pub(crate) struct Global<'a> {
    pub(crate) kind: GlobalKind,
    pub(crate) name: &'a str,
    pub(crate) of_type: &'a SavedType,
    pub(crate) run: &'a Run,
    /// Makes one value of those in the run; `None` if the run has just one.
    pub(crate) combine: Option<Combine<'a>>,
}

type Combine<'a> = Box<dyn Fn(Vec<DynamicValue>) -> DynamicValue + 'a>;

impl<'a> Global<'a> {
    pub(crate) fn of(kind: GlobalKind, name: &'a str, value: &'a SavedValue) -> Self {
        Self { kind, name, of_type: &value.of_type, run: &value.bytes, combine: None }
    }
}

/// A kind of value that belongs to no entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum GlobalKind {
    /// It goes by its type's stable name.
    Resource,
    /// The queue of one type of event, with its readers. It goes by the type's stable name.
    Events,
    /// A system's `Local`. It goes by the system's key.
    Local,
}

impl fmt::Display for GlobalKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Resource => "resource",
            Self::Events => "events",
            Self::Local => "local",
        })
    }
}
