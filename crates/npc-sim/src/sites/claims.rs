//! How much of each site's room is taken.
//!
//! Invariant: a site's count is the number of active intents that hold it, plus the reservations on
//! it that no intent uses, plus the offers of it to agents in its queue.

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
        sites.get(id).is_ok_and(|site| self.on(id) < site.capacity)
    }

    /// Does nothing if the site is gone.
    pub(crate) fn add(&mut self, id: SiteId, change: i32, sites: &Sites) {
        let Ok(site) = sites.get(id) else { return };
        let (at, had_room) = (id.index as usize, self.has_room(id, sites));
        self.counts.resize(self.counts.len().max(at + 1), 0);
        self.counts[at] = self.counts[at].saturating_add_signed(change);
        match (had_room, self.counts[at] < site.capacity, self.with_room.get_mut()) {
            (true, false, Some(index)) => index.remove(id, site),
            (false, true, Some(index)) => index.insert(id, site),
            _ => {}
        }
    }

    /// Follows a site that was added, moved or removed. One that is removed loses its claims.
    pub(crate) fn note_change(&mut self, id: SiteId, before: Option<Site>, after: Option<Site>) {
        let count = self.on(id);
        if let Some(index) = self.with_room.get_mut() {
            before.iter().for_each(|site| index.remove(id, site));
            after.iter().filter(|it| count < it.capacity).for_each(|site| index.insert(id, site));
        }
        if after.is_none() && count > 0 {
            self.counts[id.index as usize] = 0;
        }
    }

    pub(super) fn with_room(&self, sites: &Sites) -> &SiteIndex {
        let has_room = |&(id, site): &(SiteId, &Site)| self.on(id) < site.capacity;
        self.with_room.get_or_init(|| SiteIndex::of(sites.iter().filter(has_room)))
    }
}
