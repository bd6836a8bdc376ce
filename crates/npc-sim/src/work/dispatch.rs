//! Carrying out the requests about jobs, and taking back the jobs that agents give up.

use hashbrown::HashSet;

use super::crew::{Agents, Intents, Worker, end, has_lost_patience, is_time_to_look};
use super::job_work::{Step, Work};
use crate::actions::Payload;
use crate::intents::{Intent, Requester, Target};
use crate::jobs::{Assignment, Board, Job, Seeker, match_up};
use crate::map::Terrain;
use crate::places::approaches;
use crate::prelude::*;

/// An agent that is kept from its job for so many milliseconds loses it.
const LONGEST_STALL: u64 = 10_000;

struct Dispatch<'a, 'w, G: Game> {
    board: &'a mut Board,
    terrain: &'a Terrain,
    clock: &'a Clock,
    reports: EventWriter<'w, Report<G>>,
}

pub(super) fn share_out_jobs<G: Game>(
    (mut intents, mut agents): (Intents<'_, G, Work>, Agents<'_, G>),
    (terrain, clock, settings): (Res<Terrain>, Res<Clock>, Res<Settings>),
    (reports, mut notices): (EventWriter<Report<G>>, EventWriter<Notice>),
    mut board: ResMut<Board>,
) {
    let (board, terrain, clock) = (&mut *board, &*terrain, &*clock);
    let mut dispatch = Dispatch { board, terrain, clock, reports };
    dispatch.review_assignments(&mut agents);

    let has_news = std::mem::take(&mut dispatch.board.has_news);
    let all_look = (has_news || is_time_to_look(clock)) && dispatch.board.open_count() > 0;
    let mut asking = Vec::new();
    intents.for_each(|(entity, intent, Payload(Work(step), _), patience)| {
        if let Step::Seeking(wish, since) = step {
            if intent.is_acting() {
                let is_due =
                    since.is_none_or(|it| all_look || has_lost_patience(patience, it, clock));
                let since = *since.get_or_insert(clock.now());
                asking.extend(is_due.then_some((since, intent.request, entity, *wish)));
            }
        } else if let Some(mut worker) = Worker::of(&mut agents, intent.agent) {
            let goes_on = worker.stands_by(intent);
            let ending = goes_on.then(|| dispatch.advance(&mut worker, (entity, intent), step));
            let ending = ending.flatten().inspect(|&result| end(entity, result, &mut notices));
            if let Step::Going(job) | Step::Working(job, _) = *step
                && (ending.is_some() || intent.outcome().is_some())
                && dispatch.board.worker_of(job) == Some(intent.agent)
            {
                dispatch.take_back(intent.agent);
            }
        }
    });
    asking.sort_unstable_by_key(|&(since, request, ..)| (since, request));

    let mut seekers = Vec::new();
    asking.retain(|&(.., entity, wish)| {
        let Ok((_, intent, ..)) = intents.get_mut(entity) else { return false };
        let agent = intent.agent;
        let worker = Worker::of(&mut agents, agent).filter(|worker| worker.stands_by(intent));
        let Some(Worker { id, cell, keys, brain, .. }) = worker else { return false };
        if dispatch.board.assignment(agent).is_none() {
            seekers.push(Seeker { agent, id, kind: brain.task.kind, cell, keys, wish });
        }
        true
    });
    // An agent may ask twice at once, by a task and an order. The earlier request speaks for it.
    let mut seen = HashSet::with_capacity(seekers.len());
    seekers.retain(|seeker| seen.insert(seeker.agent));
    let is_through =
        match_up(dispatch.board, &seekers, (terrain, clock.now(), settings.budget.searches));
    dispatch.board.has_news |= !is_through;
    for seeker in seekers {
        if dispatch.board.assignment(seeker.agent).is_some() {
            dispatch.report(seeker.agent, JobChange::Taken);
        }
    }

    for (since, _, entity, _) in asking {
        let Ok((_, intent, _, patience)) = intents.get_mut(entity) else { continue };
        if let Some(assignment) = dispatch.board.assignment(intent.agent) {
            if intent.requester == Requester::Task
                && let Some(mut worker) = Worker::of(&mut agents, intent.agent)
            {
                worker.bind_to_plan();
                dispatch.board.amend(intent.agent, Assignment { is_of_plan: true, ..assignment });
            }
            end(entity, Ok(()), &mut notices);
        } else if is_through && has_lost_patience(patience, since, clock) {
            end(entity, Err(Failure::NoJob), &mut notices);
        }
    }
}

impl<G: Game> Dispatch<'_, '_, G> {
    /// Takes back the jobs whose agent or plan has gone, or whose agent has long been kept from them.
    fn review_assignments(&mut self, agents: &mut Agents<'_, G>) {
        let now = self.clock.now();
        let review = |(agent, assignment): (Entity, Assignment)| {
            let worker = Worker::of(agents, agent);
            let Some(mut worker) = worker.filter(|it| !assignment.is_of_plan || it.has_same_plan())
            else {
                return Some((agent, None));
            };
            let mut entries = worker.body.entries().iter();
            let is_stalled = if assignment.is_of_plan {
                entries.any(|it| it.requester == Requester::Task && !it.is_active())
            } else {
                !entries.any(|it| it.requester == Requester::Game && it.is_active())
            };
            let stalled_since = is_stalled.then(|| assignment.stalled_since.unwrap_or(now));
            if stalled_since.is_some_and(|since| now.saturating_sub(since) >= LONGEST_STALL) {
                if assignment.is_of_plan {
                    worker.brain.plan_afresh();
                }
                return Some((agent, None));
            }
            let renewed = Assignment { stalled_since, ..assignment };
            (renewed != assignment).then_some((agent, Some(renewed)))
        };
        for (agent, renewed) in Vec::from_iter(self.board.assignments().filter_map(review)) {
            match renewed {
                Some(assignment) => self.board.amend(agent, assignment),
                None => self.take_back(agent),
            }
        }
    }

    /// Goes on with a request that needs the agent to have a job. `None` unless that ends it.
    fn advance(
        &mut self,
        worker: &mut Worker<'_, G>,
        (entity, intent): (Entity, &mut Intent),
        step: &mut Step,
    ) -> Option<Result<(), Failure>> {
        let (agent, is_there) = (intent.agent, intent.is_acting());
        let is_begun = matches!(step, Step::Going(_) | Step::Working(..));
        if !is_begun && !is_there {
            return None;
        }
        let is_meant = |it: &Assignment| match *step {
            Step::Going(job) | Step::Working(job, _) => it.job == job,
            _ => true,
        };
        let Some(mut assignment) = self.board.assignment(agent).filter(is_meant) else {
            return Some(Err(Failure::NoJob));
        };
        // An order that does the job of the plan which it has pre-empted keeps nobody from it.
        if intent.status == Status::Active && assignment.stalled_since.take().is_some() {
            self.board.amend(agent, assignment);
        }
        let id = assignment.job;
        let Job { cell, time, .. } = *self.board.get(id).ok()?.job;
        match *step {
            Step::Going(_) | Step::Working(..) if !is_there => {
                *step = Step::Going(id);
                return None;
            }
            Step::Going(_) => *step = Step::Working(id, worker.cell),
            Step::Working(_, stood) if stood == worker.cell => {
                assignment.worked = assignment.worked.saturating_add(self.clock.step());
                self.board.amend(agent, assignment);
            }
            Step::SettingOut | Step::Working(..) => {
                *step = Step::Going(id);
                let (map, here) = (&self.terrain.0, worker.cell);
                let view = map.view(worker.keys);
                let places = approaches(map, view, cell).map(|(_, place)| place);
                let places = places.filter(|&place| view.are_connected(here, place));
                let Some(place) = places.min_by_key(|&place| here.octile_cost(place)) else {
                    return Some(Err(Failure::Unreachable));
                };
                worker.send_to(Target::Cell(place), (entity, intent));
                return None;
            }
            Step::Finishing | Step::Seeking(..) => {}
        }
        if is_begun && assignment.worked < time {
            return None;
        }
        self.report(agent, JobChange::Done);
        self.board.remove(id);
        Some(Ok(()))
    }

    fn take_back(&mut self, agent: Entity) {
        self.report(agent, JobChange::Returned);
        self.board.give_up(agent, self.clock.now());
    }

    fn report(&mut self, agent: Entity, change: JobChange) {
        if let Some(posted) = self.board.job_of(agent) {
            let (job, Job { kind, tag, .. }) = (posted.id, posted.job);
            self.reports
                .send(Report((agent, EventKind::Job { job, kind: *kind, tag: *tag, change })));
        }
    }
}
