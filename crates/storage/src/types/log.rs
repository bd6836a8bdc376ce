//! The events in which the world itself reports additions and removals.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use super::description::Description;
use super::event_list::EventList;
use crate::base::hasher::StateHasher;
use crate::{Component, Entity, Event, SnapshotError, Unhashable};

/// The [`Event`] that an entity gained a `#[component(track_added)]` component, by a spawn or an
/// insertion. Overwriting a value is no gain.
///
/// There is exactly one for each gain, in the order of the commands, addressed to the entity.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// #[component(track_added, track_removed)]
/// struct Seat(u8);
///
/// let mut world = World::new();
/// let mut added = world.event_cursor::<Added<Seat>>();
/// let mut removed = world.event_cursor::<Removed<Seat>>();
/// let pupil = world.spawn(Seat(7));
/// world.despawn(pupil).unwrap();
///
/// assert_eq!(added.reader(&world).read().next().unwrap().entity, pupil);
/// assert_eq!(removed.reader(&world).read().next().unwrap().value.0, 7);
/// ```
pub struct Added<T> {
    /// It may have lost the component again by the time the event is read.
    pub entity: Entity,
    component: PhantomData<fn() -> T>,
}

impl<T> fmt::Debug for Added<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Added").field("entity", &self.entity).finish_non_exhaustive()
    }
}

/// The [`Event`] that an entity lost a `#[component(track_removed)]` component, by a removal or a
/// despawn. Overwriting a value is no loss: the old one is dropped at once.
///
/// The event owns the value. Any number of readers borrow it, and it is dropped with the event,
/// at the start of a tick. See [`Added`] for an example.
#[derive(Debug)]
#[non_exhaustive]
pub struct Removed<T> {
    /// The entity that had the component.
    pub entity: Entity,
    /// Its last value.
    pub value: T,
    /// Whether the whole entity went, not just the component.
    pub despawned: bool,
}

impl<T: Component> Event for Added<T> {
    const DESCRIPTOR: Description<Self> = Description {
        name: || format!("Added<{}>", (T::DESCRIPTOR.name)()),
        ..Description::OPAQUE
    };
    const IS_SENT: bool = T::TRACK_ADDED;

    fn require_sent() {
        T::require_tracking::<true>();
    }

    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        self.entity.hash(hasher);
        Ok(())
    }

    fn duplicate(&self) -> Result<Self, SnapshotError> {
        Ok(Self { ..*self })
    }

    #[cfg(feature = "serde")]
    fn save(
        &self,
        writer: &mut crate::encoding::values::ValueWriter,
    ) -> Result<(), crate::SaveError> {
        writer.write_plain(&self.entity);
        Ok(())
    }

    #[cfg(feature = "serde")]
    fn load(input: &mut crate::types::saved::Input<'_>) -> Result<Self, crate::LoadError> {
        Ok(Self { entity: input.plain()?, component: PhantomData })
    }
}

/// What a save holds of a [`Removed`] before its value.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Loss {
    entity: Entity,
    despawned: bool,
}

impl<T: Component> Event for Removed<T> {
    const DESCRIPTOR: Description<Self> = Description {
        name: || format!("Removed<{}>", (T::DESCRIPTOR.name)()),
        transient: T::DESCRIPTOR.transient,
        version: T::DESCRIPTOR.version,
        ..Description::OPAQUE
    };
    const IS_SENT: bool = T::TRACK_REMOVED;

    fn require_sent() {
        T::require_tracking::<false>();
    }

    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        (self.entity, self.despawned).hash(hasher);
        T::DESCRIPTOR.hash_state(&self.value, hasher)
    }

    fn duplicate(&self) -> Result<Self, SnapshotError> {
        Ok(Self { value: T::DESCRIPTOR.duplicate(&self.value)?, ..*self })
    }

    #[cfg(feature = "serde")]
    fn save(
        &self,
        writer: &mut crate::encoding::values::ValueWriter,
    ) -> Result<(), crate::SaveError> {
        writer.write_plain(&Loss { entity: self.entity, despawned: self.despawned });
        T::DESCRIPTOR.save(&self.value, writer)
    }

    #[cfg(feature = "serde")]
    fn load(input: &mut crate::types::saved::Input<'_>) -> Result<Self, crate::LoadError> {
        let Loss { entity, despawned } = input.plain()?;
        Ok(Self { entity, despawned, value: input.value(&T::DESCRIPTOR)? })
    }
}

/// The [`Event`] that an entity which was alive before a [restore](crate::World::restore) or a load
/// is not alive after it. They come by ascending index, and the same id may be spawned again later.
///
/// The simulation must not learn that it was rolled back, so only the world's owner and read-only
/// schedules can read this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vanished {
    /// The entity that is gone.
    pub entity: Entity,
}

impl Event for Vanished {
    const DESCRIPTOR: Description<Self> = Description {
        name: || "throng::Vanished".to_owned(),
        transient: true,
        ..Description::OPAQUE
    };
    const IS_FOR_ONLOOKERS: bool = true;
}

pub(crate) fn log_added<T: Component>(events: &mut dyn EventList, entity: Entity) {
    events.outbox().send_to(entity, Added::<T> { entity, component: PhantomData });
}

pub(crate) fn log_removed<T: Component>(
    events: &mut dyn EventList,
    entity: Entity,
    value: T,
    despawned: bool,
) {
    events.outbox().send_to(entity, Removed { entity, value, despawned });
}
