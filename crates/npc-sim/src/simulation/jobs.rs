//! The game's side of the job board.

use std::borrow::{Borrow, BorrowMut};

use super::facade::Simulation;
use crate::behaviour::{Brain, BrainData, Flag, TaskState};
use crate::jobs::{Assignment, Audience, Board, Job, PostedJob};
use crate::map::Terrain;
use crate::prelude::*;

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// A job that is on the board: open, or taken and not yet done.
    pub fn job(&self, id: JobId) -> Result<PostedJob<'_>, Error> {
        self.resource::<Board>().get(id)
    }

    /// All jobs on the board, the oldest first.
    pub fn jobs(&self) -> impl Iterator<Item = PostedJob<'_>> {
        self.resource::<Board>().iter()
    }

    /// The job that an agent has taken.
    pub fn job_of(&self, agent: Uuid) -> Result<Option<PostedJob<'_>>, Error> {
        Ok(self.resource::<Board>().job_of(self.entity_of(agent)?))
    }

    pub(super) fn count_waiting_jobs(&self, patience: Duration) -> u64 {
        let is_old = |job: &PostedJob<'_>| self.time().saturating_sub(job.posted_at) >= patience;
        self.jobs().filter(|job| job.worker.is_none() && is_old(job)).count() as u64
    }

    pub(super) fn count_leaked_jobs(&self) -> u64 {
        let is_leaked = |&(agent, assignment): &(Entity, Assignment)| {
            let has_other_plan = |task: &TaskState| !task.is(Flag::HoldsSites);
            self.has_left_before_tick(agent)
                || assignment.is_of_plan && self.world().get(agent).is_some_and(has_other_plan)
        };
        let board = self.resource::<Board>();
        board.count_faults() + board.assignments().filter(is_leaked).count() as u64
    }
}

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Puts a job on the board. It goes to the nearest on foot among the agents who
    /// [ask for one](crate::Request::take_job), may do it and can reach it.
    ///
    /// # Errors
    /// Refuses a kind of job or of agent that the rules lack, an unknown agent or item, and a cell
    /// outside the map.
    pub fn post_job(&mut self, job: Job) -> Result<JobId, Error> {
        self.rules().job_name(job.kind).ok_or(Error::UnknownJobKind(job.kind))?;
        self.resource::<Terrain>().check_contains(job.cell)?;
        job.item.map(|item| self.item(item)).transpose()?;
        job.audiences().iter().try_for_each(|&audience| match audience {
            Audience::Kind(kind) => self.rules().check_kind(kind),
            Audience::Agent(agent) => self.entity_of(agent).map(drop),
            Audience::Anyone | Audience::Team(_) | Audience::Nobody => Ok(()),
        })?;
        let now = self.clock().now();
        Ok(self.resource_mut::<Board>().post(job, now))
    }

    /// Takes a job off the board. If a plan has taken it, that plan ends.
    pub fn cancel_job(&mut self, id: JobId) -> Result<(), Error> {
        self.relieve_worker(id)?;
        self.resource_mut::<Board>().remove(id);
        Ok(())
    }

    /// Opens a job again, as if its worker had given it up. If a plan has taken it, that plan ends.
    pub fn return_job(&mut self, id: JobId) -> Result<(), Error> {
        if let Some(agent) = self.relieve_worker(id)? {
            let now = self.clock().now();
            self.resource_mut::<Board>().give_up(agent, now);
        }
        Ok(())
    }

    /// Ends the plan that has the job, and returns the worker.
    fn relieve_worker(&mut self, id: JobId) -> Result<Option<Entity>, Error> {
        let board = self.resource::<Board>();
        let Some(agent) = board.get(id).map(|_| board.worker_of(id))? else { return Ok(None) };
        let holds = self.world().get::<TaskState>(agent).is_some_and(|it| it.is(Flag::HoldsSites));
        if holds && board.assignment(agent).is_some_and(|it| it.is_of_plan) {
            self.change::<BrainData<G>, _>(agent, |brain| Brain::<G>::of(brain).plan_afresh());
        }
        Ok(Some(agent))
    }
}
