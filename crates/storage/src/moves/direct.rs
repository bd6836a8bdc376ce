//! Immediate changes that need no batch, because they only copy bytes along a known transition.
//!
//! Each function leaves the storage exactly as a batch of that one operation would. Its caller has
//! found the transition for that bundle and that row's group, and has seen that nothing reacts to it.
#![allow(unsafe_code)]

use std::iter::once;
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::ptr;

use super::edits::BatchBuffers;
use super::runs::copy_row;
use super::writes::write_bundles;
use crate::base::memory::Address;
use crate::base::panics::{AbortOnUnwind, DelayedPanic};
use crate::layout::entities::Place;
use crate::layout::ids::{GroupId, Location};
use crate::layout::mask::RowMask;
use crate::layout::storage::Storage;
use crate::layout::transition::Transition;
use crate::types::payload::Payload;
use crate::{Bundle, Entity};

#[inline(always)]
pub(crate) fn spawn(storage: &mut Storage, transition: Transition, payload: Payload<'_>) -> Entity {
    let entity = storage.entities.allocate(Place::Edit(0));
    change_rows(storage, |storage| {
        let location = storage.push_row(transition.to, entity);
        storage.entities.set_place(entity, Place::Row(location));
        write(storage, transition, payload, location);
    });
    entity
}

#[inline(always)]
pub(crate) fn insert(
    storage: &mut Storage,
    entity: Entity,
    (location, transition): (Location, Transition),
    payload: Payload<'_>,
) {
    change_rows(storage, |storage| {
        let location = relocate(storage, entity, location, transition.to);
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
    change_rows(storage, |storage| vacate(storage, location));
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
    storage.entities.reserve(expected);
    if let Some(&last) = storage.groups.list[transition.to].chunks.last() {
        storage.reserve_after(last, expected);
    }
    let mut panic = DelayedPanic::default();
    while let Some(Some(first)) = panic.catch(|| bundles.next()) {
        let guard = AbortOnUnwind;
        // Past the hint, expect as many again: a whole chunk of huge rows is too much to guess.
        let wanted = NonZeroUsize::new(expected_len.saturating_sub(spawned.len()));
        let (location, room) =
            storage.push_rows(transition.to, wanted.map_or(spawned.len(), usize::from));
        let columns = storage.registry.parts(transition.bundle).iter();
        let columns = columns.map(|part| storage.pages.column(location.page(), part.component));
        buffers.cursors.clear();
        // SAFETY: The row was just added.
        buffers.cursors.extend(columns.map(|column| unsafe { column.address(location) }));
        let mut len = 0;
        let mut next = Some(first);
        // The iterator cannot see the world, so the rows may stay uninitialized while it runs.
        panic.catch(|| {
            while let Some(bundle) = next.take() {
                // SAFETY: The columns are those of `B`'s parts, and have `room` new rows.
                unsafe { scatter(bundle, &buffers.cursors, len) };
                len += 1;
                next = if len < room { bundles.next() } else { None };
            }
        });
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

/// Moves each part of the bundle into a row of its column. Sizes and offsets are constants here.
///
/// # Safety
/// `columns` has an array for each part, in order, in which `row` is uninitialized.
#[inline(always)]
unsafe fn scatter<B: Bundle>(bundle: B, columns: &[Address], row: usize) {
    let bundle = ManuallyDrop::new(bundle);
    let (start, mut nth) = (ptr::from_ref(&bundle).cast::<u8>(), 0);
    B::visit(0, &mut |part| {
        let stride = part.info.stride();
        // SAFETY: The part lies inside the bundle; the rest is the caller's duty.
        unsafe {
            let to = columns.get_unchecked(nth).add(row * stride);
            ptr::copy_nonoverlapping(start.add(part.offset), to.cast(), stride);
        }
        nth += 1;
    });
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
        column.mark_changed(first.chunk(), version);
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

/// `transition` is for the payload, and has led to `location`.
#[inline(always)]
fn write(storage: &mut Storage, transition: Transition, payload: Payload<'_>, location: Location) {
    let version = *storage.version.get_mut();
    // SAFETY: We own the payload, and a transition with no effects overwrites nothing that has a drop.
    unsafe {
        write_bundles(
            storage,
            transition.bundle,
            once((Some(payload.into_address()), location)),
            version,
        )
    };
}

/// Moves the entity at `from` to the end of `group`, unless it is in it, and returns its row.
#[inline(always)]
fn relocate(storage: &mut Storage, entity: Entity, from: Location, group: GroupId) -> Location {
    if storage.chunks[from.chunk()].group == group {
        return from;
    }
    let to = storage.push_row(group, entity);
    storage.entities.set_place(entity, Place::Row(to));
    // SAFETY: One row is in use, and the other is new.
    unsafe { copy_row(&storage.pages, from, to) };
    vacate(storage, from);
    to
}

/// Closes the hole that an entity has left with the last row of its group.
#[inline]
fn vacate(storage: &mut Storage, hole: Location) {
    let chunks = &storage.groups.list[storage.chunks[hole.chunk()].group].chunks;
    let chunk = *chunks.last().expect("a group with a hole has chunks");
    let last = chunk.location(storage.chunks[chunk].len() - 1);
    if last != hole {
        let entity = storage.pages.pages[last.page()].entities[last.row_in_page()];
        storage.pages.pages[hole.page()].entities[hole.row_in_page()] = entity;
        storage.entities.set_place(entity, Place::Row(hole));
        // SAFETY: Both rows are in use, and they differ.
        unsafe { copy_row(&storage.pages, last, hole) };
        storage.mark_rows_changed(hole.chunk());
    }
    storage.pop_row(chunk);
}
