//! One operation on many entities in a row, as a loop or a pass records it.
//!
//! The outcome is that of the single operations. After one of those has found a transition with no
//! effects, the entities that would take the same transition follow it in a tight loop.

use std::vec::Drain;

use super::open::Batch;
use super::short_cuts::{forgettable_row, is_plain};
use crate::base::panics::AbortOnUnwind;
use crate::layout::archetype::Change;
use crate::layout::entities::Place;
use crate::layout::ids::GroupId;
use crate::layout::storage::Storage;
use crate::layout::transition::Transition;
use crate::moves::edits::{Edit, NO_WRITE, Write};
use crate::types::info::BundleType;
use crate::types::payload::Payload;
use crate::{Entity, EntityError};

/// How many commands early a target's record is fetched.
pub const TARGETS_AHEAD: usize = 16;

impl<'env> Batch<'_, 'env> {
    /// Spawns the next `count` payloads, and reports each outcome.
    #[inline]
    pub fn spawn_series(
        &mut self,
        mut count: usize,
        payloads: &mut Drain<'_, Payload<'env>>,
        mut report: impl FnMut(Result<Entity, EntityError>),
    ) {
        while count > 0 {
            let payload = payloads.next().expect("there is a payload for each spawn");
            let bundle = payload.bundle_type();
            report(self.spawn(payload));
            count -= 1;
            if let Some((Storage::EMPTY_GROUP, transition)) =
                self.plain_transition(Change::Insert, bundle)
            {
                let len = self.count_alike(bundle, &payloads.as_slice()[..count]);
                let (storage, buffers) = (&mut self.world.storage, &mut self.world.buffers);
                let (first_edit, first_write) = (buffers.edits.len(), buffers.writes.len());
                let guard = AbortOnUnwind;
                buffers.edits.extend((0..len).map(|nth| Edit {
                    entity: storage.entities.allocate(Place::Edit(first_edit + nth)),
                    row: Edit::NO_ROW,
                    group: transition.to,
                    last_write: (first_write + nth) as u32,
                }));
                self.take_payloads(first_edit, transition, payloads);
                std::mem::forget(guard);
                self.world.buffers.edits[first_edit..].iter().for_each(|it| report(Ok(it.entity)));
                count -= len;
            }
        }
    }

    /// Inserts the next payload into each entity, and reports those that fail.
    #[inline]
    pub fn insert_series(
        &mut self,
        mut entities: &[Entity],
        payloads: &mut Drain<'_, Payload<'env>>,
        mut refuse: impl FnMut(EntityError),
    ) {
        while let Some(&entity) = entities.split_off_first() {
            let payload = payloads.next().expect("there is a payload for each insertion");
            let bundle = payload.bundle_type();
            self.insert(entity, payload).unwrap_or_else(&mut refuse);
            if !entities.is_empty()
                && let Some((from, transition)) = self.plain_transition(Change::Insert, bundle)
            {
                let buffers = &self.world.buffers;
                let (first_edit, first_write) = (buffers.edits.len(), buffers.writes.len());
                let has_bundle = |it: &(_, &Payload<'_>)| std::ptr::eq(it.1.bundle_type(), bundle);
                let alike = entities.iter().zip(payloads.as_slice()).take_while(has_bundle);
                let followers = alike.zip(first_write as u32..NO_WRITE);
                let followers = followers.map(|((&entity, _), write)| (entity, write));
                let guard = AbortOnUnwind;
                entities = &entities[self.begin_edits(from, transition.to, followers)..];
                self.take_payloads(first_edit, transition, payloads);
                std::mem::forget(guard);
            }
        }
    }

    /// Removes the bundle from each entity, and reports those that fail.
    #[inline]
    pub fn remove_series(
        &mut self,
        mut entities: &[Entity],
        bundle: &'static BundleType,
        mut refuse: impl FnMut(EntityError),
    ) {
        while let Some(&entity) = entities.split_off_first() {
            self.remove(entity, bundle).unwrap_or_else(&mut refuse);
            if !entities.is_empty()
                && let Some((from, transition)) = self.plain_transition(Change::Remove, bundle)
            {
                let followers = entities.iter().map(|&entity| (entity, NO_WRITE));
                entities = &entities[self.begin_edits(from, transition.to, followers)..];
            }
        }
    }

    /// Despawns each entity, and reports those that fail.
    #[inline]
    pub fn despawn_series(&mut self, entities: &[Entity], mut refuse: impl FnMut(EntityError)) {
        for (nth, &entity) in entities.iter().enumerate() {
            if let Some(&later) = entities.get(nth + TARGETS_AHEAD) {
                self.expect(later);
            }
            let world = &mut *self.world;
            match forgettable_row(world, entity) {
                Some(row) => {
                    let (group, last_write) = (Edit::NO_GROUP, NO_WRITE);
                    world.buffers.edits.push(Edit { entity, row, group, last_write });
                    world.storage.entities.release(entity);
                }
                None => self.despawn(entity).unwrap_or_else(&mut refuse),
            }
        }
    }

    /// Hints that an operation on the entity will come soon.
    #[inline(always)]
    pub fn expect(&self, entity: Entity) {
        self.world.storage.entities.prefetch(entity);
    }

    /// The start and the course of the last transition, if it is for this change and needs nothing noted.
    #[inline(always)]
    fn plain_transition(
        &self,
        change: Change,
        bundle: &'static BundleType,
    ) -> Option<(GroupId, Transition)> {
        let (key, transition) = self.last_transition?;
        (key.is_for(change, bundle) && is_plain(self.world, &transition))
            .then_some((key.from, transition))
    }

    /// How many of the leading payloads are of this type and can still get a write.
    #[inline]
    fn count_alike(&self, bundle: &BundleType, payloads: &[Payload<'_>]) -> usize {
        let alike = payloads.iter().take_while(|it| std::ptr::eq(it.bundle_type(), bundle));
        alike.take(NO_WRITE as usize - self.world.buffers.writes.len()).count()
    }

    /// Begins an edit, with the given last write, for each of the leading entities that are in
    /// `from` and have none yet. Returns their number.
    #[inline(always)]
    fn begin_edits(
        &mut self,
        from: GroupId,
        to: GroupId,
        followers: impl Iterator<Item = (Entity, u32)>,
    ) -> usize {
        let (storage, edits) = (&mut self.world.storage, &mut self.world.buffers.edits);
        let (chunks, first) = (storage.chunks.as_slice(), edits.len());
        for (entity, last_write) in followers {
            let Some(row) = storage.entities.location(entity) else { break };
            if chunks[row.chunk().index()].group != from {
                break;
            }
            storage.entities.set_place(entity, Place::Edit(edits.len()));
            edits.push(Edit { entity, row, group: to, last_write });
        }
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
