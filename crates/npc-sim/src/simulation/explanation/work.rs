//! The lines of an explanation that are about jobs and items.

use std::borrow::Borrow;

use crate::actions::Payload;
use crate::items::{Hold, Items, Term};
use crate::jobs::{Board, PostedJob, Wish};
use crate::map::Keyring;
use crate::places::approaches;
use crate::prelude::*;
use crate::simulation::facade::Simulation;
use crate::simulation::views::Agent;
use crate::work::{HandleItem, Work};

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    pub(super) fn describe_work(&self, entity: Entity, agent: &Agent<G::Facts>) -> Vec<String> {
        let (world, rules) = (self.world(), self.rules());
        let name = |kind| rules.item_name(kind).unwrap_or("item");
        let mut lines = Vec::new();
        if let Some(PostedJob { id, job, .. }) = self.resource::<Board>().job_of(entity) {
            let (kind, priority) = (rules.job_name(job.kind).unwrap_or("unnamed"), job.priority.0);
            lines.push(format!("It has {id}: `{kind}` on {}, priority {priority}.", job.cell));
        }
        let active = self.intents_of(entity).filter(|it| it.1.status == Status::Active);
        for (intent, _) in active {
            let handling = world.get::<Payload<G, HandleItem>>(intent);
            lines.extend(handling.and_then(|it| it.0.describe(name)));
            let wanted = world.get::<Payload<G, Work>>(intent).and_then(|it| it.0.seeks());
            lines.extend(wanted.and_then(|it| self.describe_wait_for_job(entity, agent, it)));
        }
        let describe = |(id, hold): (ItemId, Hold)| {
            let item = self.item(id).ok()?;
            let (kind, cell) = (name(item.kind), item.cell);
            let term = match (hold.carried_at, hold.term) {
                (Some(_), _) => return Some(format!("It carries the {kind} ({id}).")),
                (_, Some(Term::Plan)) => "until its plan ends",
                (_, Some(Term::UntilReleased)) => "until the game releases it",
                (_, None) => "while it fetches it",
            };
            Some(format!("It has reserved the {kind} on {cell} ({id}) {term}."))
        };
        lines.extend(self.resource::<Items>().held_by(entity).filter_map(describe));
        lines
    }

    fn describe_wait_for_job(
        &self,
        entity: Entity,
        agent: &Agent<G::Facts>,
        wish: Wish,
    ) -> Option<String> {
        let (board, here, now) = (self.resource::<Board>(), agent.cell?, self.clock().now());
        let view = self.map().view(Keyring::keys_of(self.world().get(entity)));
        let own = Vec::from_iter(wish.audiences(agent.id, agent.kind));
        let reason = |PostedJob { id, job, .. }: PostedJob<'_>| {
            if !wish.kinds.contains(job.kind) {
                "of another kind"
            } else if !job.audiences().iter().any(|audience| own.contains(audience)) {
                "for others"
            } else if !approaches(self.map(), view, job.cell)
                .any(|it| view.are_connected(here, it.1))
            {
                "out of its reach"
            } else if board.is_barred(entity, id, now) {
                "that it has given up"
            } else {
                "that it can get"
            }
        };
        let mut reasons = Vec::from_iter(board.iter().filter(|it| it.worker.is_none()).map(reason));
        reasons.sort_unstable();
        let counts = reasons.chunk_by(|one, other| one == other);
        let counts = Vec::from_iter(counts.map(|same| format!("{} {}", same.len(), same[0])));
        let open = if counts.is_empty() { "none".to_owned() } else { counts.join(", ") };
        board
            .assignment(entity)
            .is_none()
            .then(|| format!("It waits for a job. Open jobs: {open}."))
    }
}
