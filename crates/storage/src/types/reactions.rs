//! What has to happen, besides a copy of bytes, when an entity gains or loses a component.

use std::any::TypeId;

use super::event_list::{EventInfo, EventList};
use super::log::{log_added, log_removed};
use crate::base::erased::Owned;
use crate::base::memory::{DropFn, drop_fn};
use crate::{Added, ChildOf, Component, Entity, Removed};

/// The table of reactions of one component type. Whether a change may take a short cut follows
/// from [`any_on`](Self::any_on) alone.
pub(crate) struct Reactions {
    type_id: TypeId,
    /// Whether the value is interned, so that no row owns it and that of a bundle is surplus.
    is_shared: bool,
    pub(crate) drop: Option<DropFn>,
    pub(crate) added: Option<(&'static EventInfo, LogAdded)>,
    pub(crate) removed: Option<(&'static EventInfo, LogRemoved)>,
}

type LogAdded = fn(&mut dyn EventList, Entity);
type LogRemoved = fn(&mut dyn EventList, Entity, Owned<'_>, bool);

/// What a change does to one component of one entity.
#[derive(Clone, Copy)]
pub(crate) enum Occasion {
    Gain,
    Overwrite,
    Loss,
}

/// Whoever keeps the queues that components log to.
pub(crate) trait Logs {
    /// Makes the type's queue if there is none. Panics if another type has its name.
    fn open(&mut self, event: &'static EventInfo);
}

impl Reactions {
    /// For a type that can only need a drop.
    pub(crate) const fn untracked<T: 'static>(is_shared: bool) -> Self {
        let (type_id, drop) = (TypeId::of::<T>(), drop_fn::<T>());
        Self { type_id, is_shared, drop, added: None, removed: None }
    }

    pub(crate) const fn of<T: Component>() -> Self {
        let mut reactions = Self::untracked::<T>(false);
        if T::TRACK_ADDED {
            reactions.added = Some((EventInfo::of::<Added<T>>(), log_added::<T>));
        }
        if T::TRACK_REMOVED {
            reactions.removed = Some((EventInfo::of::<Removed<T>>(), log_removed::<T>));
        }
        reactions
    }

    /// Whether the occasion takes more than copying or forgetting the component's bytes.
    pub(crate) fn any_on(&self, occasion: Occasion) -> bool {
        let drops = self.drop.is_some();
        self.sets_parent()
            || match occasion {
                Occasion::Gain => self.added.is_some() || (drops && self.is_shared),
                Occasion::Overwrite => drops,
                Occasion::Loss => self.removed.is_some() || (drops && !self.is_shared),
            }
    }

    /// Whether the component is [`ChildOf`], which the hierarchy follows.
    pub(crate) fn sets_parent(&self) -> bool {
        self.type_id == TypeId::of::<ChildOf>()
    }

    pub(crate) fn open_logs(&self, logs: &mut dyn Logs) {
        let events = [self.added.map(|it| it.0), self.removed.map(|it| it.0)];
        events.into_iter().flatten().for_each(|event| logs.open(event));
    }
}
