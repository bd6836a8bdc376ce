//! Immediate changes that need no batch, because they only copy bytes and drop values.
//!
//! Each function leaves the storage exactly as a batch of that one operation would. Its caller has
//! found the transition for that bundle and that row's group, and has seen that nothing else reacts.

use std::num::NonZeroUsize;

use super::copy::{give_up_row, relocate, vacate};
use super::edits::BatchBuffers;
use super::writes::{mark_bundle, write, write_columns, write_new, write_typed};
use crate::base::panics::{AbortOnUnwind, DelayedPanic};
use crate::layout::entities::Place;
use crate::layout::ids::{GroupId, Location};
use crate::layout::marks::BY_ROW;
use crate::layout::mask::RowMask;
use crate::layout::storage::Storage;
use crate::layout::transition::Transition;
use crate::types::payload::Payload;
use crate::{Bundle, Columns, Entity};

#[inline(always)]
pub(crate) fn spawn<B: Bundle>(storage: &mut Storage, transition: Transition, bundle: B) -> Entity {
    let entity = storage.entities.allocate(Place::Edit(0));
    change_rows(storage, |storage| {
        let location = place_new(storage, entity, transition.to);
        write_new(storage, transition, bundle, location);
    });
    entity
}

/// Apart from [`spawn`], so that it is not compiled for each bundle.
fn place_new(storage: &mut Storage, entity: Entity, group: GroupId) -> Location {
    let location = storage.push_row(group, entity);
    storage.entities.set_place(entity, Place::Row(location));
    location
}

#[inline(always)]
pub(crate) fn insert(
    storage: &mut Storage,
    entity: Entity,
    (location, transition): (Location, Transition),
    payload: Payload<'_>,
) {
    change_rows(storage, |storage| {
        let mut location = location;
        // A row that moves is marked as it enters its chunk.
        if storage.chunks[location.chunk()].group != transition.to {
            location = relocate(storage, entity, location, transition.to);
        } else if storage.is_watched() {
            mark_bundle(storage, transition.bundle, location);
        }
        write(storage, transition, payload, location);
    });
}

#[inline(always)]
pub(crate) fn remove(
    storage: &mut Storage,
    entity: Entity,
    (location, transition): (Location, Transition),
) {
    change_rows(storage, |storage| _ = relocate(storage, entity, location, transition.to));
}

#[inline(always)]
pub(crate) fn despawn(storage: &mut Storage, entity: Entity, location: Location) {
    storage.entities.release(entity);
    change_rows(storage, |storage| {
        give_up_row(storage, location);
        vacate(storage, location);
    });
}

/// Spawns all of `bundles`, writing each straight into its columns, and adds them to `spawned`,
/// which is not empty, and whose capacity is taken as a hint of their number.
pub(crate) fn spawn_all<B: Bundle>(
    storage: &mut Storage,
    buffers: &mut BatchBuffers,
    transition: Transition,
    bundles: &mut impl Iterator<Item = B>,
    spawned: &mut Vec<Entity>,
) {
    let (expected_len, expected) = (spawned.capacity(), spawned.capacity() - spawned.len());
    reserve(storage, transition.to, expected);
    let mut panic = DelayedPanic::default();
    while let Some(Some(first)) = panic.catch(|| bundles.next()) {
        let guard = AbortOnUnwind;
        // Past the hint, expect as many again: a whole chunk of huge rows is too much to guess.
        let wanted = NonZeroUsize::new(expected_len.saturating_sub(spawned.len()));
        let (location, room) =
            storage.push_rows(transition.to, wanted.map_or(spawned.len(), usize::from));
        let len = write_typed(
            storage,
            buffers,
            transition.bundle,
            (location, room),
            first,
            bundles,
            &mut panic,
        );
        storage.chunks[location.chunk()].len -= (room - len) as u16;
        adopt_rows(storage, transition, location, len, spawned);
        std::mem::forget(guard);
        if len < room {
            break;
        }
    }
    storage.drops.drop_all(&mut panic);
    panic.resume();
}

/// Spawns the rows of `columns` that follow those in `spawned`, up to `len`, and adds them to it.
pub(crate) fn spawn_columns(
    storage: &mut Storage,
    transition: Transition,
    (columns, len): (impl Columns, usize),
    spawned: &mut Vec<Entity>,
) {
    reserve(storage, transition.to, len - spawned.len());
    change_rows(storage, |storage| {
        while spawned.len() < len {
            let (first, count) = storage.push_rows(transition.to, len - spawned.len());
            write_columns(storage, transition.bundle, (first, count), (columns, spawned.len()));
            adopt_rows(storage, transition, first, count, spawned);
        }
    });
}

fn reserve(storage: &mut Storage, group: GroupId, rows: usize) {
    storage.entities.reserve(rows);
    if let Some(&last) = storage.groups.list[group].chunks.last() {
        storage.reserve_after(last, rows);
    }
}

/// Gives new entities the `len` rows from `first` on, whose columns have been written.
fn adopt_rows(
    storage: &mut Storage,
    transition: Transition,
    first: Location,
    len: usize,
    spawned: &mut Vec<Entity>,
) {
    let entities = &mut storage.pages.pages[first.page()].entities[first.row_in_page()..][..len];
    storage.entities.allocate_rows(first, entities);
    spawned.extend_from_slice(entities);
    let version = *storage.version.get_mut();
    for part in storage.registry.parts(transition.bundle) {
        let column = storage.pages.column(first.page(), part.component);
        column.mark_changed(first.chunk(), version | BY_ROW);
        if let Some(bits) = column.enable_bits.get(first.chunk().window()) {
            bits.set_rows(!RowMask::first(first.row()), part.enabled);
        }
    }
}

/// Runs `change`, and then drops the chunk values and shared values that it made obsolete.
#[inline(always)]
fn change_rows(storage: &mut Storage, change: impl FnOnce(&mut Storage)) {
    let guard = AbortOnUnwind;
    change(storage);
    storage.sweep_groups();
    std::mem::forget(guard);
    let mut panic = DelayedPanic::default();
    storage.drops.drop_all(&mut panic);
    panic.resume();
}
