//! Writing the values of bundles into rows.
//!
//! Every caller gives the values up, and has seen to whatever the rows held.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ptr;

use super::edits::{BatchBuffers, Edit, Write};
use crate::base::kernel::prefetch_value;
use crate::base::memory::{Address, copy_bytes, with_known_size};
use crate::base::panics::DelayedPanic;
use crate::layout::ids::Location;
use crate::layout::marks::BY_ROW;
use crate::layout::storage::Storage;
use crate::layout::transition::Transition;
use crate::types::payload::Payload;
use crate::types::registry::BundleId;
use crate::{Bundle, Columns};

/// Writes that are copied for one column before the next: few enough to stay in the L1 cache.
const WRITES_PER_BLOCK: usize = 128;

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

/// Copies the columns' rows from `skipped` on into the `len` new rows from `location` on.
pub(super) fn write_columns<C: Columns>(
    storage: &mut Storage,
    bundle: BundleId,
    (location, len): (Location, usize),
    (columns, skipped): (C, usize),
) {
    let mut parts = storage.registry.parts(bundle).iter();
    columns.visit(skipped..skipped + len, |values| {
        let part = parts.next().expect("the bundle has a part for each column");
        let column = storage.pages.column(location.page(), part.component);
        // SAFETY: The bundle is `C::Row`, so the column is of the type of these `len` values, which
        // are `Copy`. The rows were just added.
        unsafe { copy_bytes(values, column.address(location), len * column.stride) };
    });
}
