//! Relations in a save. `SavedPairs` is part of the format.

use serde::{Deserialize, Serialize};

use super::all::RelationStores;
use super::store::Store;
use super::walk::has_cycle;
use crate::encoding::save_error::corrupt;
use crate::encoding::values::{Run, ValueWriter};
use crate::types::catalog::Loader;
use crate::types::input::{SavedType, unreadable};
use crate::types::relation::End;
use crate::{Entity, LoadError, SaveError};

/// The pairs of one relation.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPairs {
    pub(crate) of_type: SavedType,
    /// The indices of each source and its target: source by source, with its targets in order.
    ends: Vec<[u32; 2]>,
    /// The positions in `ends`: target by target, with its sources in order.
    pub(crate) by_target: Vec<u32>,
    /// One for each of `ends`.
    pub(crate) values: Run,
}

impl SavedPairs {
    fn of(store: &Store, writer: &mut ValueWriter) -> Result<Self, SaveError> {
        let (graph, descriptor) = (&store.graph, store.info.descriptor);
        let entities = graph.entities();
        let in_order = |end| entities.iter().flat_map(move |&it| graph.pairs(it, end));
        let (mut ends, mut positions) = (Vec::new(), vec![0; graph.len()]);
        for (pair, _) in in_order(End::Source) {
            positions[pair] = ends.len() as u32;
            ends.push(graph.ends(pair).map(Entity::index));
            descriptor.save(store.values.get().list.value(pair), writer)?;
        }
        let by_target = in_order(End::Target).map(|(pair, _)| positions[pair]).collect();
        Ok(Self { of_type: descriptor.saved_type(), ends, by_target, values: writer.end_run() })
    }

    /// The entities of each pair, once it is known that `by_target` lists every pair once.
    pub(crate) fn checked_ends(
        &self,
        living_at: impl Fn(u32) -> Option<Entity>,
    ) -> Result<Vec<[Entity; 2]>, LoadError> {
        let name = &self.of_type.name;
        let mut listed = self.by_target.clone();
        listed.sort_unstable();
        if !listed.into_iter().eq(0..self.ends.len() as u32) {
            return Err(corrupt(format!("the sources of `{name}` do not match its pairs")));
        }
        let living = |index| {
            let dead = || corrupt(format!("`{name}` links entity id {index}, which is not alive"));
            living_at(index).ok_or_else(dead)
        };
        self.ends.iter().map(|&[source, target]| Ok([living(source)?, living(target)?])).collect()
    }

    fn load_into(
        &self,
        store: &mut Store,
        ends: Vec<[Entity; 2]>,
        loader: &Loader<'_>,
    ) -> Result<(), LoadError> {
        let (Self { of_type, .. }, Store { info, graph, .. }) = (self, &mut *store);
        for [source, target] in ends {
            if graph.find(source, target).is_some() {
                return Err(corrupt(format!("it has a pair of `{}` twice", of_type.name)));
            }
            if info.is_exclusive && graph.pairs(source, End::Source).len() > 0 {
                let cause = format!("it is `exclusive`, but entity {source} has several targets");
                return Err(unreadable(of_type, cause));
            }
            graph.push([source, target]);
        }
        self.by_target.iter().for_each(|&it| graph.reorder(it as usize, End::Target, usize::MAX));
        if info.is_acyclic && has_cycle(graph) {
            return Err(unreadable(of_type, "it is `acyclic`, but its pairs form a cycle"));
        }
        let values = loader.values(info.descriptor, of_type, &self.values, graph.len(), false)?;
        store.values.get_mut().list.fill(values, self.ends.len());
        Ok(())
    }
}

impl RelationStores {
    pub(crate) fn save(&self, writer: &mut ValueWriter) -> Result<Vec<SavedPairs>, SaveError> {
        self.others().map(|store| SavedPairs::of(store, writer)).collect()
    }

    /// Trusts nothing in `saved`.
    pub(crate) fn load(
        saved: &[SavedPairs],
        loader: &Loader<'_>,
        living_at: impl Fn(u32) -> Option<Entity>,
    ) -> Result<Self, LoadError> {
        let (catalog, mut stores) = (loader.catalog, Self::default());
        catalog.refuse_repeats("relation", saved.iter().map(|it| &it.of_type))?;
        for pairs in saved {
            let Some(info) = catalog.find(&catalog.relations, &pairs.of_type)? else { continue };
            if info.is_component {
                return Err(unreadable(&pairs.of_type, "`ChildOf` is saved as a component"));
            }
            pairs.load_into(stores.open(info), pairs.checked_ends(&living_at)?, loader)?;
        }
        Ok(stores)
    }
}
