//! Copying bundles into rows.
#![allow(unsafe_code)]

use super::edits::{BatchBuffers, Edit, Write};
use crate::base::kernel::prefetch_value;
use crate::base::memory::{Address, copy_bytes, with_known_size};
use crate::layout::ids::Location;
use crate::layout::storage::Storage;
use crate::types::registry::BundleId;

/// Writes that are copied for one column before the next: few enough to stay in the L1 cache.
const WRITES_PER_BLOCK: usize = 128;

/// Copies the writes into the entities' new rows, in order, so that the latest value wins.
pub(super) fn apply_writes(storage: &mut Storage, buffers: &mut BatchBuffers) {
    let version = *storage.version.get_mut();
    let BatchBuffers { edits, writes, .. } = buffers;
    let row = |write: &Write| edits[write.edit as usize].row;
    let mut rest = &writes[..];
    while let Some(first) = rest.first() {
        let is_alike =
            |it: &&Write| it.bundle == first.bundle && row(it).page() == row(first).page();
        let len = 1 + rest[1..].iter().take(WRITES_PER_BLOCK - 1).take_while(is_alike).count();
        let block;
        (block, rest) = rest.split_at(len);
        if row(first) != Edit::NO_ROW {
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

/// Copies bundles into rows, sets their enable bits and marks them as changed. A bundle with no
/// address only sets the bits.
///
/// # Safety
/// The rows are in use and in one page, and nobody else uses them. Each address is that of a bundle
/// of this type, elsewhere, which the caller gives up. What they overwrite is not dropped.
#[inline(always)]
pub(super) unsafe fn write_bundles(
    storage: &Storage,
    bundle: BundleId,
    bundles: impl Iterator<Item = (Option<Address>, Location)> + Clone,
    version: u64,
) {
    let Some((_, first)) = bundles.clone().next() else { return };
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

/// Copies the rows that the commit has queued.
#[inline]
pub(super) fn copy_moves(storage: &mut Storage, buffers: &mut BatchBuffers) {
    // SAFETY: The commit queues each entity's row once, to a row that is new or a hole. Pages do not
    // shrink during a batch, so they have room even for rows of a chunk that was just released.
    unsafe { buffers.moves.copy(&storage.pages) }
}
