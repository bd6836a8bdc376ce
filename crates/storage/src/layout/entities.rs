//! The entity table: which handles are alive, and where their rows are.
//!
//! The free list is a stack, so the ids of future spawns follow from the order of past despawns.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::free_list::FreeList;
use super::ids::Location;
use crate::Entity;
use crate::base::entity::FIRST_COSMETIC;
use crate::base::kernel::prefetch_value;

pub(crate) struct Entities {
    records: Vec<Record>,
    free: Vec<u32>,
    /// The indices that have used up their generations.
    retired: Vec<u32>,
    alive: usize,
    /// The free list as it was last frozen, of which the first `unchanged` ids still hold.
    frozen: Mutex<FreeList>,
    unchanged: AtomicUsize,
    /// A snapshot has this in place of records and a free list.
    outline: Option<Outline>,
    first_generation: NonZeroU32,
    /// Releasing an entity of a lower generation takes no more than freeing its id. It is zero once
    /// any entity is watched, so that watching costs other worlds no check of its own.
    plain_below: u32,
    /// By index. Neither this nor `released` is state.
    is_watched: Vec<bool>,
    released: Vec<Entity>,
}

impl Default for Entities {
    fn default() -> Self {
        Self {
            records: Vec::new(),
            free: Vec::new(),
            retired: Vec::new(),
            alive: 0,
            frozen: Mutex::default(),
            unchanged: AtomicUsize::new(0),
            outline: None,
            first_generation: NonZeroU32::MIN,
            plain_below: FIRST_COSMETIC.get() - 1,
            is_watched: Vec::new(),
            released: Vec::new(),
        }
    }
}

/// All of the table that the rows do not tell. Its cost does not follow the number of free ids.
#[derive(Clone)]
pub(crate) struct Outline {
    pub(crate) indices: usize,
    pub(crate) free: FreeList,
    pub(crate) retired: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Record {
    /// Of the living entity, or else of the next one to get this index.
    generation: NonZeroU32,
    /// A location, `IN_BATCH` plus the number of an edit, or `VACANT`.
    place: u32,
}

const IN_BATCH: u32 = 1 << 31;
const VACANT: u32 = u32::MAX;
const RETIRED: Record = Record { generation: NonZeroU32::MAX, place: VACANT };

/// Where a living entity is.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Row(Location),
    /// The open batch has touched it; this is the number of its edit.
    Edit(usize),
}

impl Place {
    #[inline(always)]
    fn encode(self) -> u32 {
        match self {
            Self::Row(location) => location.index() as u32,
            Self::Edit(edit) => {
                assert!(edit < (VACANT - IN_BATCH) as usize, "too many entities in one batch");
                IN_BATCH | edit as u32
            }
        }
    }
}

impl Entities {
    pub(crate) fn cosmetic() -> Self {
        Self { first_generation: FIRST_COSMETIC, plain_below: u32::MAX, ..Self::default() }
    }

    pub(crate) fn is_cosmetic(&self) -> bool {
        self.first_generation == FIRST_COSMETIC
    }

    /// The first entity to have this index.
    #[inline(always)]
    fn unused(&self, index: usize) -> Entity {
        assert!(index < Entity::DANGLING.index as usize, "the world has run out of entity ids");
        Entity { index: index as u32, generation: self.first_generation }
    }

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
    pub(crate) fn location(&self, entity: Entity) -> Option<Location> {
        let place = self.record(entity)?.place;
        (place < IN_BATCH).then_some(Location::new(place as usize))
    }

    /// Like `location`, but for a dead entity it may also give a location beyond every page.
    #[inline(always)]
    pub(crate) fn location_or_beyond(&self, entity: Entity) -> Option<Location> {
        Some(Location::new(self.record(entity)?.place as usize))
    }

    #[inline(always)]
    pub(crate) fn place(&self, entity: Entity) -> Option<Place> {
        match self.record(entity)?.place {
            VACANT => None,
            place @ IN_BATCH.. => Some(Place::Edit((place - IN_BATCH) as usize)),
            location => Some(Place::Row(Location::new(location as usize))),
        }
    }

    /// Whether the handle is dead and can never come alive.
    pub(crate) fn is_past(&self, entity: Entity) -> bool {
        self.records.get(entity.index as usize).is_some_and(|it| it.generation > entity.generation)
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
                let unchanged = self.unchanged.get_mut();
                *unchanged = self.free.len().min(*unchanged);
                let record = &mut self.records[index as usize];
                record.place = place;
                Entity { index, generation: record.generation }
            }
            None => {
                let entity = self.unused(self.records.len());
                self.records.push(Record { generation: entity.generation, place });
                entity
            }
        };
        self.alive += 1;
        entity
    }

    /// `allocate` for each of `entities`, in the rows from `first` on.
    pub(crate) fn allocate_rows(&mut self, first: Location, entities: &mut [Entity]) {
        let (reused, fresh) = entities.split_at_mut(self.free.len().min(entities.len()));
        for (nth, entity) in reused.iter_mut().enumerate() {
            *entity = self.allocate(Place::Row(first.offset(nth)));
        }
        let (first, first_index) = (first.offset(reused.len()), self.records.len());
        let generation = self.unused(first_index + fresh.len().saturating_sub(1)).generation;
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
        self.unused(self.records.len() + skipped - self.free.len())
    }

    /// Ends a living entity. An index that has used up its generations is never reused.
    #[inline]
    pub(crate) fn release(&mut self, entity: Entity) {
        let record = &mut self.records[entity.index as usize];
        record.place = VACANT;
        if record.generation.get() < self.plain_below {
            record.generation = record.generation.saturating_add(1);
            self.free.push(entity.index);
        } else {
            self.release_slowly(entity);
        }
        self.alive -= 1;
    }

    #[cold]
    fn release_slowly(&mut self, entity: Entity) {
        if self.is_watched.get_mut(entity.index as usize).is_some_and(std::mem::take) {
            self.released.push(entity);
        }
        let record = &mut self.records[entity.index as usize];
        match record.generation.checked_add(1).filter(|&next| next != FIRST_COSMETIC) {
            Some(next) => {
                record.generation = next;
                self.free.push(entity.index);
            }
            None => {
                *record = RETIRED;
                self.retired.push(entity.index);
            }
        }
    }

    /// Has the release of a living entity noted.
    pub(crate) fn watch(&mut self, entity: Entity) {
        let index = entity.index as usize;
        self.is_watched.resize(self.is_watched.len().max(index + 1), false);
        (self.is_watched[index], self.plain_below) = (true, 0);
    }

    /// The watched entities that were released since the last call. After a restore it may also
    /// have one that took over the index of a watched one.
    pub(crate) fn take_released(&mut self) -> Vec<Entity> {
        std::mem::take(&mut self.released)
    }

    pub(crate) fn alive(&self) -> usize {
        self.alive
    }

    pub(crate) fn indices(&self) -> usize {
        self.records.len()
    }

    /// Takes time for the ids that were freed since the last call.
    pub(crate) fn outline(&self) -> Outline {
        if let Some(outline) = &self.outline {
            return outline.clone();
        }
        let mut frozen = self.frozen.lock().unwrap_or_else(PoisonError::into_inner);
        frozen.cut_to(self.unchanged.swap(self.free.len(), Relaxed));
        frozen.grow_to(self.free.len(), |height| {
            let index = self.free[height];
            Entity { index, generation: self.records[index as usize].generation }
        });
        Outline { indices: self.records.len(), free: frozen.clone(), retired: self.retired.clone() }
    }

    /// Keeps what `copy_from` needs of `source`. Nothing can be looked up in it.
    pub(crate) fn outline_from(&mut self, source: &Self) {
        (self.outline, self.alive) = (Some(source.outline()), source.alive);
    }

    /// Takes on the dead ids of `source`. The caller has to `put` each living entity whose record
    /// may differ.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Outline { indices, free, retired } = source.outline();
        let frozen = self.frozen.get_mut().unwrap_or_else(PoisonError::into_inner);
        frozen.cut_to(*self.unchanged.get_mut());
        self.free.truncate(frozen.shared_len(&free));
        self.records.resize(indices, RETIRED);
        for id in free.runs_above(self.free.len()).flat_map(|run| run.ids()) {
            self.records[id.index as usize] = Record { generation: id.generation, place: VACANT };
            self.free.push(id.index);
        }
        retired.iter().for_each(|&index| self.records[index as usize] = RETIRED);
        (*frozen, *self.unchanged.get_mut()) = (free, self.free.len());
        (self.retired, self.alive) = (retired, source.alive);
    }

    /// Writes the records of the entities in the rows from `first` on.
    #[inline]
    pub(crate) fn put(&mut self, first: Location, entities: &[Entity]) {
        for (nth, &Entity { index, generation }) in entities.iter().enumerate() {
            let place = Place::Row(first.offset(nth)).encode();
            self.records[index as usize] = Record { generation, place };
        }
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
        // The next hash or snapshot then has no more to do than any later one.
        self.outline();
    }

    pub(crate) fn check_invariants(&self) {
        let placed = self.records.iter().filter(|record| record.place < IN_BATCH).count();
        assert_eq!(placed, self.alive, "the count of living entities is wrong");
        let mut free = self.free.clone();
        free.sort_unstable();
        free.dedup();
        assert_eq!(free.len(), self.free.len(), "an index is free twice");
        for (index, record) in (0..).zip(&self.records) {
            let retired = self.retired.contains(&index);
            let is_free = free.binary_search(&index).is_ok();
            assert!(retired || is_free == (record.place == VACANT), "index {index} is misfiled");
        }
    }
}

#[cfg(feature = "serde")]
impl Entities {
    /// A table that has yet to be told of each of its ids: first the living, and then the dead.
    pub(crate) fn loading(indices: u32) -> Self {
        Self { records: vec![RETIRED; indices as usize], ..Self::default() }
    }

    /// The caller has to give the entity its row.
    pub(crate) fn load_living(
        &mut self,
        Entity { index, generation }: Entity,
    ) -> Result<(), String> {
        match self.records.get_mut(index as usize) {
            Some(record @ Record { place: VACANT, .. }) => {
                *record = Record { generation, place: IN_BATCH }
            }
            Some(_) => return Err(format!("duplicate entity id {index}")),
            None => return Err(format!("entity id {index} is out of range")),
        }
        self.alive += 1;
        Ok(())
    }

    pub(crate) fn load_dead(
        &mut self,
        free: impl Iterator<Item = Entity>,
        retired: &[u32],
    ) -> Result<(), String> {
        let mut is_known: Vec<_> = self.records.iter().map(|it| it.place != VACANT).collect();
        let mut note = |index: u32, list: &str| match is_known.get_mut(index as usize) {
            Some(is_known @ false) => {
                *is_known = true;
                Ok(())
            }
            Some(true) => Err(format!("duplicate entity id {index} in the {list} list")),
            None => Err(format!("{list} entity id {index} is out of range")),
        };
        for Entity { index, generation } in free {
            note(index, "free")?;
            self.records[index as usize].generation = generation;
            self.free.push(index);
        }
        retired.iter().try_for_each(|&index| note(index, "retired"))?;
        self.retired = retired.to_vec();
        match is_known.iter().position(|&it| !it) {
            Some(index) => Err(format!("entity id {index} is neither alive nor free")),
            None => Ok(()),
        }
    }

    pub(crate) fn living_at(&self, index: u32) -> Option<Entity> {
        let record = self.records.get(index as usize).filter(|it| it.place != VACANT)?;
        Some(Entity { index, generation: record.generation })
    }
}

/// The ids of the living are hashed with their rows.
impl Hash for Entities {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Outline { indices, free, .. } = self.outline();
        hasher.write_usize(indices);
        hasher.write_u64(free.hash());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simulation_never_reaches_the_cosmetic_generations() {
        let place = Place::Row(Location::new(0));
        let mut entities = Entities::default();
        let first = entities.allocate(place);
        entities.release(first);
        entities.records[0].generation = NonZeroU32::new(FIRST_COSMETIC.get() - 2).unwrap();
        let indices = [(); 3].map(|()| {
            let entity = entities.allocate(place);
            entities.release(entity);
            assert!(!entity.is_cosmetic() && entities.is_past(entity));
            entity.index()
        });
        assert_eq!(indices, [0, 0, 1]);
        assert!(Entities::cosmetic().allocate(place).is_cosmetic());
        entities.check_invariants();
    }

    #[test]
    fn an_index_whose_generation_would_wrap_is_retired() {
        let place = Place::Row(Location::new(0));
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

        let mut copy = Entities::default();
        copy.allocate(place);
        copy.copy_from(&entities);
        assert!(copy.place(first).is_none());
        assert_eq!(copy.allocate(place).index(), 2);
    }
}
