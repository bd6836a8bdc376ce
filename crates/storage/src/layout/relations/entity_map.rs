//! A map from entities, whose memory follows its entries and not the size of the world.

use crate::Entity;

/// The entity indices that one block of `EntityMap::positions` covers.
const BLOCK: usize = 256;
/// This many blocks may lie unused, however few are in use.
const SPARE_BLOCKS: usize = 64;
const ABSENT: u32 = u32::MAX;

/// It holds at most one entity of each index. No result may depend on the order of its entries.
#[derive(Default)]
pub(super) struct EntityMap<T> {
    /// For each block of entity indices, where it starts in `positions`; 0 if it has had no entry.
    starts: Vec<u32>,
    /// Each entity's place in `entries`, block by block. The first block is blank.
    positions: Vec<u32>,
    entries: Vec<(Entity, T)>,
}

impl<T: Copy + Default> EntityMap<T> {
    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<&T> {
        let (found, value) = self.entries.get(self.position(entity)?)?;
        (*found == entity).then_some(value)
    }

    /// The value of a living entity, which is added if there is none.
    #[inline(always)]
    pub(super) fn entry(&mut self, entity: Entity) -> &mut T {
        let position = self.position(entity).filter(|&it| it < self.entries.len());
        let position = position.unwrap_or_else(|| self.push(entity, T::default()));
        &mut self.entries[position].1
    }

    /// The entity has to have an entry.
    #[inline(always)]
    pub(super) fn get_mut(&mut self, entity: Entity) -> &mut T {
        let position = self.position(entity).expect("it has an entry");
        &mut self.entries[position].1
    }

    /// The entity has to have an entry.
    #[inline]
    pub(super) fn remove(&mut self, entity: Entity) {
        let position = std::mem::replace(self.position_mut(entity), ABSENT);
        self.entries.swap_remove(position as usize);
        if let Some(&(moved, _)) = self.entries.get(position as usize) {
            *self.position_mut(moved) = position;
        }
    }

    pub(super) fn entities(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.entries.iter().map(|it| it.0)
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.starts.clone_from(&source.starts);
        self.positions.clone_from(&source.positions);
        self.entries.clone_from(&source.entries);
    }

    #[inline]
    pub(super) fn has_many_unused_blocks(&self) -> bool {
        self.positions.len() / BLOCK > SPARE_BLOCKS + 8 * self.entries.len()
    }

    pub(super) fn shrink_to_fit(&mut self) {
        let old = std::mem::take(self);
        self.entries.reserve_exact(old.entries.len());
        old.entries.into_iter().for_each(|(entity, value)| _ = self.push(entity, value));
        self.positions.shrink_to_fit();
    }

    pub(super) fn bytes(&self) -> usize {
        (self.starts.capacity() + self.positions.capacity()) * size_of::<u32>()
            + self.entries.capacity() * size_of::<(Entity, T)>()
    }

    #[inline]
    fn push(&mut self, entity: Entity, value: T) -> usize {
        *self.position_mut(entity) = self.entries.len() as u32;
        self.entries.push((entity, value));
        self.entries.len() - 1
    }

    /// Past the last entry, or `None`, if the index has none.
    #[inline]
    fn position(&self, entity: Entity) -> Option<usize> {
        let index = entity.index() as usize;
        Some(self.positions[*self.starts.get(index / BLOCK)? as usize + index % BLOCK] as usize)
    }

    #[inline]
    fn position_mut(&mut self, entity: Entity) -> &mut u32 {
        let index = entity.index() as usize;
        let start = match self.starts.get(index / BLOCK) {
            None | Some(0) => self.add_block(index / BLOCK),
            Some(&start) => start as usize,
        };
        &mut self.positions[start + index % BLOCK]
    }

    #[cold]
    fn add_block(&mut self, block: usize) -> usize {
        let start = self.positions.len().max(BLOCK);
        self.positions.resize(start + BLOCK, ABSENT);
        self.starts.resize(self.starts.len().max(block + 1), 0);
        self.starts[block] = start as u32;
        start
    }
}
