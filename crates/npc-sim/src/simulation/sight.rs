//! What agents see, for the game between two ticks.

use std::borrow::Borrow;

use throng_nav::Sight;

use super::facade::Simulation;
use super::views::Agent;
use crate::agents::{Nearby, Position};
use crate::items::Item;
use crate::movement::Stride;
use crate::prelude::*;
use crate::sight::{Obstacles, Onlooker};
use crate::sites::{Site, Sites};

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// Whether both cells are on one floor of the map, and no wall or shut door hides one from the
    /// other. The answer is the same both ways.
    pub fn line_of_sight(&self, from: Cell, to: Cell) -> bool {
        self.obstacles().allow_sight(from, to)
    }

    /// The [agents near](Self::agents_near) `centre` to which it has a [line of sight](Self::line_of_sight).
    pub fn agents_visible_from(
        &self,
        centre: Cell,
        radius: u32,
    ) -> impl Iterator<Item = Agent<G::Facts>> {
        let is_visible = move |cell| self.line_of_sight(centre, cell);
        let near = Nearby::within(self.world(), centre, radius);
        near.filter(move |&it| self.cell_of(it).is_some_and(is_visible))
            .filter_map(|it| self.view(it))
    }

    /// Whether `cell` is in the range and the cone of `sight` for an agent, and in its
    /// [line of sight](Self::line_of_sight).
    ///
    /// # Errors
    /// This and the calls below refuse an agent that is unknown or off the map.
    pub fn sees(&self, id: Uuid, sight: Sight, cell: Cell) -> Result<bool, Error> {
        Ok(self.onlooker(id, sight)?.sees(cell))
    }

    /// The others that an agent [sees](Self::sees), the nearest first and then by id.
    pub fn agents_seen_by(
        &self,
        id: Uuid,
        sight: Sight,
    ) -> Result<impl Iterator<Item = Agent<G::Facts>>, Error> {
        let (onlooker, world) = (self.onlooker(id, sight)?, self.world());
        let near = Nearby::within(world, onlooker.cell, sight.range());
        let placed =
            near.filter_map(|it| Some((self.cell_of(it)?, world.get::<AgentId>(it)?.0, it)));
        let seen = onlooker.pick_out(placed.filter(|it| it.1 != id), |&(cell, id, _)| (cell, id));
        Ok(seen.filter_map(|(.., other)| self.view(other)))
    }

    /// The sites that an agent [sees](Self::sees), the nearest first and then by id.
    pub fn sites_seen_by(
        &self,
        id: Uuid,
        sight: Sight,
    ) -> Result<impl Iterator<Item = (SiteId, &Site)>, Error> {
        let onlooker = self.onlooker(id, sight)?;
        let near = self.resource::<Sites>().within(onlooker.cell, sight.range());
        Ok(onlooker.pick_out(near, |&(id, site)| (site.cell, id)))
    }

    /// The items on the ground that an agent [sees](Self::sees), the nearest first and then by id.
    pub fn items_seen_by(
        &self,
        id: Uuid,
        sight: Sight,
    ) -> Result<impl Iterator<Item = Item>, Error> {
        let onlooker = self.onlooker(id, sight)?;
        Ok(onlooker.pick_out(self.items_near(onlooker.cell, sight.range()), |it| (it.cell, it.id)))
    }

    /// The cells that an agent [sees](Self::sees), with the walls that end its view, in a fixed order.
    pub fn cells_seen_by(
        &self,
        id: Uuid,
        sight: Sight,
    ) -> Result<impl Iterator<Item = Cell>, Error> {
        Ok(self.onlooker(id, sight)?.cells())
    }

    fn onlooker(&self, id: Uuid, sight: Sight) -> Result<Onlooker<'_>, Error> {
        let agent = self.entity_on_map(id)?;
        let place = self.cell_of(agent).zip(self.world().get::<Stride>(agent));
        let (cell, stride) = place.ok_or(Error::UnknownAgent(id))?;
        Ok(Onlooker { obstacles: self.obstacles(), cell, facing: stride.direction, sight })
    }

    fn obstacles(&self) -> Obstacles<'_> {
        Obstacles { map: self.map(), doors: Some((self.resource(), self.ticks())) }
    }

    fn cell_of(&self, agent: Entity) -> Option<Cell> {
        self.world().get::<Position>(agent).map(|position| position.0)
    }
}
