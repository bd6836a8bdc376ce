//! The entity table: which handles are alive, and where their rows are.
//!
//! The free list is a stack, so the ids of future spawns follow from the order of past despawns.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

use crate::Entity;
use crate::layout::ids::Slot;
use crate::query::kernel::prefetch_value;

#[derive(Default)]
pub(crate) struct Entities {
    records: Vec<Record>,
    free: Vec<u32>,
    alive: usize,
}

#[derive(Clone, Copy)]
struct Record {
    /// Of the living entity, or else of the next one to get this index.
    generation: NonZeroU32,
    /// A slot, `IN_BATCH` plus the number of an edit, or `VACANT`.
    place: u32,
}

const IN_BATCH: u32 = 1 << 31;
const VACANT: u32 = u32::MAX;

/// Where a living entity is.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Row(Slot),
    /// The open batch has touched it; this is the number of its edit.
    Edit(usize),
}

impl Place {
    #[inline(always)]
    fn encode(self) -> u32 {
        match self {
            Self::Row(slot) => slot.index() as u32,
            Self::Edit(edit) => {
                assert!(edit < (VACANT - IN_BATCH) as usize, "too many entities in one batch");
                IN_BATCH | edit as u32
            }
        }
    }
}

/// The first entity to have this index.
#[inline(always)]
fn unused(index: usize) -> Entity {
    assert!(index < Entity::DANGLING.index as usize, "the world has run out of entity ids");
    Entity { index: index as u32, generation: NonZeroU32::MIN }
}

impl Entities {
    #[inline(always)]
    fn record(&self, entity: Entity) -> Option<&Record> {
        self.records.get(entity.index as usize).filter(|it| it.generation == entity.generation)
    }

    /// Hints that the entity will be looked up soon.
    #[inline(always)]
    pub(crate) fn prefetch(&self, entity: Entity) {
        prefetch_value(self.records.as_ptr().wrapping_add(entity.index as usize));
    }

    /// The row of a living entity, while no batch is open.
    #[inline(always)]
    pub(crate) fn slot(&self, entity: Entity) -> Option<Slot> {
        let place = self.record(entity)?.place;
        (place < IN_BATCH).then_some(Slot::new(place as usize))
    }

    /// Like `slot`, but for a dead entity it may also give a slot beyond every page.
    #[inline(always)]
    pub(crate) fn slot_or_beyond(&self, entity: Entity) -> Option<Slot> {
        Some(Slot::new(self.record(entity)?.place as usize))
    }

    #[inline(always)]
    pub(crate) fn place(&self, entity: Entity) -> Option<Place> {
        match self.record(entity)?.place {
            VACANT => None,
            place @ IN_BATCH.. => Some(Place::Edit((place - IN_BATCH) as usize)),
            slot => Some(Place::Row(Slot::new(slot as usize))),
        }
    }

    #[inline(always)]
    pub(crate) fn set_place(&mut self, entity: Entity, place: Place) {
        self.records[entity.index as usize].place = place.encode();
    }

    #[inline]
    pub(crate) fn allocate(&mut self, place: Place) -> Entity {
        let place = place.encode();
        let entity = match self.free.pop() {
            Some(index) => {
                let record = &mut self.records[index as usize];
                record.place = place;
                Entity { index, generation: record.generation }
            }
            None => {
                let entity = unused(self.records.len());
                self.records.push(Record { generation: entity.generation, place });
                entity
            }
        };
        self.alive += 1;
        entity
    }

    /// `allocate` for each of `entities`, in the rows from `first` on.
    pub(crate) fn allocate_rows(&mut self, first: Slot, entities: &mut [Entity]) {
        let (reused, fresh) = entities.split_at_mut(self.free.len().min(entities.len()));
        for (nth, entity) in reused.iter_mut().enumerate() {
            *entity = self.allocate(Place::Row(first.offset(nth)));
        }
        let (first, first_index) = (first.offset(reused.len()), self.records.len());
        let generation = unused(first_index + fresh.len().saturating_sub(1)).generation;
        let places = (0..fresh.len()).map(|nth| Place::Row(first.offset(nth)).encode());
        self.records.extend(places.map(|place| Record { generation, place }));
        for (entity, index) in fresh.iter_mut().zip(first_index..) {
            *entity = Entity { index: index as u32, generation };
        }
        self.alive += fresh.len();
    }

    /// Makes room for `count` more living entities.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.records.reserve(count.saturating_sub(self.free.len()));
    }

    /// The handle that `allocate` will return after `skipped` other calls.
    #[inline]
    pub(crate) fn upcoming(&self, skipped: usize) -> Entity {
        if let Some(&index) = self.free.iter().rev().nth(skipped) {
            return Entity { index, generation: self.records[index as usize].generation };
        }
        unused(self.records.len() + skipped - self.free.len())
    }

    /// Ends a living entity. An index that has used up its generations is never reused.
    #[inline]
    pub(crate) fn release(&mut self, entity: Entity) {
        let record = &mut self.records[entity.index as usize];
        record.place = VACANT;
        if let Some(next) = record.generation.checked_add(1) {
            record.generation = next;
            self.free.push(entity.index);
        }
        self.alive -= 1;
    }

    pub(crate) fn alive(&self) -> usize {
        self.alive
    }

    pub(crate) fn indices(&self) -> usize {
        self.records.len()
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.records.clone_from(&source.records);
        self.free.clone_from(&source.free);
        self.alive = source.alive;
    }

    /// The living entities, by ascending index.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Entity> {
        let living = (0..).zip(&self.records).filter(|(_, record)| record.place != VACANT);
        living.map(|(index, record)| Entity { index, generation: record.generation })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.records.capacity() * size_of::<Record>() + self.free.capacity() * size_of::<u32>()
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.records.shrink_to_fit();
        self.free.shrink_to_fit();
    }

    pub(crate) fn check_invariants(&self) {
        let placed = self.records.iter().filter(|record| record.place < IN_BATCH).count();
        assert_eq!(placed, self.alive, "the count of living entities is wrong");
        let mut free = self.free.clone();
        free.sort_unstable();
        free.dedup();
        assert_eq!(free.len(), self.free.len(), "an index is free twice");
        for (index, record) in (0..).zip(&self.records) {
            let retired = record.place == VACANT && record.generation == NonZeroU32::MAX;
            let is_free = free.binary_search(&index).is_ok();
            assert!(retired || is_free == (record.place == VACANT), "index {index} is misfiled");
        }
    }
}

#[cfg(feature = "serde")]
impl Entities {
    pub(crate) fn saved(&self) -> (Vec<NonZeroU32>, Vec<u32>) {
        (self.records.iter().map(|record| record.generation).collect(), self.free.clone())
    }

    /// A table in which nothing is alive yet. `revive` the living, and then call `check_loaded`.
    pub(crate) fn loading(generations: &[NonZeroU32], free: Vec<u32>) -> Self {
        let records = generations.iter().map(|&generation| Record { generation, place: VACANT });
        Self { records: records.collect(), free, alive: 0 }
    }

    /// The caller has to give the entity its row.
    pub(crate) fn revive(&mut self, index: u32) -> Result<Entity, String> {
        let record = self
            .records
            .get_mut(index as usize)
            .ok_or_else(|| format!("entity id {index} is out of range"))?;
        if std::mem::replace(&mut record.place, IN_BATCH) != VACANT {
            return Err(format!("duplicate entity id {index}"));
        }
        self.alive += 1;
        Ok(Entity { index, generation: record.generation })
    }

    pub(crate) fn check_loaded(&self) -> Result<(), String> {
        let mut is_used: Vec<_> =
            self.records.iter().map(|record| record.place != VACANT).collect();
        for &index in &self.free {
            match is_used.get_mut(index as usize) {
                Some(is_used @ false) => *is_used = true,
                Some(true) => return Err(format!("duplicate entity id {index} in the free list")),
                None => return Err(format!("free entity id {index} is out of range")),
            }
        }
        match self
            .records
            .iter()
            .zip(is_used)
            .position(|(it, is_used)| !is_used && it.generation != NonZeroU32::MAX)
        {
            Some(index) => Err(format!("entity id {index} is neither alive nor free")),
            None => Ok(()),
        }
    }
}

impl Hash for Entities {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_usize(self.records.len());
        self.records.iter().for_each(|record| hasher.write_u32(record.generation.get()));
        self.free.iter().for_each(|&index| hasher.write_u32(index));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_whose_generation_would_wrap_is_retired() {
        let place = Place::Row(Slot::new(0));
        let mut entities = Entities::default();
        let first = entities.allocate(place);
        entities.release(first);
        entities.records[0].generation = NonZeroU32::MAX;

        let last = entities.allocate(place);
        assert_eq!((last.index(), last.generation()), (0, u32::MAX));
        entities.release(last);
        assert!(entities.place(last).is_none());
        assert_eq!(entities.allocate(place).index(), 1);
        entities.check_invariants();
    }
}
