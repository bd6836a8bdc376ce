//! What a game's sensors, operators and actions can see of items and jobs.

use crate::actions::Situation;
use crate::items::Item;
use crate::jobs::Job;
use crate::prelude::*;

impl<'a, G: Game> Situation<'a, G> {
    /// An item, if it exists.
    pub fn item(&self, id: ItemId) -> Option<Item> {
        self.note_change();
        self.context.items.view(id, |agent| Some(self.context.on_map(agent)?.cell()))
    }

    /// What the agent carries, the oldest item first.
    pub fn carried(&self) -> impl Iterator<Item = Item> {
        self.note_change();
        let held = self.context.items.held_by(self.agent);
        held.filter(|(_, hold)| hold.carried_at.is_some()).filter_map(|(id, _)| self.item(id))
    }

    /// The items on the ground within `radius` of `centre` in a straight line, the nearest first.
    pub fn items_near(&self, centre: Cell, radius: u32) -> impl Iterator<Item = Item> {
        self.note_change();
        self.context
            .items
            .lying_near(centre, radius)
            .into_iter()
            .filter_map(|(id, _)| self.item(id))
    }

    /// The job that the agent has taken.
    pub fn job(&self) -> Option<(JobId, &'a Job)> {
        self.note_change();
        self.context.board.job_of(self.agent).map(|posted| (posted.id, posted.job))
    }
}
