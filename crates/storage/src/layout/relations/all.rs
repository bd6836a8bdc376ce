//! The stores of all the relations that a world has used.

use std::any::TypeId;

use super::graph::{Graph, Pairs};
use super::store::{Store, Values};
use super::walk::has_cycle;
use crate::base::erased::PendingDrops;
use crate::types::names::refuse_shared_name;
use crate::types::relation::{End, Relation, RelationInfo};
use crate::{ChildOf, Entity, SnapshotError};

#[derive(Default)]
pub(crate) struct RelationStores {
    /// `ChildOf` first, and then by name. A despawn goes through them in this order, which must
    /// not depend on when each was first used.
    stores: Vec<Store>,
    /// The memory for the stack of a despawn that spreads to sources.
    pub(crate) stack: Vec<Entity>,
}

/// For each store of the source, its values, unless the target has the same ones.
pub(crate) struct CopiedValues(Vec<Option<Values>>);

impl RelationStores {
    /// Whether no relation has been used, not even `ChildOf`.
    #[inline(always)]
    pub(crate) fn is_unused(&self) -> bool {
        self.stores.is_empty()
    }

    #[inline]
    pub(crate) fn get<R: Relation>(&self) -> Option<&Store> {
        self.stores.iter().find(|it| it.type_id == TypeId::of::<R>())
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, info: &RelationInfo) -> Option<&mut Store> {
        self.stores.iter_mut().find(|it| it.type_id == info.descriptor.type_id)
    }

    #[inline]
    pub(crate) fn graph<R: Relation>(&self) -> Option<&Graph> {
        self.get::<R>().map(|it| &it.graph)
    }

    /// The entities at the other end of the pairs of which this one is the given end.
    #[inline]
    pub(crate) fn related<R: Relation>(
        &self,
        entity: Entity,
        end: End,
    ) -> impl Iterator<Item = Entity> {
        Pairs::of(self.graph::<R>(), entity, end).map(|it| it.1)
    }

    /// The relation's store, which is made if it is new. Panics if another type has its name.
    #[inline]
    pub(crate) fn open(&mut self, info: &'static RelationInfo) -> &mut Store {
        let known = self.stores.iter().position(|it| it.type_id == info.descriptor.type_id);
        let position = known.unwrap_or_else(|| self.add(info));
        &mut self.stores[position]
    }

    #[cold]
    fn add(&mut self, info: &'static RelationInfo) -> usize {
        let store = Store::new(info);
        if let Some(other) = self.stores.iter().find(|it| it.name == store.name) {
            let [first, second] = [other.info, info].map(|it| (it.descriptor.rust_name)());
            refuse_shared_name("relation", &store.name, first, second);
        }
        let is_earlier =
            |it: &Store| (!it.info.is_component, &it.name) < (!info.is_component, &store.name);
        let position = self.stores.partition_point(is_earlier);
        self.stores.insert(position, store);
        position
    }

    /// Those with pairs, by name, but for `ChildOf`: that is hashed and saved with the rows.
    pub(crate) fn others(&self) -> impl Iterator<Item = &Store> {
        self.stores.iter().filter(|it| !it.info.is_component && it.graph.len() > 0)
    }

    /// Follows the insertion of a `ChildOf`.
    pub(crate) fn attach(&mut self, child: Entity, parent: Entity, drops: &mut PendingDrops) {
        self.open(RelationInfo::of::<ChildOf>()).insert([child, parent], ChildOf(parent), drops);
    }

    /// Follows the loss of a `ChildOf`.
    pub(crate) fn detach(&mut self, child: Entity, drops: &mut PendingDrops) {
        self.open(RelationInfo::of::<ChildOf>()).remove_first(child, End::Source, drops);
    }

    /// Whether the entity is an end of a pair of any relation.
    #[inline(always)]
    pub(crate) fn involve(&self, entity: Entity) -> bool {
        !self.is_unused() && self.search_for(entity)
    }

    fn search_for(&self, entity: Entity) -> bool {
        self.stores.iter().any(|it| it.graph.contains(entity))
    }

    /// Removes a pair whose source has to be despawned with this target, and returns that source.
    #[inline]
    pub(crate) fn take_dependant(
        &mut self,
        target: Entity,
        drops: &mut PendingDrops,
    ) -> Option<Entity> {
        let mut stores = self.stores.iter_mut().filter(|it| it.info.despawns_sources);
        stores.find_map(|it| it.remove_first(target, End::Target, drops))
    }

    /// Removes all the pairs of an entity that is being despawned.
    #[inline]
    pub(crate) fn forget(&mut self, entity: Entity, drops: &mut PendingDrops) {
        for store in self.stores.iter_mut().filter(|it| it.graph.contains(entity)) {
            End::BOTH.into_iter().for_each(|end| store.remove_all(entity, end, drops));
        }
    }

    /// Runs the user's `Clone`, and changes nothing.
    pub(crate) fn copy_values(&self, target: &Self) -> Result<CopiedValues, SnapshotError> {
        let copies = self.stores.iter().map(|store| {
            let Values { list, stamp } = store.values.get();
            if target.stores.iter().any(|it| it.values.get().stamp.matches(stamp)) {
                return Ok(None);
            }
            let list = list.duplicate().ok_or_else(|| store.info.descriptor.not_clone())?;
            Ok(Some(Values { list, stamp: stamp.share() }))
        });
        copies.collect::<Result<_, _>>().map(CopiedValues)
    }

    /// Runs none of the user's code. `values` were copied from `source` for this target.
    pub(crate) fn mirror(&mut self, source: &Self, values: CopiedValues, drops: &mut PendingDrops) {
        let is_gone = |ours: &mut Store| source.stores.iter().all(|it| it.type_id != ours.type_id);
        self.stores.extract_if(.., is_gone).for_each(|store| drops.push(store));
        for (theirs, values) in source.stores.iter().zip(values.0) {
            let ours = self.open(theirs.info);
            ours.graph.copy_from(&theirs.graph);
            if let Some(values) = values {
                drops.push(std::mem::replace(ours.values.get_mut(), values));
            }
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.stores.iter_mut().for_each(Store::shrink_to_fit);
        self.stack = Vec::new();
    }

    pub(crate) fn bytes(&self) -> usize {
        self.stores.iter().map(|it| it.graph.bytes() + it.values.get().list.bytes()).sum()
    }

    pub(crate) fn check_invariants(&self, is_alive: impl Fn(Entity) -> bool) {
        for Store { info, name, graph, .. } in &self.stores {
            graph.check_invariants();
            assert!(graph.entities().into_iter().all(&is_alive), "`{name}` links a dead entity");
            assert!(!(info.is_acyclic && has_cycle(graph)), "`{name}` has a cycle");
        }
    }
}
