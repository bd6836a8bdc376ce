//! Repeating the last operation for many entities at once.
//!
//! The outcome is that of the single operations. After one of those has found a transition with no
//! effects but drops, the entities that would take the same one follow it in a tight loop.

use std::vec::Drain;

use super::open::Batch;
use super::short_cuts::{forgettable_row, is_plain};
use crate::Entity;
use crate::base::panics::AbortOnUnwind;
use crate::layout::archetype::Change;
use crate::layout::entities::Place;
use crate::layout::ids::GroupId;
use crate::layout::storage::Storage;
use crate::layout::transition::Transition;
use crate::moves::copy::{give_up_row, prefetch_owned_values};
use crate::moves::edits::{Edit, NO_WRITE, Write};
use crate::types::info::BundleType;
use crate::types::payload::Payload;

/// How many operations early an entity's record is fetched, and then the values that it owns.
const TARGETS_AHEAD: usize = 16;

/// Each method takes as many leading entities or payloads as can follow, which may be none.
/// `bundle` is that of the last operation.
impl<'env> Batch<'_, 'env> {
    /// Spawns at most `most` payloads, and returns the entities.
    #[inline]
    pub fn repeat_spawn(
        &mut self,
        bundle: &'static BundleType,
        most: usize,
        payloads: &mut Drain<'_, Payload<'env>>,
    ) -> impl ExactSizeIterator<Item = Entity> {
        let first_edit = self.world.buffers.edits.len();
        if let Some((Storage::EMPTY_GROUP, transition)) = self.plain_insertion(bundle) {
            let (storage, buffers) = (&mut self.world.storage, &mut self.world.buffers);
            let first_write = buffers.writes.len();
            let alike = payloads.as_slice()[..most]
                .iter()
                .take_while(|it| std::ptr::eq(it.bundle_type(), bundle));
            let len = alike.take(NO_WRITE as usize - first_write).count();
            let guard = AbortOnUnwind;
            buffers.edits.extend((0..len).map(|nth| Edit {
                entity: storage.entities.allocate(Place::Edit(first_edit + nth)),
                row: Edit::NO_ROW,
                group: transition.to,
                last_write: (first_write + nth) as u32,
            }));
            self.take_payloads(first_edit, transition, payloads);
            std::mem::forget(guard);
        }
        self.world.buffers.edits[first_edit..].iter().map(|it| it.entity)
    }

    /// Inserts a payload into each entity, and returns how many it has taken.
    #[inline]
    pub fn repeat_insert(
        &mut self,
        bundle: &'static BundleType,
        entities: &[Entity],
        payloads: &mut Drain<'_, Payload<'env>>,
    ) -> usize {
        let Some((from, transition)) = self.plain_insertion(bundle) else {
            return 0;
        };
        let buffers = &self.world.buffers;
        let (first_edit, first_write) = (buffers.edits.len(), buffers.writes.len());
        let alike =
            payloads.as_slice().iter().take_while(|it| std::ptr::eq(it.bundle_type(), bundle));
        let writes = alike.zip(first_write as u32..NO_WRITE).map(|it| it.1);
        let guard = AbortOnUnwind;
        let len = self.begin_edits(from, transition.to, entities, writes);
        self.take_payloads(first_edit, transition, payloads);
        std::mem::forget(guard);
        len
    }

    /// Removes the bundle from each entity, and returns how many it has taken.
    #[inline]
    pub fn repeat_remove(&mut self, bundle: &'static BundleType, entities: &[Entity]) -> usize {
        let Some((key, transition)) = self.last_transition else { return 0 };
        if !key.is_for(Change::Remove, bundle)
            || !transition.only_drops
            || self.world.journal.is_on()
        {
            return 0;
        }
        let first_edit = self.world.buffers.edits.len();
        let guard = AbortOnUnwind;
        let len = self.begin_edits(key.from, transition.to, entities, std::iter::repeat(NO_WRITE));
        if transition.has_effects {
            self.drop_removed(first_edit, transition.bundle);
        }
        std::mem::forget(guard);
        len
    }

    /// Despawns each entity, and returns how many it has taken. It needs no last operation.
    #[inline]
    pub fn repeat_despawn(&mut self, entities: &[Entity]) -> usize {
        let (first_edit, mut owns_values) = (self.world.buffers.edits.len(), false);
        let guard = AbortOnUnwind;
        for (nth, &entity) in entities.iter().enumerate() {
            if let Some(&later) = entities.get(nth + TARGETS_AHEAD) {
                self.expect(later);
            }
            let Some(row) = forgettable_row(self.world, entity) else { break };
            let storage = &self.world.storage;
            owns_values |=
                !storage.archetype_of(storage.chunks[row.chunk()].group).owning.is_empty();
            self.forget_row(entity, row);
        }
        // Each value is likely to miss the cache. Now that the rows are known, those misses overlap.
        let (storage, edits) = (&mut self.world.storage, &self.world.buffers.edits[first_edit..]);
        if owns_values {
            for (nth, edit) in edits.iter().enumerate() {
                if let Some(later) = edits.get(nth + TARGETS_AHEAD) {
                    prefetch_owned_values(storage, later.row);
                }
                give_up_row(storage, edit.row);
            }
        }
        std::mem::forget(guard);
        edits.len()
    }

    /// Hints that an operation on the entity will come soon.
    #[inline(always)]
    pub fn expect(&self, entity: Entity) {
        self.world.storage.entities.prefetch(entity);
    }

    /// The start and the course of the last transition, if it inserts this bundle and needs nothing noted.
    #[inline(always)]
    fn plain_insertion(&self, bundle: &'static BundleType) -> Option<(GroupId, Transition)> {
        let (key, transition) = self.last_transition?;
        (key.is_for(Change::Insert, bundle) && is_plain(self.world, &transition))
            .then_some((key.from, transition))
    }

    /// Begins an edit, with the given last write, for each of the leading entities that are in
    /// `from` and have none yet. Returns their number.
    #[inline(always)]
    fn begin_edits(
        &mut self,
        from: GroupId,
        to: GroupId,
        targets: &[Entity],
        last_writes: impl Iterator<Item = u32>,
    ) -> usize {
        let followers = targets.iter().copied().zip(last_writes);
        let (storage, edits) = (&mut self.world.storage, &mut self.world.buffers.edits);
        let (chunks, first) = (storage.chunks.as_slice(), edits.len());
        let (entities, mut next) = (&mut storage.entities, first);
        edits.extend(followers.map_while(|(entity, last_write)| {
            if let Some(&later) = targets.get(next - first + TARGETS_AHEAD) {
                entities.prefetch(later);
            }
            let row = entities.location(entity)?;
            (chunks[row.chunk().index()].group == from).then(|| {
                entities.set_place(entity, Place::Edit(next));
                next += 1;
                Edit { entity, row, group: to, last_write }
            })
        }));
        edits.len() - first
    }

    /// Gives each edit from `first_edit` on its first write, with the next payload.
    #[inline(always)]
    fn take_payloads(
        &mut self,
        first_edit: usize,
        transition: Transition,
        payloads: &mut Drain<'_, Payload<'env>>,
    ) {
        let buffers = &mut self.world.buffers;
        buffers.writes.extend((first_edit..buffers.edits.len()).map(|edit| Write {
            edit: edit as u32,
            previous: NO_WRITE,
            bundle: transition.bundle,
            payload: payloads.next().map(Payload::into_address),
        }));
    }
}
