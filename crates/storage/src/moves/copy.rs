//! Copying rows to other rows, column by column.
//!
//! Every caller has just made the destination a new row or a hole, and gives the source up.
#![allow(unsafe_code)]

use super::runs::{Moves, Run};
use crate::Entity;
use crate::base::kernel::prefetch_value;
use crate::base::memory::{copy_bytes, with_known_size};
use crate::layout::entities::Place;
use crate::layout::ids::{GroupId, Location};
use crate::layout::page::{Column, Pages};
use crate::layout::storage::Storage;

/// Runs that are copied for one column before the next: few enough to stay in the L1 cache.
const RUNS_PER_BLOCK: usize = 256;

/// Copying this many rows takes much longer than waking a thread.
const ROWS_WORTH_SHARING: usize = 8192;

/// A run begins with a cache miss in each column, which costs as much as copying this many rows.
const ROWS_PER_START: usize = 3;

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
