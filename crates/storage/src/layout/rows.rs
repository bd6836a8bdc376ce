//! Reading, copying and dropping the values in rows.
#![allow(unsafe_code)]

use std::any::TypeId;

use crate::layout::Storage;
use crate::layout::block::copy_bytes;
use crate::layout::ids::{ComponentId, Slot};
use crate::layout::page::{Pages, Track};
use crate::panics::DelayedPanic;
use crate::types::info::Kind;
use crate::types::value::Value;
use crate::{Component, Entity};

/// Neighbouring rows of one chunk that go to neighbouring rows of another place.
#[derive(Clone, Copy)]
struct Run {
    from: Slot,
    to: Slot,
    len: u32,
}

/// Rows that wait to be copied.
#[derive(Default)]
pub(crate) struct Moves(Vec<Run>);

/// Runs that are copied for one column before the next: few enough to stay in the L1 cache.
const RUNS_PER_BLOCK: usize = 256;

impl Moves {
    #[inline]
    pub(crate) fn push(&mut self, from: Slot, to: Slot) {
        if let Some(last) = self.0.last_mut()
            && last.from.offset(last.len as usize) == from
            && last.to.offset(last.len as usize) == to
            && from.row() != 0
            && to.row() != 0
        {
            last.len += 1;
        } else {
            self.0.push(Run { from, to, len: 1 });
        }
    }

    /// Copies the columns and enable bits that each source and its destination have in common.
    ///
    /// # Safety
    /// The pages must have room for all rows pushed, and no row may be pushed twice in any role.
    #[inline]
    pub(crate) unsafe fn copy(&mut self, pages: &Pages) {
        let route = |run: &Run| (run.from.page(), run.to.page());
        self.0.sort_unstable_by_key(route);
        for runs in self.0.chunk_by(|a, b| route(a) == route(b)) {
            let (source, destination) = route(&runs[0]);
            for block in runs.chunks(RUNS_PER_BLOCK) {
                for &(component, to) in &pages.pages[destination].tracks {
                    let from = pages.track(source, component);
                    // SAFETY: The tracks are of these runs' pages; the rest is the caller's duty.
                    unsafe { copy_track(from, &pages.tracks[to], block) };
                }
            }
        }
        self.0.clear();
    }
}

/// # Safety
/// As for `Moves::copy`. The tracks are of one component, unless `from` is the stand-in.
#[inline]
unsafe fn copy_track(from: &Track, to: &Track, runs: &[Run]) {
    if from.stride > 0 {
        for run in runs {
            let bytes = run.len as usize * from.stride;
            // SAFETY: Both runs are within their pages, and no row is in both.
            unsafe { copy_bytes(from.address(run.from), to.address(run.to), bytes) };
        }
    }
    if !from.enable_bits.is_empty() {
        for run in runs {
            let bits = &from.enable_bits[run.from.chunk().window()];
            for row in 0..run.len as usize {
                to.set_enabled(run.to.offset(row), bits.get(run.from.row() + row));
            }
        }
    }
}

impl Storage {
    /// The track of a component that a living entity has, and the entity's row.
    #[inline]
    pub(crate) fn find(&self, entity: Entity, component: TypeId) -> Option<(&Track, Slot)> {
        let slot = self.entities.slot(entity)?;
        let track = self.pages.track(slot.page(), self.registry.component_id(component)?);
        track.is_in(slot.chunk()).then_some((track, slot))
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let (track, slot) = self.find(entity, TypeId::of::<T>())?;
        // SAFETY: The track is of `T`, and a living entity's row is initialized. Writers hold
        // `&mut self`, or have promised `QueryState::query_unchecked` that nobody calls this.
        Some(unsafe { &*track.address(slot).cast::<T>() })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let version = *self.version.get_mut();
        let (track, slot) = self.find(entity, TypeId::of::<T>())?;
        track.mark_changed(slot.chunk(), version);
        // SAFETY: As in `get`, and `&mut self` rules out every other borrow.
        Some(unsafe { &mut *track.address(slot).cast::<T>() })
    }

    /// A row's own or shared value of a component; `None` for a chunk component.
    #[inline]
    pub(crate) fn value(&self, slot: Slot, component: ComponentId) -> Option<&dyn Value> {
        let track = self.pages.track(slot.page(), component);
        assert!(track.is_in(slot.chunk()) && slot.row() < self.chunks[slot.chunk()].len());
        match self.registry[component].kind {
            // SAFETY: The assertion shows that the row holds a value of this component, to which
            // `typed` belongs. Writers are ruled out as in `get`.
            Kind::Row(typed) => Some(unsafe { &*typed(track.address(slot).cast()) }),
            Kind::Shared(_) => self.shared_value(slot.chunk(), component).map(|it| it as _),
            Kind::Chunk(_) => None,
        }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        let mut panic = DelayedPanic::default();
        for (chunk, header) in self.live_chunks() {
            for &component in &self.archetype_of(header.group).retiring {
                let Some(drop) = self.registry[component].drop else { continue };
                let track = self.pages.track(chunk.page(), component);
                for row in 0..header.len() {
                    // SAFETY: The row is initialized, and nothing reads it after this.
                    panic.catch(|| unsafe { drop(track.address(chunk.slot(row))) });
                }
            }
        }
        panic.resume();
    }
}
