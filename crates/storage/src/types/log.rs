//! The events in which the world itself reports additions and removals.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use super::descriptor::{Descriptor, DescriptorOf, Traits};
use super::event_list::EventList;
use crate::base::erased::{AnySlice, Owned};
use crate::{Component, Entity, Event};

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
    const DESCRIPTOR: DescriptorOf<Self> = &Descriptor::new(
        || format!("Added<{}>", (T::DESCRIPTOR.name)()),
        false,
        1,
        Traits {
            clone: Some(|it| Self { ..*it }),
            hash: Some(|it, hasher| {
                it.entity.hash(hasher);
                true
            }),
            #[cfg(feature = "serde")]
            in_parts: Some((
                |it, writer| writer.write_plain(&it.entity),
                |input| Ok(Self { entity: input.plain()?, component: PhantomData }),
            )),
            ..Traits::NONE
        },
    );
    const IS_SENT: bool = T::TRACK_ADDED;

    fn require_sent() {
        T::require_tracking::<true>();
    }
}

/// What a save holds of a [`Removed`] before its value.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Loss {
    entity: Entity,
    despawned: bool,
}

impl<T: Component> Removed<T> {
    const TRAITS: Traits<Self> = Traits {
        clone: if T::DESCRIPTOR.traits.can_clone() {
            Some(|it| Self {
                value: T::DESCRIPTOR.traits.clone_of(&it.value).expect("it can be cloned"),
                ..*it
            })
        } else {
            None
        },
        hash: Some(|it, hasher| {
            (it.entity, it.despawned).hash(hasher);
            T::DESCRIPTOR.erased().hash_state(AnySlice::of(&it.value), hasher).is_ok()
        }),
        #[cfg(feature = "serde")]
        in_parts: Some((
            |it, writer| {
                writer.write_plain(&Loss { entity: it.entity, despawned: it.despawned })?;
                T::DESCRIPTOR.erased().save(AnySlice::of(&it.value), writer)
            },
            |input| {
                let Loss { entity, despawned } = input.plain()?;
                let value = T::DESCRIPTOR.traits.load_one(T::DESCRIPTOR.version, input)?;
                Ok(Self { entity, despawned, value })
            },
        )),
        ..Traits::NONE
    };
}

impl<T: Component> Event for Removed<T> {
    const DESCRIPTOR: DescriptorOf<Self> = &Descriptor {
        rust_name: T::DESCRIPTOR.rust_name,
        ..Descriptor::new(
            || format!("Removed<{}>", (T::DESCRIPTOR.name)()),
            T::DESCRIPTOR.transient,
            T::DESCRIPTOR.version,
            Self::TRAITS,
        )
    };
    const IS_SENT: bool = T::TRACK_REMOVED;

    fn require_sent() {
        T::require_tracking::<false>();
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
    const DESCRIPTOR: DescriptorOf<Self> =
        &Descriptor::new(|| "throng::Vanished".to_owned(), true, 1, Traits::NONE);
    const IS_EXTERNAL: bool = true;
}

pub(crate) fn log_added<T: Component>(events: &mut dyn EventList, entity: Entity) {
    events.outbox().send_to(entity, Added::<T> { entity, component: PhantomData });
}

pub(crate) fn log_removed<T: Component>(
    events: &mut dyn EventList,
    entity: Entity,
    value: Owned<'_>,
    despawned: bool,
) {
    events.outbox().send_to(entity, Removed::<T> { entity, value: value.take(), despawned });
}
