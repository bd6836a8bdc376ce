//! How much of each site's room is taken.
//!
//! Invariant: a site's count is the number of active intents that hold it, plus the reservations on
//! it that no intent uses, plus the offers of it to agents in its queue.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::index::SiteIndex;
use super::site::Site;
use super::table::Sites;
use crate::prelude::*;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Claims")]
pub(crate) struct Claims {
    /// By the index of the site.
    counts: Vec<u32>,
    /// The sites that have run out of spots, each with the claims that it had then.
    #[serde(default)]
    limits: BTreeMap<SiteId, u32>,
    /// The sites that have room, so that a choice passes over no full one. Built when it is first
    /// needed, and kept up from then on.
    #[serde(skip)]
    with_room: Unhashed<OnceLock<SiteIndex>>,
}

impl Claims {
    pub(crate) fn on(&self, id: SiteId) -> u32 {
        self.counts.get(id.index as usize).copied().unwrap_or(0)
    }

    pub(crate) fn has_room(&self, id: SiteId, sites: &Sites) -> bool {
        sites.get(id).is_ok_and(|site| self.fits_more(id, site))
    }

    /// Does nothing if the site is gone.
    pub(crate) fn add(&mut self, id: SiteId, change: i32, sites: &Sites) {
        self.edit(id, sites, |Self { counts, .. }| {
            let at = id.index as usize;
            counts.resize(counts.len().max(at + 1), 0);
            counts[at] = counts[at].saturating_add_signed(change);
        });
    }

    /// The site has no spot left, so it takes no more claims than it has.
    pub(crate) fn limit(&mut self, id: SiteId, sites: &Sites) {
        self.edit(id, sites, |claims| _ = claims.limits.insert(id, claims.on(id)));
    }

    pub(crate) fn lift_limit(&mut self, id: SiteId, sites: &Sites) {
        self.edit(id, sites, |claims| _ = claims.limits.remove(&id));
    }

    pub(crate) fn limited(&self) -> impl Iterator<Item = SiteId> {
        self.limits.keys().copied()
    }

    /// Follows a site that was added, moved or removed. One that is removed loses its claims.
    pub(crate) fn note_change(&mut self, id: SiteId, before: Option<Site>, after: Option<Site>) {
        let count = self.on(id);
        self.limits.remove(&id);
        if let Some(index) = self.with_room.get_mut() {
            before.iter().for_each(|site| index.remove(id, site));
            after.iter().filter(|it| count < it.capacity).for_each(|site| index.insert(id, site));
        }
        if after.is_none() && count > 0 {
            self.counts[id.index as usize] = 0;
        }
    }

    pub(super) fn with_room(&self, sites: &Sites) -> &SiteIndex {
        let has_room = |&(id, site): &(SiteId, &Site)| self.fits_more(id, site);
        self.with_room.get_or_init(|| SiteIndex::of(sites.iter().filter(has_room)))
    }

    fn fits_more(&self, id: SiteId, site: &Site) -> bool {
        let count = self.on(id);
        count < site.capacity && self.limits.get(&id).is_none_or(|&limit| count < limit)
    }

    fn edit(&mut self, id: SiteId, sites: &Sites, edit: impl FnOnce(&mut Self)) {
        let Ok(site) = sites.get(id) else { return };
        let had_room = self.fits_more(id, site);
        edit(self);
        match (had_room, self.fits_more(id, site), self.with_room.get_mut()) {
            (true, false, Some(index)) => index.remove(id, site),
            (false, true, Some(index)) => index.insert(id, site),
            _ => {}
        }
    }
}
