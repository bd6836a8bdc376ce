//! Which sites there are.
//!
//! Invariant: `vacant` lists slots that hold no site, each once.

use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::{Cell, Quadtree};

use super::{Site, SiteId, SiteKind};
use crate::Error;
use crate::unhashed::Unhashed;

/// Snapshots share it until it changes.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Sites")]
pub(crate) struct Sites(Arc<Registry>);

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
struct Registry {
    slots: Vec<(NonZeroU32, Option<Site>)>,
    vacant: Vec<u32>,
    #[serde(skip)]
    index: Unhashed<OnceLock<Index>>,
}

/// It follows from the slots, and is built when it is first needed after a change.
#[derive(Clone, Debug)]
struct Index {
    by_place: Vec<(SiteId, SiteId)>,
    by_kind: Vec<(SiteKind, Quadtree<SiteId>)>,
}

impl Sites {
    pub(crate) fn get(&self, id: SiteId) -> Result<&Site, Error> {
        let slot = self.0.slots.get(id.index as usize).filter(|slot| slot.0 == id.generation);
        slot.and_then(|slot| slot.1.as_ref()).ok_or(Error::UnknownSite(id))
    }

    /// By ascending index.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (SiteId, &Site)> {
        (0..).zip(&self.0.slots).filter_map(|(index, (generation, site))| {
            Some((SiteId { index, generation: *generation }, site.as_ref()?))
        })
    }

    /// The sites that belong to `place`, by ascending index.
    pub(crate) fn members(&self, place: SiteId) -> impl Iterator<Item = SiteId> {
        let pairs = &self.index().by_place;
        let from_first = &pairs[pairs.partition_point(|pair| pair.0 < place)..];
        from_first.iter().take_while(move |pair| pair.0 == place).map(|pair| pair.1)
    }

    pub(crate) fn of_kind(&self, kind: SiteKind) -> Option<&Quadtree<SiteId>> {
        let trees = &self.index().by_kind;
        trees.binary_search_by_key(&kind, |tree| tree.0).ok().map(|index| &trees[index].1)
    }

    pub(crate) fn is_any_on(&self, cell: Cell) -> bool {
        self.index().by_kind.iter().any(|(_, tree)| tree.within_radius(cell, 0).next().is_some())
    }

    pub(crate) fn cells_of(&self, kind: SiteKind) -> impl Iterator<Item = Cell> {
        self.iter().filter(move |(_, site)| site.kind == kind).map(|(_, site)| site.cell)
    }

    pub(crate) fn add(&mut self, site: Site) -> SiteId {
        let registry = self.change();
        let index = registry.vacant.pop().unwrap_or_else(|| {
            registry.slots.push((NonZeroU32::MIN, None));
            registry.slots.len() as u32 - 1
        });
        let slot = &mut registry.slots[index as usize];
        slot.1 = Some(site);
        SiteId { index, generation: slot.0 }
    }

    pub(crate) fn relocate(&mut self, id: SiteId, cell: Cell) -> Result<Site, Error> {
        let site = Site { cell, ..*self.get(id)? };
        self.change().slots[id.index as usize].1 = Some(site);
        Ok(site)
    }

    pub(crate) fn remove(&mut self, id: SiteId) -> Result<Site, Error> {
        let site = *self.get(id)?;
        let registry = self.change();
        let next_generation = id.generation.checked_add(1);
        registry.slots[id.index as usize] = (next_generation.unwrap_or(id.generation), None);
        registry.vacant.extend(next_generation.map(|_| id.index));
        Ok(site)
    }

    pub(crate) fn is_sound(&self) -> bool {
        let mut is_vacant: Vec<_> = self.0.slots.iter().map(|slot| slot.1.is_none()).collect();
        let mut use_up =
            |&index: &u32| is_vacant.get_mut(index as usize).is_some_and(std::mem::take);
        self.0.vacant.iter().all(&mut use_up)
    }

    fn change(&mut self) -> &mut Registry {
        let registry = Arc::make_mut(&mut self.0);
        registry.index.take();
        registry
    }

    fn index(&self) -> &Index {
        self.0.index.get_or_init(|| {
            let mut by_place: Vec<_> =
                self.iter().filter_map(|(id, site)| Some((site.place?, id))).collect();
            by_place.sort_unstable();
            let mut sites: Vec<_> = self.iter().collect();
            sites.sort_by_key(|(_, site)| site.kind);
            let by_kind = sites.chunk_by(|a, b| a.1.kind == b.1.kind).map(|of_kind| {
                let mut tree = Quadtree::new();
                tree.rebuild(of_kind.iter().map(|&(id, site)| (site.cell, id)));
                (of_kind[0].1.kind, tree)
            });
            Index { by_place, by_kind: by_kind.collect() }
        })
    }
}
