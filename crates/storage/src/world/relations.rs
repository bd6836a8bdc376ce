//! Immediate operations on pairs, and an entity's parent and children.

use std::any::TypeId;

use super::batch::open::Batch;
use crate::query::relations::{Relations, RelationsMut};
use crate::types::relation::{End, Relation, RelationInfo};
use crate::{ChildOf, Entity, EntityError, World};

impl World {
    /// Makes a pair, which comes last among the source's targets and among the target's sources. If
    /// the pair exists, it gets the new data and keeps its places.
    ///
    /// It fails if either entity is dead, or if an `acyclic` relation would get a cycle. It takes
    /// constant time, apart from the search for that cycle, which covers the smaller of what lies
    /// above the target and below the source.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(throng::Relation, Debug, PartialEq)]
    /// struct Owes(u32);
    ///
    /// let mut world = World::new();
    /// let [miller, baker] = [(); 2].map(|()| world.spawn(()));
    /// world.relate(baker, Owes(3), miller)?;
    /// assert_eq!(world.relations::<Owes>().get(baker, miller), Some(&Owes(3)));
    ///
    /// world.unrelate::<Owes>(baker, miller)?;
    /// assert!(world.relations::<Owes>().is_empty());
    /// # Ok::<(), EntityError>(())
    /// ```
    ///
    /// It does not build for [`ChildOf`], which is inserted as a component:
    ///
    /// ```compile_fail,E0080
    /// # use throng::prelude::*;
    /// let mut world = World::new();
    /// let [child, parent] = [(); 2].map(|()| world.spawn(()));
    /// world.relate(child, ChildOf(parent), parent).unwrap();
    /// ```
    #[track_caller]
    pub fn relate<R: Relation>(
        &mut self,
        source: Entity,
        data: R,
        target: Entity,
    ) -> Result<(), EntityError> {
        Batch::run(self, |batch| batch.relate(source, data, target))
    }

    /// Removes the pair, if there is one, in constant time. It fails only if the source is dead.
    #[track_caller]
    pub fn unrelate<R: Relation>(
        &mut self,
        source: Entity,
        target: Entity,
    ) -> Result<(), EntityError> {
        Batch::run(self, |batch| batch.unrelate::<R>(source, Some(target)))
    }

    /// Removes every pair of which the entity is the source. It fails only if that is dead.
    #[track_caller]
    pub fn unrelate_all<R: Relation>(&mut self, source: Entity) -> Result<(), EntityError> {
        Batch::run(self, |batch| batch.unrelate::<R>(source, None))
    }

    /// Puts a source at a position among its target's sources, or last if there are too few. It
    /// fails if there is no such pair. The time follows the distance from the nearer end.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// let mut world = World::new();
    /// let menu = world.spawn(());
    /// let [quit, play] = [(); 2].map(|()| world.spawn(ChildOf(menu)));
    /// world.move_source::<ChildOf>(play, menu, 0)?;
    /// assert!(world.children(menu).eq([play, quit]));
    /// # Ok::<(), EntityError>(())
    /// ```
    pub fn move_source<R: Relation>(
        &mut self,
        source: Entity,
        target: Entity,
        position: usize,
    ) -> Result<(), EntityError> {
        Batch::run(self, |batch| batch.move_source::<R>(source, target, position))
    }

    /// Like [`move_source`](Self::move_source), for a target among its source's targets.
    pub fn move_target<R: Relation>(
        &mut self,
        source: Entity,
        target: Entity,
        position: usize,
    ) -> Result<(), EntityError> {
        Batch::run(self, |batch| batch.move_target::<R>(source, target, position))
    }

    /// The pairs of one relation, to read.
    #[inline]
    pub fn relations<R: Relation>(&self) -> Relations<'_, R> {
        Relations::of(&self.storage)
    }

    /// The pairs of one relation, to write their data.
    #[inline]
    pub fn relations_mut<R: Relation>(&mut self) -> RelationsMut<'_, R> {
        let store = self.storage.relations.get_mut(RelationInfo::of::<R>());
        RelationsMut::new(store.map(|it| (&it.graph, it.values.get_mut())))
    }

    /// The entity's parent; `None` if it has none or is dead.
    #[inline]
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.storage.relations.related::<ChildOf>(entity, End::Source).next()
    }

    /// The entity's children in their order, in which a new one comes last; none if it is dead.
    #[inline]
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> + use<'_> {
        self.storage.relations.related::<ChildOf>(entity, End::Target)
    }

    /// Panics unless the pairs are sound, and those of `ChildOf` are just what the components say.
    pub(super) fn check_relations(&self) {
        let (storage, pairs) = (&self.storage, self.relations::<ChildOf>());
        storage.relations.check_invariants(|entity| self.contains(entity));
        for entity in storage.entities.iter() {
            let has_parent = storage.find(entity, TypeId::of::<ChildOf>()).is_some();
            assert_eq!(has_parent, self.parent(entity).is_some(), "{entity} is wrongly listed");
            let listed = self.parent(entity).and_then(|parent| pairs.get(entity, parent));
            assert_eq!(listed, self.get(entity), "{entity} has the wrong parent");
        }
    }
}
