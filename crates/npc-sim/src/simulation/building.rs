//! Doors, keys, links and floors.

use std::borrow::{Borrow, BorrowMut};

use throng_nav::{BuildingError, Door, Floor, Link, LinkId};

use super::facade::Simulation;
use crate::behaviour::{Brain, BrainData};
use crate::map::{Keyring, OpenDoors, Terrain, map_mut};
use crate::movement::{MapEdits, Rides, note_link_edit};
use crate::prelude::*;

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// The keys that an agent has been given.
    pub fn keys(&self, id: Uuid) -> Result<Keys, Error> {
        let keyring = self.world().get::<Keyring>(self.entity_of(id)?);
        Ok(keyring.map_or(Keys::NONE, |keyring| keyring.own))
    }

    /// The doors that stand open, in reading order. One shuts a second after the last agent came into it.
    pub fn open_doors(&self) -> impl Iterator<Item = Cell> {
        let (doors, tick) = (self.resource::<OpenDoors>(), self.ticks());
        doors.0.keys().copied().filter(move |&cell| doors.is_open(cell, tick))
    }

    /// How many agents are on a link.
    pub fn agents_on(&self, link: LinkId) -> usize {
        Rides::all(self.world()).filter(|ride| ride.link == link).count()
    }
}

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Replaces an agent's keys. If its way is now barred, it finds another or fails in the next tick.
    pub fn set_keys(&mut self, id: Uuid, keys: Keys) -> Result<(), Error> {
        let agent = self.entity_of(id)?;
        if self.keys(id)? != keys {
            let keyring = self.world().get::<Keyring>(agent).copied().unwrap_or_default();
            self.world_mut()
                .insert(agent, Keyring { own: keys, ..keyring })
                .expect("it was just found");
            self.resource_mut::<MapEdits>().rekeyed.push(agent);
            self.change::<BrainData<G>, _>(agent, |brain| Brain::<G>::of(brain).wake_if_resting());
            self.note_new_ways();
        }
        Ok(())
    }

    /// Puts a door on an open cell, or replaces the one there.
    ///
    /// To an agent whom it does not admit, it is a wall that [has just been built](Self::set_open).
    ///
    /// # Errors
    /// Refuses a cell outside the map, and a blocked one that has no door yet.
    pub fn set_door(&mut self, cell: Cell, door: Door) -> Result<(), Error> {
        if self.map().door(cell).is_none() {
            self.resource::<Terrain>().check_open(cell)?;
        }
        self.replace_door(cell, Some(door))
    }

    /// Locks or unlocks the door on `cell`. Those who are left with no way fail in the next tick.
    ///
    /// # Errors
    /// Refuses a cell that has no door.
    pub fn set_locked(&mut self, cell: Cell, is_locked: bool) -> Result<(), Error> {
        let door = self.map().door(cell).ok_or(BuildingError::NoDoor(cell))?;
        self.replace_door(cell, Some(door.locked(is_locked)))
    }

    /// Takes the door from `cell`.
    ///
    /// # Errors
    /// Refuses a cell that has none.
    pub fn remove_door(&mut self, cell: Cell) -> Result<(), Error> {
        self.map().door(cell).ok_or(BuildingError::NoDoor(cell))?;
        self.replace_door(cell, None)
    }

    /// Adds stairs, a ladder or a lift.
    ///
    /// # Errors
    /// Refuses a stop that is not open or is repeated, too few or too many stops, and a cost or a
    /// capacity of 0.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        link.stops.iter().try_for_each(|&stop| self.resource::<Terrain>().check_open(stop))?;
        let id = map_mut(self.world_mut()).add_link(link.clone())?;
        self.note_link(&link, true);
        Ok(id)
    }

    /// Locks or unlocks a link. Those who are on it get to their stop.
    ///
    /// # Errors
    /// Refuses an unknown link.
    pub fn set_link_locked(&mut self, id: LinkId, is_locked: bool) -> Result<(), Error> {
        let link = self.map().link(id).cloned().ok_or(BuildingError::UnknownLink(id))?;
        if link.is_locked != is_locked {
            map_mut(self.world_mut()).set_link_locked(id, is_locked)?;
            self.note_link(&link, !is_locked);
        }
        Ok(())
    }

    /// Removes a link. Those who are on it get to their stop.
    ///
    /// # Errors
    /// Refuses an unknown link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<(), Error> {
        let link = map_mut(self.world_mut()).remove_link(id)?;
        self.note_link(&link, false);
        Ok(())
    }

    /// Names the floors, from the lowest up.
    ///
    /// # Errors
    /// Refuses more than 256 floors, and ones that overlap, are empty or leave the map.
    pub fn set_floors(&mut self, floors: Vec<Floor>) -> Result<(), Error> {
        Ok(map_mut(self.world_mut()).set_floors(floors)?)
    }

    /// Call it for an agent that was put on `cell`. If that is a door which does not admit it, it
    /// steps out in the next tick.
    pub(super) fn note_put_on(&mut self, cell: Cell) {
        if self.map().door(cell).is_some_and(|door| !door.admits(Keys::NONE)) {
            self.resource_mut::<Changes>().note_closed(cell);
            self.resource_mut::<MapEdits>().note_barred(cell);
        }
    }

    fn replace_door(&mut self, cell: Cell, door: Option<Door>) -> Result<(), Error> {
        let old = self.map().door(cell);
        if old == door {
            return Ok(());
        }
        self.edit_map(cell, |map| match door {
            Some(door) => map.set_door(cell, door),
            None => map.remove_door(cell).map(drop),
        })?;
        let [old, new] = [old, door].map(Option::unwrap_or_default);
        self.resource_mut::<OpenDoors>().0.remove(&cell);
        if admits_more(old, new) {
            self.resource_mut::<Changes>().note_closed(cell);
            self.resource_mut::<MapEdits>().note_barred(cell);
            self.resource_mut::<MapEdits>().note_split();
        }
        if admits_more(new, old) {
            self.note_new_ways();
        }
        Ok(())
    }

    fn note_link(&mut self, link: &Link, has_opened: bool) {
        note_link_edit(self.world_mut(), link);
        if has_opened {
            return self.note_new_ways();
        }
        link.stops.iter().for_each(|&stop| self.resource_mut::<Changes>().note_closed(stop));
        self.resource_mut::<MapEdits>().note_split();
    }

    /// Wakes whoever has found no way.
    fn note_new_ways(&mut self) {
        let changes = self.resource_mut::<Changes>();
        (changes.has_opened_cell, changes.has_joined_regions) = (true, true);
    }
}

/// Whether `one` admits somebody whom `other` does not.
fn admits_more(one: Door, other: Door) -> bool {
    let mut holders = (0..Keys::COUNT).map(Keys::key).chain([Keys::NONE]);
    holders.any(|keys| one.admits(keys) && !other.admits(keys))
}
