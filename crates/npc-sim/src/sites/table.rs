//! Which sites there are.
//!
//! Invariant: `vacant` lists entries that hold no site, each once.

use std::num::NonZeroU32;
use std::sync::OnceLock;

use super::index::{Area, Group, SiteIndex};
use super::site::{Site, SiteKind};
use crate::prelude::*;

/// Snapshots share it until it changes.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Sites")]
pub(crate) struct Sites(Arc<Table>);

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
struct Table {
    /// By the index of the site, each with its generation.
    entries: Vec<(NonZeroU32, Option<Site>)>,
    vacant: Vec<u32>,
    /// Built when it is first needed, and kept up from then on.
    #[serde(skip)]
    index: Unhashed<OnceLock<SiteIndex>>,
}

impl Sites {
    pub(crate) fn get(&self, id: SiteId) -> Result<&Site, Error> {
        let entry = self.0.entries.get(id.index as usize).filter(|it| it.0 == id.generation);
        entry.and_then(|entry| entry.1.as_ref()).ok_or(Error::UnknownSite(id))
    }

    /// By ascending index.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (SiteId, &Site)> {
        (0..).zip(&self.0.entries).filter_map(|(index, (generation, site))| {
            Some((SiteId { index, generation: *generation }, site.as_ref()?))
        })
    }

    pub(crate) fn has_kind(&self, kind: SiteKind) -> bool {
        self.is_any_near(kind, Cell::default(), u32::MAX)
    }

    /// Whether a site of this kind is within a circle.
    pub(crate) fn is_any_near(&self, kind: SiteKind, centre: Cell, radius: u32) -> bool {
        self.index().nearest(Area { group: Group::Kind(kind), centre, radius }, |_| true).is_some()
    }

    pub(crate) fn on(&self, cell: Cell) -> impl Iterator<Item = SiteId> + use<> {
        self.list(Area { group: Group::All, centre: cell, radius: 0 }).map(|(id, _)| id)
    }

    /// The sites within a circle.
    pub(crate) fn within(
        &self,
        centre: Cell,
        radius: u32,
    ) -> impl Iterator<Item = (SiteId, &Site)> {
        let found = self.list(Area { group: Group::All, centre, radius });
        found.filter_map(|(id, _)| Some((id, self.get(id).ok()?)))
    }

    pub(super) fn is_any_on(&self, cell: Cell, is_it: impl Fn(&Site) -> bool) -> bool {
        let mut is_found = false;
        self.index().search(Area { group: Group::All, centre: cell, radius: 0 }, |_, _, id| {
            is_found |= self.get(id).is_ok_and(&is_it);
            if is_found { 0 } else { u32::MAX }
        });
        is_found
    }

    pub(crate) fn cells_of(&self, kind: SiteKind) -> impl Iterator<Item = Cell> + use<> {
        let area = Area { group: Group::Kind(kind), centre: Cell::default(), radius: u32::MAX };
        self.list(area).map(|(_, cell)| cell)
    }

    pub(crate) fn add(&mut self, site: Site) -> SiteId {
        let table = Arc::make_mut(&mut self.0);
        let index = table.vacant.pop().unwrap_or_else(|| {
            table.entries.push((NonZeroU32::MIN, None));
            table.entries.len() as u32 - 1
        });
        let id = SiteId { index, generation: table.entries[index as usize].0 };
        table.replace(id, Some(site));
        id
    }

    /// Returns the site as it was.
    pub(crate) fn relocate(&mut self, id: SiteId, cell: Cell) -> Result<Site, Error> {
        let site = *self.get(id)?;
        Arc::make_mut(&mut self.0).replace(id, Some(Site { cell, ..site }));
        Ok(site)
    }

    pub(crate) fn turn(&mut self, id: SiteId, facing: Option<Direction>) -> Result<(), Error> {
        let site = *self.get(id)?;
        Arc::make_mut(&mut self.0).replace(id, Some(Site { facing, ..site }));
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: SiteId) -> Result<Site, Error> {
        let site = *self.get(id)?;
        let table = Arc::make_mut(&mut self.0);
        table.replace(id, None);
        if let Some(generation) = id.generation.checked_add(1) {
            table.entries[id.index as usize].0 = generation;
            table.vacant.push(id.index);
        }
        Ok(site)
    }

    pub(crate) fn is_valid(&self) -> bool {
        let mut is_vacant: Vec<_> = self.0.entries.iter().map(|entry| entry.1.is_none()).collect();
        self.0.vacant.iter().all(|&at| is_vacant.get_mut(at as usize).is_some_and(std::mem::take))
    }

    pub(super) fn index(&self) -> &SiteIndex {
        self.0.index.get_or_init(|| SiteIndex::of(self.iter()))
    }

    fn list(&self, area: Area) -> impl Iterator<Item = (SiteId, Cell)> + use<> {
        let mut found = Vec::new();
        self.index().search(area, |_, cell, id| {
            found.push((id, cell));
            u32::MAX
        });
        found.into_iter()
    }
}

impl Table {
    fn replace(&mut self, id: SiteId, site: Option<Site>) {
        let before = std::mem::replace(&mut self.entries[id.index as usize].1, site);
        if let Some(index) = self.index.get_mut() {
            before.iter().for_each(|before| index.remove(id, before));
            site.iter().for_each(|site| index.insert(id, site));
        }
    }
}
