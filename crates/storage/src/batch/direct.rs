//! Immediate changes that need no batch, because they only copy bytes along a known route.
//!
//! Each function leaves the world exactly as a batch of that one operation would. Where that takes
//! more (a drop, a log, a parent, a shared value, the journal, an error), it changes nothing and
//! says so.
#![allow(unsafe_code)]

use std::iter::once;
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::ptr;

use super::commit::AbortOnUnwind;
use super::route::{Route, RouteKey};
use super::writes::write_bundles;
use crate::layout::Storage;
use crate::layout::archetype::Change;
use crate::layout::entities::Place;
use crate::layout::ids::{GroupId, Slot};
use crate::layout::mask::RowMask;
use crate::layout::moves::copy_row;
use crate::panics::DelayedPanic;
use crate::types::bundle::BundleType;
use crate::types::payload::{Address, Payload};
use crate::{Bundle, Entity, World};

pub(crate) fn spawn<'a>(world: &mut World, payload: Payload<'a>) -> Result<Entity, Payload<'a>> {
    let Some(route) = route(world, Storage::EMPTY_GROUP, Change::Insert, payload.bundle_type())
    else {
        return Err(payload);
    };
    let entity = world.storage.entities.allocate(Place::Edit(0));
    change_rows(world, |storage| {
        let slot = storage.push_row(route.to, entity);
        storage.entities.set_place(entity, Place::Row(slot));
        write(storage, route, payload, slot);
    });
    Ok(entity)
}

pub(crate) fn insert<'a>(
    world: &mut World,
    entity: Entity,
    payload: Payload<'a>,
) -> Result<(), Payload<'a>> {
    let Some((slot, route)) = route_of(world, entity, Change::Insert, payload.bundle_type()) else {
        return Err(payload);
    };
    change_rows(world, |storage| {
        let slot = relocate(storage, entity, slot, route.to);
        write(storage, route, payload, slot);
    });
    Ok(())
}

pub(crate) fn remove(world: &mut World, entity: Entity, bundle: &'static BundleType) -> bool {
    let Some((slot, route)) = route_of(world, entity, Change::Remove, bundle) else { return false };
    change_rows(world, |storage| _ = relocate(storage, entity, slot, route.to));
    true
}

pub(crate) fn despawn(world: &mut World, entity: Entity) -> bool {
    let Some(slot) = forgettable_row(world, entity) else { return false };
    world.storage.entities.release(entity);
    change_rows(world, |storage| vacate(storage, slot));
    true
}

/// The row of a living entity with no edit, if despawning it only takes forgetting that row.
#[inline(always)]
pub(super) fn forgettable_row(world: &World, entity: Entity) -> Option<Slot> {
    let (storage, slot) = (&world.storage, world.storage.entities.slot(entity)?);
    let is_plain = storage.archetype_of(storage.chunks[slot.chunk()].group).retiring.is_empty()
        && world.hierarchy.first_child(entity).is_none()
        && !world.journal.is_on();
    is_plain.then_some(slot)
}

/// Spawns all of `bundles`, writing each straight into its columns, and adds them to `spawned`,
/// which is not empty, and whose capacity is taken as a hint of their number.
pub(crate) fn spawn_all<B: Bundle>(
    world: &mut World,
    bundles: &mut impl Iterator<Item = B>,
    spawned: &mut Vec<Entity>,
) -> bool {
    let Some(route) = route(world, Storage::EMPTY_GROUP, Change::Insert, BundleType::of::<B>())
    else {
        return false;
    };
    let World { storage, buffers, .. } = world;
    let (expected_len, expected) = (spawned.capacity(), spawned.capacity() - spawned.len());
    storage.entities.reserve(expected);
    if let Some(&last) = storage.groups.list[route.to].chunks.last() {
        storage.reserve_after(last, expected);
    }
    let mut panic = DelayedPanic::default();
    while let Some(Some(first)) = panic.catch(|| bundles.next()) {
        let guard = AbortOnUnwind;
        // Past the hint, expect as many again: a whole chunk of huge rows is too much to guess.
        let wanted = NonZeroUsize::new(expected_len.saturating_sub(spawned.len()));
        let (slot, room) = storage.push_rows(route.to, wanted.map_or(spawned.len(), usize::from));
        let tracks = storage.registry.parts(route.bundle).iter();
        let tracks = tracks.map(|part| storage.pages.track(slot.page(), part.component));
        buffers.columns.clear();
        // SAFETY: The row was just added.
        buffers.columns.extend(tracks.map(|track| unsafe { track.address(slot) }));
        let mut len = 0;
        let mut next = Some(first);
        // The iterator cannot see the world, so the rows may stay uninitialized while it runs.
        panic.catch(|| {
            while let Some(bundle) = next.take() {
                // SAFETY: The columns are those of `B`'s parts, and have `room` new rows.
                unsafe { scatter(bundle, &buffers.columns, len) };
                len += 1;
                next = if len < room { bundles.next() } else { None };
            }
        });
        storage.chunks[slot.chunk()].len -= (room - len) as u16;
        adopt_rows(storage, route, slot, len, spawned);
        std::mem::forget(guard);
        if len < room {
            break;
        }
    }
    storage.graveyard.drop_all(&mut panic);
    panic.resume();
    true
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
    route: Route,
    first: Slot,
    len: usize,
    spawned: &mut Vec<Entity>,
) {
    let entities = &mut storage.pages.pages[first.page()].entities[first.row_in_page()..][..len];
    storage.entities.allocate_rows(first, entities);
    spawned.extend_from_slice(entities);
    let version = *storage.version.get_mut();
    for part in storage.registry.parts(route.bundle) {
        let track = storage.pages.track(first.page(), part.component);
        track.mark_changed(first.chunk(), version);
        if let Some(bits) = track.enable_bits.get(first.chunk().window()) {
            bits.set_rows(!RowMask::first(first.row()), part.enabled);
        }
    }
}

#[inline(always)]
fn route(
    world: &World,
    from: GroupId,
    change: Change,
    bundle: &'static BundleType,
) -> Option<Route> {
    let route = world.storage.groups.routes.get(&RouteKey::new(from, change, bundle))?;
    (!route.has_effects && !world.journal.is_on()).then_some(*route)
}

#[inline(always)]
fn route_of(
    world: &World,
    entity: Entity,
    change: Change,
    bundle: &'static BundleType,
) -> Option<(Slot, Route)> {
    let slot = world.storage.entities.slot(entity)?;
    Some((slot, route(world, world.storage.chunks[slot.chunk()].group, change, bundle)?))
}

/// Runs `change`, and then drops the chunk values and shared values that it made obsolete.
#[inline(always)]
fn change_rows(world: &mut World, change: impl FnOnce(&mut Storage)) {
    let guard = AbortOnUnwind;
    change(&mut world.storage);
    world.storage.sweep_groups();
    std::mem::forget(guard);
    let mut panic = DelayedPanic::default();
    world.storage.graveyard.drop_all(&mut panic);
    panic.resume();
}

/// `route` is for the payload, and has led to `slot`.
#[inline(always)]
fn write(storage: &mut Storage, route: Route, payload: Payload<'_>, slot: Slot) {
    let version = *storage.version.get_mut();
    // SAFETY: We own the payload, and a route with no effects overwrites nothing that has a drop.
    unsafe {
        write_bundles(storage, route.bundle, once((Some(payload.into_address()), slot)), version)
    };
}

/// Moves the entity at `from` to the end of `group`, unless it is in it, and returns its row.
#[inline(always)]
fn relocate(storage: &mut Storage, entity: Entity, from: Slot, group: GroupId) -> Slot {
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
fn vacate(storage: &mut Storage, hole: Slot) {
    let chunks = &storage.groups.list[storage.chunks[hole.chunk()].group].chunks;
    let chunk = *chunks.last().expect("a group with a hole has chunks");
    let last = chunk.slot(storage.chunks[chunk].len() - 1);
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
