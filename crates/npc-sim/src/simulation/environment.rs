//! The map, the sites, the settings and the game's own data.

use std::borrow::{Borrow, BorrowMut};
use std::num::NonZeroU8;

use throng_nav::Edit;

use super::facade::Simulation;
use crate::bodies;
use crate::map::{Terrain, map_mut};
use crate::movement::{FlowFields, MapEdits, Walker, WalkerData, note_cell_edit, note_site_change};
use crate::prelude::*;
use crate::sites::{Claims, Queues, Site, Sites};

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// The map that the crowd walks on.
    pub fn map(&self) -> &NavMap {
        &self.resource::<Terrain>().0
    }

    /// One site.
    pub fn site(&self, id: SiteId) -> Result<&Site, Error> {
        self.resource::<Sites>().get(id)
    }

    /// All sites, by ascending [index](SiteId::index).
    pub fn sites(&self) -> impl Iterator<Item = (SiteId, &Site)> {
        self.resource::<Sites>().iter()
    }

    /// How many claims a site has, counting reservations and room that is kept for the next in its queue.
    pub fn claims_on(&self, id: SiteId) -> Result<u32, Error> {
        self.site(id).map(|_| self.resource::<Claims>().on(id))
    }

    /// How many agents wait in a site's queue, as [`Situation::queue_length`](crate::Situation::queue_length)
    /// counts them.
    pub fn queue_length(&self, id: SiteId) -> Result<u32, Error> {
        self.site(id).map(|site| self.resource::<Queues>().tickets.queue_length(id, site))
    }

    /// The memory that flow fields hold, as [`Budget::field_bytes`](crate::Budget::field_bytes) counts it.
    pub fn field_bytes(&self) -> u64 {
        self.resource::<FlowFields>().bytes()
    }

    /// The settings in effect.
    pub fn settings(&self) -> Settings {
        *self.resource()
    }

    /// The global facts.
    pub fn globals(&self) -> &G::Globals {
        &self.resource::<Globals<G>>().0
    }

    /// The game's own records.
    pub fn records(&self) -> &G::Records {
        &self.resource::<Records<G>>().0
    }
}

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Opens or closes a cell.
    ///
    /// Nobody steps into a closed cell or cuts its corner: an agent that was about to goes back to
    /// the cell that it left, and those whose path is cut find another. A path that is still open
    /// is kept.
    ///
    /// An agent on the cell moves when the next tick begins: back to where it came from, or else to
    /// the nearest open cell over the cells that have just closed, backwards or sideways if it can.
    /// It passes an older wall only if its whole region has closed.
    ///
    /// # Errors
    /// Refuses a cell outside the map, and to close the last open one or one that the solid agents need.
    pub fn set_open(&mut self, cell: Cell, is_open: bool) -> Result<(), Error> {
        self.resource::<Terrain>().check_contains(cell)?;
        if self.map().grid().is_open(cell) == is_open {
            return Ok(());
        }
        if !is_open && self.map().open_count() == 1 {
            return Err(Error::LastOpenCell(cell));
        }
        if !is_open {
            bodies::check_room(self.world(), 0, self.map().open_count() - 1)?;
        }
        let edit = self.edit_map(cell, |map| map.set_open(cell, is_open));
        self.resource_mut::<MapEdits>().note(cell, is_open);
        if !is_open && (edit == Ok(Edit::Split) || self.map().hops().touches(cell)) {
            self.resource_mut::<MapEdits>().note_split();
        }
        // It may join regions in the view that some keys give, or by a link.
        let has_joined = edit == Ok(Edit::Joined) || is_open && !self.map().building().is_empty();
        let mut uncovered = self.resource::<Sites>().on(cell).filter(|_| is_open).peekable();
        let uncovers_site = uncovered.peek().is_some();
        self.resource_mut::<Queues>().to_serve.extend(uncovered);
        let changes = self.resource_mut::<Changes>();
        changes.has_opened_cell |= is_open;
        changes.has_added_site |= uncovers_site;
        changes.has_joined_regions |= has_joined;
        if !is_open {
            changes.note_closed(cell);
            self.clear_items_from(cell);
        }
        Ok(())
    }

    /// Sets how many times longer than plain ground a cell takes to enter. Paths that were found
    /// before are kept.
    ///
    /// # Errors
    /// Refuses a cell outside the map.
    pub fn set_cost(&mut self, cell: Cell, cost: NonZeroU8) -> Result<(), Error> {
        self.resource::<Terrain>().check_contains(cell)?;
        self.edit_map(cell, |map| map.set_cost(cell, cost)).expect("the cell is on the map");
        Ok(())
    }

    /// Adds a place, an exit, a seat or an object.
    ///
    /// # Errors
    /// Refuses a cell that is not open, and an unknown place to belong to.
    pub fn add_site(&mut self, site: Site) -> Result<SiteId, Error> {
        self.resource::<Terrain>().check_open(site.cell)?;
        site.place.map(|place| self.site(place)).transpose()?;
        let id = self.resource_mut::<Sites>().add(site);
        self.note_site_change(id, None, Some(site));
        Ok(id)
    }

    /// Moves a site. Agents that are at it or on their way to it go to its new cell.
    ///
    /// # Errors
    /// Refuses an unknown site, and a cell that is not open.
    pub fn move_site(&mut self, id: SiteId, cell: Cell) -> Result<(), Error> {
        self.resource::<Terrain>().check_open(cell)?;
        if self.site(id)?.cell != cell {
            let site = self.resource_mut::<Sites>().relocate(id, cell)?;
            self.note_site_change(id, Some(site), Some(Site { cell, ..site }));
        }
        Ok(())
    }

    /// Removes a site, with its claims and reservations. In the next tick, requests that were on
    /// their way to it and would take another choose anew, and the others fail. Sites that belonged to
    /// it stay.
    pub fn remove_site(&mut self, id: SiteId) -> Result<(), Error> {
        let site = self.resource_mut::<Sites>().remove(id)?;
        self.note_site_change(id, Some(site), None);
        Ok(())
    }

    /// Changes the settings. Speeds, durations and needs are in simulated time, so they keep their
    /// meaning at another tick rate.
    ///
    /// # Errors
    /// Refuses a number out of range, and to make more agents solid than the map has open cells.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.check()?;
        let has_other_ghosts = settings.ghosts != self.settings().ghosts;
        if has_other_ghosts {
            bodies::check_room_without(self.world(), settings.ghosts, self.map().open_count())?;
        }
        if settings.ticks_per_second != self.clock().ticks_per_second {
            self.resource_mut::<Clock>().set_rate(settings.ticks_per_second);
            let clock = self.clock();
            self.world_mut()
                .query_mut::<WalkerData>()
                .for_each(|walker| Walker::of(walker).update_pace(&clock));
        }
        let tick = self.ticks();
        self.resource_mut::<FlowFields>().shrink_to(settings.budget, tick);
        *self.resource_mut() = settings;
        if has_other_ghosts {
            bodies::match_settings(self.world_mut());
        }
        Ok(())
    }

    /// The global facts, to change. Every agent runs its sensors in the next tick.
    pub fn globals_mut(&mut self) -> &mut G::Globals {
        self.resource_mut::<Changes>().has_changed_globals = true;
        &mut self.resource_mut::<Globals<G>>().0
    }

    /// The game's own records, to change.
    pub fn records_mut(&mut self) -> &mut G::Records {
        &mut self.resource_mut::<Records<G>>().0
    }

    pub(super) fn edit_map<T>(&mut self, cell: Cell, edit: impl FnOnce(&mut NavMap) -> T) -> T {
        let result = edit(map_mut(self.world_mut()));
        note_cell_edit(self.world_mut(), cell);
        result
    }

    /// Tells all that follow the sites of a change that has been made.
    fn note_site_change(&mut self, id: SiteId, before: Option<Site>, after: Option<Site>) {
        let changes = self.resource_mut::<Changes>();
        changes.has_added_site |= before.is_none();
        changes.has_moved_or_removed_site |= before.is_some();
        self.resource_mut::<Claims>().note_change(id, before, after);
        self.resource_mut::<Queues>().to_serve.extend(after.map(|_| id));
        for site in after.into_iter().chain(before) {
            note_site_change(self.world_mut(), site.kind, site.cell);
        }
    }
}
