//! Reading and writing the data of a relation's pairs by name.

use super::lookup::components;
use crate::base::erased::AnySlice;
use crate::types::relation::{End, RelationInfo};
use crate::world::batch::open::Batch;
use crate::{DynamicValue, Entity, ReflectError, World};

impl World {
    /// [`get_value`](Self::get_value) for the data of a pair of the relation with this stable name.
    /// [`inspect`](Self::inspect) lists an entity's pairs.
    pub fn get_pair_value(
        &self,
        source: Entity,
        name: &str,
        target: Entity,
        path: &str,
    ) -> Result<DynamicValue, ReflectError> {
        let (info, value) = self.pair_named(source, name, target)?;
        info.descriptor.get(value, path)
    }

    /// [`set_value`](Self::set_value) for the data of a pair, which keeps its places.
    pub fn set_pair_value(
        &mut self,
        source: Entity,
        name: &str,
        target: Entity,
        path: &str,
        value: impl Into<DynamicValue>,
    ) -> Result<(), ReflectError> {
        let (info, old) = self.pair_named(source, name, target)?;
        let new = info.descriptor.edited(Some(old), path, value.into())?;
        Batch::run(self, |batch| {
            let (storage, new) = (&mut batch.world.storage, new.into_owned(batch.arena));
            storage.relations.open(info).insert_erased(
                Some([source, target]),
                new,
                &mut storage.drops,
            );
        });
        Ok(())
    }

    fn pair_named(
        &self,
        source: Entity,
        name: &str,
        target: Entity,
    ) -> Result<(&'static RelationInfo, AnySlice<'_>), ReflectError> {
        [source, target]
            .into_iter()
            .try_for_each(|end| components(&self.storage, end).map(drop))?;
        let store = self.storage.relations.others().find(|it| it.name == name);
        let found = store.and_then(|store| {
            let ends = [(source, End::Source, target), (target, End::Target, source)];
            let lists = ends.map(|(entity, end, other)| (store.pairs(entity, end), other));
            let (mut shorter, other) = lists.into_iter().min_by_key(|it| it.0.len())?;
            Some((store.info, shorter.find(|pair| pair.0 == other)?.1))
        });
        found.ok_or_else(|| ReflectError::MissingPair(source, name.to_owned(), target))
    }
}
