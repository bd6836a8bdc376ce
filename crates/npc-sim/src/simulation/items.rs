//! The game's own calls about items.

use std::any::Any;
use std::borrow::{Borrow, BorrowMut};

use super::facade::Simulation;
use crate::agents::{OnMap, Position, RemovedAgents};
use crate::behaviour::{Brain, BrainData};
use crate::intents::{Body, Intent, NeedsArbitration, Target};
use crate::items::{Hold, Item, ItemTotals, Items, Term};
use crate::map::Terrain;
use crate::prelude::*;
use crate::work::{HandleItem, resting_place, send_to};

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// One item.
    pub fn item(&self, id: ItemId) -> Result<Item, Error> {
        let item = self.resource::<Items>().view(id, |agent| self.cell_on_map(agent));
        let item = item.ok_or(Error::UnknownItem(id))?;
        // What a carrier left behind since the last tick may have been built on.
        let cell = item.carrier.map_or_else(|| resting_place(self.map(), item.cell), |_| item.cell);
        Ok(Item { cell, ..item })
    }

    /// All items, the oldest first.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        self.resource::<Items>().ids().filter_map(|id| self.item(id).ok())
    }

    /// The items on the ground within `radius` of `centre` in a straight line, the nearest first.
    pub fn items_near(&self, centre: Cell, radius: u32) -> impl Iterator<Item = Item> {
        let near = self.resource::<Items>().lying_near(centre, radius);
        near.into_iter().filter_map(|(id, _)| self.item(id).ok())
    }

    /// What an agent carries, the oldest item first.
    pub fn carried_by(&self, agent: Uuid) -> Result<impl Iterator<Item = Item>, Error> {
        let held = self.resource::<Items>().held_by(self.entity_of(agent)?);
        Ok(held.filter_map(|(id, _)| self.item(id).ok()).filter(|item| item.carrier.is_some()))
    }

    /// How many items have been made and used up, and how many there are.
    pub fn item_totals(&self) -> ItemTotals {
        self.resource::<Items>().totals()
    }

    /// Checks the action of an order, if that is about items.
    pub(super) fn check_item_order(&self, agent: Entity, action: &dyn Any) -> Result<(), Error> {
        let check = |it: &HandleItem| it.check(agent, self.world(), |it| self.check_item_kind(it));
        action.downcast_ref().map_or(Ok(()), check)
    }

    fn check_item_kind(&self, kind: ItemKind) -> Result<(), Error> {
        self.rules().item_name(kind).map(drop).ok_or(Error::UnknownItemKind(kind))
    }

    pub(super) fn count_lost_items(&self) -> u64 {
        let items = self.resource::<Items>();
        let orphans = items.holds().filter(|&(agent, ..)| self.has_left_before_tick(agent));
        items.count_faults(self.map().grid()) + orphans.count() as u64
    }

    /// Whether the agent is off the map, or was removed before the latest tick. One that an engine
    /// despawned during that tick is dealt with in the next.
    pub(super) fn has_left_before_tick(&self, agent: Entity) -> bool {
        let is_withdrawn = self.world().contains(agent) && self.cell_on_map(agent).is_none();
        is_withdrawn || self.resource::<RemovedAgents>().id_of(agent).is_some()
    }

    fn cell_on_map(&self, agent: Entity) -> Option<Cell> {
        let position = self.world().get::<Position>(agent)?;
        self.world().is_enabled::<OnMap>(agent).then_some(position.0)
    }
}

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Makes an item on the ground. A cell holds any number, and they are in nobody's way.
    ///
    /// # Errors
    /// Refuses a kind that the rules lack, and a cell that is not open.
    pub fn add_item(&mut self, kind: ItemKind, cell: Cell) -> Result<ItemId, Error> {
        self.check_item_kind(kind)?;
        self.resource::<Terrain>().check_open(cell)?;
        Ok(self.resource_mut::<Items>().add(kind, cell))
    }

    /// Uses an item up, whoever holds it. A request that was fetching it chooses anew, and one that was
    /// delivering it fails.
    pub fn remove_item(&mut self, id: ItemId) -> Result<(), Error> {
        self.item(id)?;
        self.resource_mut::<Items>().remove(id);
        Ok(())
    }

    /// Lays an item on `cell`, free for anyone. For whoever held it, that is as if it were removed.
    ///
    /// # Errors
    /// Refuses an unknown item, and a cell that is not open.
    pub fn move_item(&mut self, id: ItemId, cell: Cell) -> Result<(), Error> {
        self.item(id)?;
        self.resource::<Terrain>().check_open(cell)?;
        self.resource_mut::<Items>().set(id, Some(cell), None);
        Ok(())
    }

    /// Puts an item into an agent's hands. For another who held it, that is as if it were removed.
    ///
    /// # Errors
    /// Refuses an unknown item, and an agent that is unknown or off the map.
    pub fn give_item(&mut self, id: ItemId, agent: Uuid) -> Result<(), Error> {
        let (entity, _) = (self.entity_on_map(agent)?, self.item(id)?);
        let hold = Hold::carried(agent, self.cell_on_map(entity).expect("it is on the map"));
        self.hand_item(id, None, (entity, hold));
        Ok(())
    }

    /// Keeps an item for an agent, until that picks it up or leaves the map, or the item is
    /// [released](Self::release_item). Nobody else takes it meanwhile.
    ///
    /// # Errors
    /// Refuses an unknown item, an agent that is unknown or off the map, and an item that is carried
    /// or is reserved for another.
    pub fn reserve_item(&mut self, id: ItemId, agent: Uuid) -> Result<(), Error> {
        let (entity, item) = (self.entity_on_map(agent)?, self.item(id)?);
        if let Some(holder) = item.carrier.or(item.reserved_by.filter(|&it| it != agent)) {
            return Err(Error::ItemHeld { item: id, holder });
        }
        let intent = self.resource::<Items>().hold(entity, id).and_then(|hold| hold.intent);
        let hold = Hold { intent, ..Hold::reserved(agent, Some(Term::UntilReleased)) };
        self.hand_item(id, Some(item.cell), (entity, hold));
        Ok(())
    }

    /// Ends any reservation of an item. A request that was fetching it chooses anew.
    pub fn release_item(&mut self, id: ItemId) -> Result<(), Error> {
        if self.item(id)?.reserved_by.is_some() {
            self.resource_mut::<Items>().set(id, None, None);
        }
        Ok(())
    }

    /// Moves the items off a cell that has just closed. Those who are fetching one go after it.
    pub(super) fn clear_items_from(&mut self, wall: Cell) {
        for (item, _) in self.resource::<Items>().lying_near(wall, 0) {
            let (cell, items) = (resting_place(self.map(), wall), self.resource_mut::<Items>());
            let holder = items.get(item).ok().and_then(|record| record.holder);
            let hold = holder.and_then(|agent| Some((agent, items.hold(agent, item)?)));
            items.set(item, Some(cell), hold);
            if let Some((agent, Hold { intent: Some(intent), .. })) = hold {
                self.redirect(agent, intent, cell);
            }
        }
    }

    fn redirect(&mut self, agent: Entity, entity: Entity, cell: Cell) {
        let world = self.world_mut();
        let Some(mut intent) = world.get::<Intent>(entity).copied() else { return };
        let mut agents = world.query_mut::<(&mut Body, Toggle<NeedsArbitration>)>();
        let Ok((body, mut needs_arbitration)) = agents.get_mut(agent) else { return };
        send_to(Target::Cell(cell), (entity, &mut intent), (body, &mut needs_arbitration));
        self.change::<&mut Intent, _>(entity, |old| *old = intent);
    }

    /// An agent that rests for want of an item tries again at once.
    fn hand_item(&mut self, item: ItemId, cell: Option<Cell>, (agent, hold): (Entity, Hold)) {
        let items = self.resource_mut::<Items>();
        items.set(item, cell, Some((agent, hold)));
        items.has_news = true;
        self.change::<BrainData<G>, _>(agent, |brain| Brain::<G>::of(brain).wake_if_resting());
    }
}
