//! The operations of an open batch on pairs. They take effect at once, and move no row.

use super::open::Batch;
use crate::base::erased::Owned;
use crate::types::info::BundleType;
use crate::types::relation::{End, Relation, RelationInfo, require_no_component};
use crate::{ChildOf, Entity, EntityError, StructuralChange};

impl Batch<'_, '_> {
    /// As `World::relate`.
    #[inline]
    pub fn relate<R: Relation>(
        &mut self,
        source: Entity,
        data: R,
        target: Entity,
    ) -> Result<(), EntityError> {
        require_no_component::<R>();
        let info = RelationInfo::of::<R>();
        let admitted = self.admit(info, source, target);
        let storage = &mut self.world.storage;
        match admitted {
            Ok(ends) => storage.relations.open(info).insert(ends, data, &mut storage.drops),
            Err(_) => storage.drops.push(data),
        }
        admitted.map(drop)
    }

    /// [`relate`](Self::relate) for a relation other than `ChildOf` whose type is erased.
    pub(crate) fn relate_erased(
        &mut self,
        info: &'static RelationInfo,
        source: Entity,
        target: Entity,
        data: Owned<'_>,
    ) -> Result<(), EntityError> {
        let admitted = self.admit(info, source, target);
        let storage = &mut self.world.storage;
        storage.relations.open(info).insert_erased(admitted.ok(), data, &mut storage.drops);
        admitted.map(drop)
    }

    /// Checks a pair that is about to be added, and notes it in the journal.
    #[inline]
    fn admit(
        &mut self,
        info: &'static RelationInfo,
        source: Entity,
        target: Entity,
    ) -> Result<[Entity; 2], EntityError> {
        self.check_alive(source)?;
        self.check_alive(target)?;
        if info.is_acyclic && self.world.storage.relations.open(info).refuses([source, target]) {
            return Err(EntityError::RelationCycle { source, target });
        }
        self.note_pair(source, StructuralChange::Relate, info);
        Ok([source, target])
    }

    /// As `World::unrelate`, or with no target as `World::unrelate_all`.
    #[inline]
    pub fn unrelate<R: Relation>(
        &mut self,
        source: Entity,
        target: Option<Entity>,
    ) -> Result<(), EntityError> {
        self.check_alive(source)?;
        let (storage, info) = (&mut self.world.storage, RelationInfo::of::<R>());
        let Some(store) = storage.relations.get_mut(info) else { return Ok(()) };
        let first = || Some(store.graph.pairs(source, End::Source).next()?.0);
        let Some(pair) = target.map_or_else(first, |it| store.graph.find(source, it)) else {
            return Ok(());
        };
        match target {
            _ if R::IS_COMPONENT => return self.remove(source, BundleType::of::<ChildOf>()),
            Some(_) => store.remove(pair, &mut storage.drops),
            None => store.remove_all(source, End::Source, &mut storage.drops),
        }
        self.note_pair(source, StructuralChange::Unrelate, info);
        Ok(())
    }

    /// As `World::move_source`.
    pub fn move_source<R: Relation>(
        &mut self,
        source: Entity,
        target: Entity,
        position: usize,
    ) -> Result<(), EntityError> {
        self.reorder(RelationInfo::of::<R>(), End::Target, source, target, position)
    }

    /// As `World::move_target`.
    pub fn move_target<R: Relation>(
        &mut self,
        source: Entity,
        target: Entity,
        position: usize,
    ) -> Result<(), EntityError> {
        self.reorder(RelationInfo::of::<R>(), End::Source, source, target, position)
    }

    /// Puts a pair at a position in the list of one of its ends.
    pub(crate) fn reorder(
        &mut self,
        info: &RelationInfo,
        end: End,
        source: Entity,
        target: Entity,
        position: usize,
    ) -> Result<(), EntityError> {
        self.check_alive(source)?;
        self.check_alive(target)?;
        let graph = self.world.storage.relations.get_mut(info).map(|it| &mut it.graph);
        let found = graph.and_then(|graph| Some((graph.find(source, target)?, graph)));
        let (pair, graph) = found.ok_or(EntityError::NotRelated { source, target })?;
        graph.reorder(pair, end, position);
        Ok(())
    }

    #[inline]
    fn check_alive(&self, entity: Entity) -> Result<(), EntityError> {
        self.world.storage.entities.place(entity).map(drop).ok_or(EntityError::NotAlive(entity))
    }

    #[inline]
    fn note_pair(&mut self, source: Entity, change: StructuralChange, info: &RelationInfo) {
        let world = &mut *self.world;
        if world.journal.is_on() {
            let name = Some(info.descriptor.rust_name);
            world.journal.record(world.tick, source, change, name, self.origin);
        }
    }
}
