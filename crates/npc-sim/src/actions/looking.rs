//! What an agent sees, for the game's sensors, operators and actions.

use throng_nav::Sight;

use super::situation::{Person, Situation};
use crate::items::Item;
use crate::prelude::*;
use crate::sight::{Obstacles, Onlooker};
use crate::sites::Site;

impl<'a, G: Game> Situation<'a, G> {
    /// Whether `cell` is in the range and the cone of `sight`, and no wall or shut door hides it.
    pub fn sees(&self, sight: Sight, cell: Cell) -> bool {
        self.onlooker(sight).sees(cell)
    }

    /// The others that the agent [sees](Self::sees) where they are now, the nearest first and then by id.
    ///
    /// The first call in a pass over sensors, operators or an action builds an index of all agents.
    /// [`visible_neighbours`](Self::visible_neighbours) needs none.
    pub fn agents_in_sight(&self, sight: Sight) -> impl Iterator<Item = Person<'a>> + use<'a, G> {
        let (onlooker, context) = (self.onlooker(sight), self.context);
        let near = context.positions().within_radius(onlooker.cell, sight.range());
        let others = near.filter(|&(_, other)| other != self.agent);
        let others = others.filter_map(|(_, other)| context.person(other));
        onlooker.pick_out(others, |other| (other.cell(), other.id()))
    }

    /// The sites that the agent [sees](Self::sees), the nearest first and then by id.
    pub fn sites_in_sight(
        &self,
        sight: Sight,
    ) -> impl Iterator<Item = (SiteId, &'a Site)> + use<'a, G> {
        let onlooker = self.onlooker(sight);
        let near = self.context.sites.within(onlooker.cell, sight.range());
        onlooker.pick_out(near, |&(id, site)| (site.cell, id))
    }

    /// The items on the ground that the agent [sees](Self::sees), the nearest first and then by id.
    pub fn items_in_sight(&self, sight: Sight) -> impl Iterator<Item = Item> + use<'a, G> {
        let (onlooker, context) = (self.onlooker(sight), self.context);
        let near = context.items.lying_near(onlooker.cell, sight.range()).into_iter();
        let view = move |(id, _)| context.items.view(id, |it| Some(context.on_map(it)?.cell()));
        onlooker.pick_out(near, |&(id, cell)| (cell, id)).filter_map(view)
    }

    /// The [neighbours](Self::neighbours) whom no wall or shut door hides, whichever way the agent faces.
    pub fn visible_neighbours(&self) -> impl Iterator<Item = Person<'a>> + use<'a, G> {
        let (obstacles, here) = (self.obstacles(), self.me().cell());
        self.neighbours().filter(move |other| obstacles.allow_sight(here, other.cell()))
    }

    fn onlooker(&self, sight: Sight) -> Onlooker<'a> {
        self.note_change();
        let me = self.me();
        Onlooker { obstacles: self.obstacles(), cell: me.cell(), facing: me.facing(), sight }
    }

    fn obstacles(&self) -> Obstacles<'a> {
        let doors = Some((self.context.doors, self.context.clock.tick));
        Obstacles { map: &self.context.terrain.0, doors }
    }
}
