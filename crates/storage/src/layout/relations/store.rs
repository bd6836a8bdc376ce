//! The pairs of one relation, with their data.

use std::any::{Any, TypeId};
use std::hash::{Hash, Hasher};

use super::graph::Graph;
use super::stamp::Stamp;
use super::walk::closes_cycle;
use crate::base::erased::{AnySlice, Owned, PendingDrops};
use crate::base::hasher::StateHasher;
use crate::base::memory::AccessCell;
use crate::types::relation::{End, PairValues, Relation, RelationInfo, put_value};
use crate::{Entity, Unhashable};

/// Invariant: there is one value for each pair, at the pair's number.
pub(crate) struct Store {
    pub(super) type_id: TypeId,
    pub(crate) info: &'static RelationInfo,
    pub(crate) name: String,
    /// It changes only in a batch, so any system may read it.
    pub(crate) graph: Graph,
    /// Systems declare their borrows of these.
    pub(crate) values: AccessCell<Values>,
}

pub(crate) struct Values {
    pub(super) list: Box<dyn PairValues>,
    pub(super) stamp: Stamp,
}

const OWN_TYPE: &str = "a store is found by the type of its values";

impl Values {
    #[inline]
    pub(crate) fn as_slice<R: Relation>(&self) -> &[R] {
        <dyn Any>::downcast_ref::<Vec<R>>(&*self.list).expect(OWN_TYPE)
    }

    /// Whoever writes a value has to clear the stamp.
    #[inline]
    pub(crate) fn as_mut<R: Relation>(&mut self) -> (&mut Vec<R>, &mut Stamp) {
        (<dyn Any>::downcast_mut(&mut *self.list).expect(OWN_TYPE), &mut self.stamp)
    }

    #[inline]
    fn edit(&mut self) -> &mut dyn PairValues {
        self.stamp.clear();
        &mut *self.list
    }
}

impl Store {
    pub(super) fn new(info: &'static RelationInfo) -> Self {
        Self {
            type_id: info.descriptor.type_id,
            info,
            name: (info.descriptor.name)(),
            graph: Graph::new(info.is_exclusive),
            values: AccessCell::new(Values { list: (info.new_values)(), stamp: Stamp::default() }),
        }
    }

    /// The other end and the value of each pair of which the entity is the given end, in order.
    pub(crate) fn pairs(
        &self,
        entity: Entity,
        end: End,
    ) -> impl ExactSizeIterator<Item = (Entity, AnySlice<'_>)> {
        let values = &self.values.get().list;
        self.graph.pairs(entity, end).map(|(pair, other)| (other, values.value(pair)))
    }

    /// Whether the pair is refused, as it would close a cycle.
    #[inline]
    pub(crate) fn refuses(&self, [source, target]: [Entity; 2]) -> bool {
        self.info.is_acyclic
            && self.graph.find(source, target).is_none()
            && closes_cycle(&self.graph, [source, target], self.info.is_exclusive)
    }

    /// Adds a pair that is not refused. One that exists gets the value, and keeps its places.
    #[inline]
    pub(crate) fn insert<R: Relation>(
        &mut self,
        ends: [Entity; 2],
        value: R,
        drops: &mut PendingDrops,
    ) {
        let pair = self.find_or_add(ends, drops);
        let (values, stamp) = self.values.get_mut().as_mut();
        stamp.clear();
        put_value(values, pair, value, drops);
    }

    /// [`insert`](Self::insert) for an erased value, which with no ends is only dropped.
    pub(crate) fn insert_erased(
        &mut self,
        ends: Option<[Entity; 2]>,
        value: Owned<'_>,
        drops: &mut PendingDrops,
    ) {
        let pair = ends.map(|ends| self.find_or_add(ends, drops));
        self.values.get_mut().edit().put(pair, value, drops);
    }

    #[inline]
    fn find_or_add(&mut self, [source, target]: [Entity; 2], drops: &mut PendingDrops) -> usize {
        if self.info.is_exclusive {
            match self.graph.pairs(source, End::Source).next() {
                Some((pair, known)) if known == target => return pair,
                Some((pair, _)) => self.remove(pair, drops),
                None => {}
            }
        } else if let Some(pair) = self.graph.find(source, target) {
            return pair;
        }
        self.graph.push([source, target])
    }

    pub(crate) fn remove(&mut self, pair: usize, drops: &mut PendingDrops) {
        self.graph.swap_remove(pair);
        self.values.get_mut().edit().discard(pair, drops);
        if self.graph.is_mostly_unused() {
            self.shrink_to_fit();
        }
    }

    /// Removes the first pair of which the entity is the given end, and returns its other end.
    #[inline]
    pub(crate) fn remove_first(
        &mut self,
        entity: Entity,
        end: End,
        drops: &mut PendingDrops,
    ) -> Option<Entity> {
        let (pair, other) = self.graph.pairs(entity, end).next()?;
        self.remove(pair, drops);
        Some(other)
    }

    /// Removes every pair of which the entity is the given end.
    #[inline]
    pub(crate) fn remove_all(&mut self, entity: Entity, end: End, drops: &mut PendingDrops) {
        while self.remove_first(entity, end, drops).is_some() {}
    }

    /// Hashes the entity's targets with their values, and its sources.
    pub(crate) fn hash_entity(
        &self,
        entity: Entity,
        hasher: &mut StateHasher,
    ) -> Result<(), Unhashable> {
        for end in End::BOTH {
            let pairs = self.pairs(entity, end);
            hasher.write_usize(pairs.len());
            for (other, value) in pairs {
                other.hash(hasher);
                if end == End::Source {
                    self.info.descriptor.hash_state(value, hasher)?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        self.graph.entities().into_iter().try_for_each(|entity| {
            entity.hash(hasher);
            self.hash_entity(entity, hasher)
        })
    }

    #[cold]
    pub(super) fn shrink_to_fit(&mut self) {
        self.graph.shrink_to_fit();
        self.values.get_mut().list.shrink();
    }
}
