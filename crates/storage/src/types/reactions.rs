//! What has to happen, besides a copy of bytes, when an entity gains or loses a component.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use super::event_list::{EventInfo, EventList};
use super::log::{log_added, log_removed};
use crate::base::erased::Owned;
use crate::base::memory::{DropFn, drop_fn};
use crate::base::panics::DelayedPanic;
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
    pub(crate) on_add: Option<Hook>,
    pub(crate) on_replace: Option<Hook>,
    pub(crate) on_remove: Option<Hook>,
    has_requirements: bool,
}

/// One hook of one component.
pub(crate) struct Hook {
    /// Keeps the value that left until the hook runs.
    pub(crate) keep: fn(&mut KeptValues, Owned<'_>),
    /// Runs the hook, with the earliest kept value if it takes one. The flag is true for a despawn.
    pub(crate) run: fn(&mut dyn HookHost, &mut KeptValues, Entity, bool),
}

/// A `VecDeque` of one component's values; anything else stands for an empty one.
pub(crate) type KeptValues = Box<dyn Any + Send + Sync>;

/// The world, as far as hooks are concerned here.
pub(crate) trait HookHost: Any {
    fn events(&mut self, event: &'static EventInfo) -> &mut dyn EventList;
}

impl Hook {
    const fn of<T: Component>(run: fn(&mut dyn HookHost, &mut KeptValues, Entity, bool)) -> Self {
        Self { keep: |values, value| kept::<T>(values).push_back(value.take()), run }
    }
}

#[inline]
fn kept<T: Component>(values: &mut KeptValues) -> &mut VecDeque<T> {
    if !values.is::<VecDeque<T>>() {
        *values = Box::new(VecDeque::<T>::new());
    }
    values.downcast_mut().expect("it was just made so")
}

/// A tracked value goes on to its `Removed` event, even if the hook panics.
fn run_on_remove<T: Component>(
    world: &mut dyn HookHost,
    values: &mut KeptValues,
    entity: Entity,
    despawned: bool,
) {
    let Some((hook, value)) = T::HOOKS.on_remove.zip(kept::<T>(values).pop_front()) else { return };
    let mut panic = DelayedPanic::default();
    panic.catch(|| hook(world, entity, &value));
    if let Some(event) =
        const { if T::TRACK_REMOVED { Some(EventInfo::of::<Removed<T>>()) } else { None } }
    {
        world.events(event).outbox().send_to(entity, Removed { entity, value, despawned });
    } else {
        panic.catch(|| drop(value));
    }
    panic.resume();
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
        let (on_add, on_replace, on_remove) = (None, None, None);
        Self {
            type_id,
            is_shared,
            drop,
            added: None,
            removed: None,
            on_add,
            on_replace,
            on_remove,
            has_requirements: false,
        }
    }

    pub(crate) const fn of<T: Component>() -> Self {
        let mut reactions = Self::untracked::<T>(false);
        if T::TRACK_ADDED {
            reactions.added = Some((EventInfo::of::<Added<T>>(), log_added::<T>));
        }
        if T::TRACK_REMOVED {
            reactions.removed = Some((EventInfo::of::<Removed<T>>(), log_removed::<T>));
        }
        if T::HOOKS.on_add.is_some() {
            reactions.on_add = Some(Hook::of::<T>(|world, _, entity, _| {
                T::HOOKS.on_add.into_iter().for_each(|hook| hook(world, entity));
            }));
        }
        if T::HOOKS.on_replace.is_some() {
            reactions.on_replace = Some(Hook::of::<T>(|world, values, entity, _| {
                if let Some((hook, old)) = T::HOOKS.on_replace.zip(kept::<T>(values).pop_front()) {
                    let mut panic = DelayedPanic::default();
                    panic.catch(|| hook(world, entity, &old));
                    panic.catch(|| drop(old));
                    panic.resume();
                }
            }));
        }
        if T::HOOKS.on_remove.is_some() {
            reactions.on_remove = Some(Hook::of::<T>(run_on_remove::<T>));
        }
        reactions.has_requirements = T::HAS_REQUIREMENTS;
        reactions
    }

    /// Whether the occasion takes more than copying or forgetting the component's bytes.
    pub(crate) fn any_on(&self, occasion: Occasion) -> bool {
        let drops = self.drop.is_some();
        self.sets_parent()
            || match occasion {
                Occasion::Gain => {
                    self.added.is_some()
                        || self.on_add.is_some()
                        || self.has_requirements
                        || (drops && self.is_shared)
                }
                Occasion::Overwrite => drops || self.on_replace.is_some() || self.has_requirements,
                Occasion::Loss => self.is_loss_reported() || self.row_drop().is_some(),
            }
    }

    /// Whether a value that is lost goes to a hook or an event.
    pub(crate) fn is_loss_reported(&self) -> bool {
        self.removed.is_some() || self.on_remove.is_some()
    }

    /// The drop of a value that an entity owns.
    #[inline]
    pub(crate) fn row_drop(&self) -> Option<DropFn> {
        self.drop.filter(|_| !self.is_shared)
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
