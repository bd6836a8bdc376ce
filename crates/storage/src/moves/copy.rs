//! Copying values into rows: from other rows, column by column, and from bundles.
//!
//! Every caller has just made the destination a new row or a hole, and gives the source up.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ptr;

use super::edits::{BatchBuffers, Edit, Write};
use super::runs::{Moves, Run};
use crate::Bundle;
use crate::Entity;
use crate::base::kernel::prefetch_value;
use crate::base::memory::{Address, copy_bytes, with_known_size};
use crate::base::panics::DelayedPanic;
use crate::layout::entities::Place;
use crate::layout::ids::{GroupId, Location};
use crate::layout::marks::BY_ROW;
use crate::layout::page::{Column, Pages};
use crate::layout::storage::Storage;
use crate::layout::transition::Transition;
use crate::types::payload::Payload;
use crate::types::registry::BundleId;

/// Runs that are copied for one column before the next: few enough to stay in the L1 cache.
const RUNS_PER_BLOCK: usize = 256;

/// Copying this many rows takes much longer than waking a thread.
const ROWS_WORTH_SHARING: usize = 8192;

/// A run begins with a cache miss in each column, which costs as much as copying this many rows.
const ROWS_PER_START: usize = 3;

/// Writes that are copied for one column before the next: few enough to stay in the L1 cache.
const WRITES_PER_BLOCK: usize = 128;

/// Copies the columns and enable bits that each queued row and its destination have in common.
pub(super) fn copy_moves(storage: &mut Storage, Moves(runs): &mut Moves) {
    runs.sort_unstable_by_key(Run::pages);
    let work = runs.iter().map(|run| run.len as usize + ROWS_PER_START).sum();
    // SAFETY: The commit queues each entity's row once, to a row that is new or a hole. Pages do not
    // shrink during a batch, so they have room even for rows of a chunk that was just released.
    unsafe { share_columns(&storage.pages, runs, work) };
    // Neighbouring rows have their bits in one word, so this is left to one thread.
    for runs in runs.chunk_by(|a, b| a.pages() == b.pages()) {
        if storage.pages.pages[runs[0].from.page()].has_enable_bits {
            for_each_column(&storage.pages, runs, copy_enable_bits);
        }
    }
    runs.clear();
}

/// # Safety
/// The pages have room for all the rows, none of which is in two runs or used by anyone else.
unsafe fn share_columns(pages: &Pages, runs: &[Run], work: usize) {
    if work >= ROWS_WORTH_SHARING && runs.len() > 1 && rayon::current_num_threads() > 1 {
        let (left, right) = runs.split_at(runs.len() / 2);
        // SAFETY: No row is in two runs, so the halves have no byte in common.
        let half = |runs| move || unsafe { share_columns(pages, runs, work / 2) };
        rayon::join(half(left), half(right));
    } else {
        // SAFETY: The columns are of these runs' pages; the rest is the caller's duty.
        for_each_column(pages, runs, |from, to, runs| unsafe { copy_column(from, to, runs) });
    }
}

/// Calls `visit` with each column of a destination page, after the source's for the same component.
#[inline(always)]
fn for_each_column(pages: &Pages, runs: &[Run], visit: impl Fn(&Column, &Column, &[Run])) {
    for runs in runs.chunk_by(|a, b| a.pages() == b.pages()) {
        let source = &pages.pages[runs[0].from.page()];
        for block in runs.chunks(RUNS_PER_BLOCK) {
            for &(component, to) in &pages.pages[runs[0].to.page()].columns {
                visit(&pages.columns[source.column_id(component)], &pages.columns[to], block);
            }
        }
    }
}

/// # Safety
/// As for `share_columns`. The columns are of one component, unless `from` is the stand-in.
#[inline]
unsafe fn copy_column(from: &Column, to: &Column, runs: &[Run]) {
    let (source, destination) = (from.data, to.data);
    with_known_size(
        from.stride,
        #[inline(always)]
        |stride| {
            for run in runs {
                // SAFETY: Both runs are within their pages, and no row is in both.
                unsafe {
                    let from = source.add(run.from.row_in_page() * stride);
                    let to = destination.add(run.to.row_in_page() * stride);
                    match run.len {
                        1 => copy_bytes(from, to, stride),
                        len => copy_bytes(from, to, len as usize * stride),
                    }
                }
            }
        },
    );
}

#[inline]
fn copy_enable_bits(from: &Column, to: &Column, runs: &[Run]) {
    if !from.enable_bits.is_empty() {
        for run in runs {
            let bits = &from.enable_bits[run.from.chunk().window()];
            for row in 0..run.len as usize {
                to.set_enabled(run.to.offset(row), bits.get(run.from.row() + row));
            }
        }
    }
}

/// Moves the entity at `from` to the end of `group`, unless it is in it, and returns its row.
#[inline(always)]
pub(super) fn relocate(
    storage: &mut Storage,
    entity: Entity,
    from: Location,
    group: GroupId,
) -> Location {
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
pub(super) fn vacate(storage: &mut Storage, hole: Location) {
    let chunks = &storage.groups.list[storage.chunks[hole.chunk()].group].chunks;
    let chunk = *chunks.last().expect("a group with a hole has chunks");
    let last = chunk.location(storage.chunks[chunk].len() - 1);
    if last != hole {
        let entity = storage.pages.pages[last.page()].entities[last.row_in_page()];
        storage.pages.pages[hole.page()].entities[hole.row_in_page()] = entity;
        storage.entities.set_place(entity, Place::Row(hole));
        // SAFETY: Both rows are in use, and they differ.
        unsafe { copy_row(&storage.pages, last, hole) };
        storage.note_rows(hole.chunk(), |storage| storage.carry_marks(last, hole, 1));
    }
    storage.pop_row(chunk);
}

/// Copies one row at once.
///
/// # Safety
/// The pages must have room for both rows, which differ and which nobody else uses.
#[inline]
unsafe fn copy_row(pages: &Pages, from: Location, to: Location) {
    let (source, target) = (&pages.pages[from.page()], &pages.pages[to.page()]);
    if source.table == target.table && !source.has_enable_bits {
        let (from, to) = (from.row_in_page(), to.row_in_page());
        for (&(source, stride), &(target, _)) in source.arrays.iter().zip(&target.arrays) {
            // SAFETY: The pages are of one table, so their arrays are of the same components.
            unsafe { copy_bytes(source.add(from * stride), target.add(to * stride), stride) };
        }
        return;
    }
    for &(component, column) in &target.columns {
        let (source, column) =
            (&pages.columns[source.column_id(component)], &pages.columns[column]);
        if source.stride > 0 {
            // SAFETY: The columns are of one component, since the stand-in has no stride.
            unsafe { copy_bytes(source.address(from), column.address(to), source.stride) };
        }
        if let Some(bits) = source.enable_bits.get(from.chunk().window()) {
            column.set_enabled(to, bits.get(from.row()));
        }
    }
}

/// Moves the values of a row that have a drop to the pending drops. The caller then forgets the row.
#[inline(always)]
pub(crate) fn give_up_row(storage: &mut Storage, location: Location) {
    let archetype = storage.groups.list[storage.chunks[location.chunk()].group].archetype;
    for owning in &storage.archetypes.list[archetype].owning {
        let column = storage.pages.column(location.page(), owning.component);
        // SAFETY: The row is in use and has the component, and nobody uses its value after this.
        unsafe { storage.drops.push_erased(column.address(location), owning.layout, owning.drop) };
    }
}

/// Hints that [`give_up_row`] will soon be called for a row that is in use.
#[inline(always)]
pub(crate) fn prefetch_owned_values(storage: &Storage, location: Location) {
    for owning in &storage.archetype_of(storage.chunks[location.chunk()].group).owning {
        let column = storage.pages.column(location.page(), owning.component);
        let value = column.data.cast::<u8>().wrapping_add(location.row_in_page() * column.stride);
        prefetch_value(value);
        prefetch_value(value.wrapping_add(column.stride.saturating_sub(1)));
    }
}

/// Sets the row marks for a bundle that is about to be written.
#[cold]
pub(super) fn mark_bundle(storage: &mut Storage, bundle: BundleId, location: Location) {
    let version = *storage.version.get_mut();
    for part in storage.registry.parts(bundle) {
        storage.pages.column(location.page(), part.component).mark_row(location, version);
    }
}

/// Copies the writes into the entities' new rows, in order, so that the latest value wins.
pub(super) fn apply_writes(storage: &mut Storage, buffers: &mut BatchBuffers) {
    let version = *storage.version.get_mut();
    let BatchBuffers { edits, writes, .. } = buffers;
    let row = |write: &Write| edits[write.edit as usize].row;
    if storage.is_watched() {
        for write in writes.iter().filter(|&write| row(write) != Edit::NO_ROW) {
            mark_bundle(storage, write.bundle, row(write));
        }
    }
    let mut rest = &writes[..];
    while let Some(first) = rest.first() {
        let is_alike =
            |it: &&Write| it.bundle == first.bundle && row(it).page() == row(first).page();
        let len = 1 + rest[1..].iter().take(WRITES_PER_BLOCK - 1).take_while(is_alike).count();
        let block;
        (block, rest) = rest.split_at(len);
        if row(first) == Edit::NO_ROW {
            continue;
        }
        if len == 1 {
            // SAFETY: As below.
            unsafe { write_bundle(storage, first.bundle, first.payload, row(first), version) };
        } else {
            let bundles = block.iter().map(|write| (write.payload, row(write)));
            if row(&block[len - 1]) != row(first).offset(len - 1) {
                prefetch_rows(storage, first.bundle, block.iter().map(row));
            }
            // SAFETY: The rows are in one page, and the batch owns the payloads. What the rows
            // held is stale (see `world/batch/values.rs`).
            unsafe { write_bundles(storage, first.bundle, bundles, version) };
        }
    }
    writes.clear();
}

/// Scattered stores wait for their cache lines one after another, where these requests overlap.
#[inline]
fn prefetch_rows(
    storage: &Storage,
    bundle: BundleId,
    rows: impl Iterator<Item = Location> + Clone,
) {
    let Some(first) = rows.clone().next() else { return };
    for part in storage.registry.parts(bundle) {
        let column = storage.pages.column(first.page(), part.component);
        let data = column.data.cast::<u8>();
        rows.clone()
            .for_each(|it| prefetch_value(data.wrapping_add(it.row_in_page() * column.stride)));
    }
}

/// Copies bundles into rows, and sets their enable bits and their chunks' versions. A bundle with no
/// address copies nothing. The caller has seen to the row marks.
///
/// # Safety
/// The rows are in use and in one page, and nobody else uses them. Each address is that of a bundle
/// of this type, elsewhere, which the caller gives up. What they overwrite is not dropped.
#[inline(always)]
unsafe fn write_bundles(
    storage: &Storage,
    bundle: BundleId,
    bundles: impl Iterator<Item = (Option<Address>, Location)> + Clone,
    version: u64,
) {
    let Some((_, first)) = bundles.clone().next() else { return };
    let version = version | BY_ROW;
    for part in storage.registry.parts(bundle) {
        // A component that was removed again has no column here, so nothing is copied.
        let column = storage.pages.column(first.page(), part.component);
        if column.stride == 0 || !column.enable_bits.is_empty() {
            for (_, location) in bundles.clone() {
                column.mark_changed(location.chunk(), version);
                column.set_enabled(location, part.enabled);
            }
        }
        let (data, offset) = (column.data, part.offset);
        with_known_size(
            column.stride,
            #[inline(always)]
            |stride| {
                for (payload, location) in bundles.clone() {
                    column.mark_changed(location.chunk(), version);
                    let Some(payload) = payload else { continue };
                    // SAFETY: The part and the row are both one value of the column's component.
                    unsafe {
                        let row = data.add(location.row_in_page() * stride);
                        copy_bytes(payload.add(offset), row, stride);
                    }
                }
            },
        );
    }
}

/// [`write_bundles`] for one, which does not pay for setting loops up.
///
/// # Safety
/// As there.
#[inline(always)]
unsafe fn write_bundle(
    storage: &Storage,
    bundle: BundleId,
    payload: Option<Address>,
    location: Location,
    version: u64,
) {
    for part in storage.registry.parts(bundle) {
        let column = storage.pages.column(location.page(), part.component);
        column.mark_changed(location.chunk(), version | BY_ROW);
        column.set_enabled(location, part.enabled);
        if let Some(payload) = payload.filter(|_| column.stride > 0) {
            // SAFETY: The part and the row are both one value of the column's component.
            unsafe {
                copy_bytes(payload.add(part.offset), column.address(location), column.stride)
            };
        }
    }
}

/// `transition` is for the payload, and has led to `location`.
#[inline(always)]
pub(super) fn write(
    storage: &mut Storage,
    transition: Transition,
    payload: Payload<'_>,
    location: Location,
) {
    let (version, payload) = (*storage.version.get_mut(), Some(payload.into_address()));
    // SAFETY: We own the payload, and a transition with no effects overwrites nothing that has a drop.
    unsafe { write_bundle(storage, transition.bundle, payload, location, version) };
}

/// [`write`] for a new row and a bundle whose sizes and offsets are constants.
#[inline(always)]
pub(super) fn write_new<B: Bundle>(
    storage: &mut Storage,
    transition: Transition,
    bundle: B,
    location: Location,
) {
    let (version, bundle) = (*storage.version.get_mut() | BY_ROW, ManuallyDrop::new(bundle));
    let (start, page) =
        (ptr::from_ref(&bundle).cast::<u8>(), &storage.pages.pages[location.page()]);
    let (parts, mut nth) = (storage.registry.parts(transition.bundle), 0);
    B::visit(0, &mut |part| {
        let column = &storage.pages.columns[page.column_id(parts[nth].component)];
        column.mark_changed(location.chunk(), version);
        if part.info.enableable {
            column.set_enabled(location, part.enabled);
        }
        let stride = part.info.stride();
        // SAFETY: The transition is for `B`, so the column is this part's, and the row is new.
        unsafe {
            let to = column.data.add(location.row_in_page() * stride);
            ptr::copy_nonoverlapping(start.add(part.offset), to.cast(), stride);
        }
        nth += 1;
    });
}

/// Writes `first` and then `rest` into the `room` new rows from `location` on, and returns how many
/// it has filled. The iterator cannot see the world, so the rows may be uninitialized while it runs.
#[inline(always)]
pub(super) fn write_typed<B: Bundle>(
    storage: &mut Storage,
    buffers: &mut BatchBuffers,
    bundle: BundleId,
    (location, room): (Location, usize),
    first: B,
    rest: &mut impl Iterator<Item = B>,
    panic: &mut DelayedPanic,
) -> usize {
    let columns = storage.registry.parts(bundle).iter();
    let columns = columns.map(|part| storage.pages.column(location.page(), part.component));
    buffers.cursors.clear();
    // SAFETY: The row was just added.
    buffers.cursors.extend(columns.map(|column| unsafe { column.address(location) }));
    let mut len = 1;
    // SAFETY: The columns are those of `B`'s parts, and have `room` new rows, which is at least one.
    unsafe {
        scatter(first, &buffers.cursors, 0);
        panic.catch(|| scatter_all(rest, &buffers.cursors, &mut len, room));
    }
    len
}

/// Fills the rows from `len` up to `room`, and counts them in `len`. As parameters, the references
/// cannot overlap the columns, so what they point to stays in registers.
///
/// # Safety
/// As for [`scatter`], for each of those rows.
#[inline(never)]
unsafe fn scatter_all<B: Bundle>(
    bundles: &mut impl Iterator<Item = B>,
    columns: &[Address],
    len: &mut usize,
    room: usize,
) {
    while *len < room {
        let Some(bundle) = bundles.next() else { return };
        // SAFETY: The caller's duty.
        unsafe { scatter(bundle, columns, *len) };
        *len += 1;
    }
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
