//! The requests about jobs, and their one action.

use crate::actions::{Action, Effects, Progress, Request, RequestTarget, Situation};
use crate::intents::Slots;
use crate::jobs::Wish;
use crate::prelude::*;

/// The action of the requests about jobs, such as [`Request::take_job`].
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Work(pub(super) Step);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Step {
    /// With the time at which it first asked.
    Seeking(Wish, Option<u64>),
    SettingOut,
    Going(JobId),
    /// With the cell that the agent stands on.
    Working(JobId, Cell),
    Finishing,
}

impl Request<Work> {
    /// Waits until the board gives the agent a job of one of these kinds. It needs no body slot. It
    /// waits for ever, or fails as [`NoJob`](Failure::NoJob) at the end of its [patience](Self::patience).
    /// An agent has one job at most, and with one this succeeds at once.
    ///
    /// The job returns to the board when the task's plan ends, or the agent leaves the map. It also
    /// does when the plan has been pre-empted for 10 seconds, which ends the plan. One that an order
    /// took returns after 10 seconds with no order under way.
    pub fn take_job(kinds: impl Into<JobKinds>) -> Self {
        Self::seek(Wish { kinds: kinds.into(), team: None })
    }

    /// Like [`take_job`](Self::take_job), but the jobs [for this team](crate::Job::for_team) count too.
    pub fn take_job_in(team: u32, kinds: impl Into<JobKinds>) -> Self {
        Self::seek(Wish { kinds: kinds.into(), team: Some(team) })
    }

    /// Walks to the agent's job, works for its [time](crate::Job::lasting) and completes it. With no
    /// job, it fails as [`NoJob`](Failure::NoJob). If it fails or is cancelled, the job returns to the
    /// board.
    pub fn do_job() -> Self {
        let slots = Slots::LEGS | Slots::HANDS;
        Self::new(Work(Step::SettingOut)).taking(slots).with_target(RequestTarget::FoundLater)
    }

    /// Completes the agent's job where the agent is, after requests that did the work. With no job, it
    /// fails as [`NoJob`](Failure::NoJob).
    pub fn finish_job() -> Self {
        Self::new(Work(Step::Finishing))
    }

    fn seek(wish: Wish) -> Self {
        Self::new(Work(Step::Seeking(wish, None))).patience(Duration::MAX)
    }
}

impl Work {
    /// What it asks the board for, if it does.
    pub(crate) fn seeks(&self) -> Option<Wish> {
        if let Step::Seeking(wish, _) = self.0 { Some(wish) } else { None }
    }
}

impl<G: Game> Action<G> for Work {
    const NAME: &'static str = "work on a job";
    const SLOTS: Slots = Slots::NONE;

    fn start(
        &mut self,
        _: &Situation<'_, G>,
        _: &G::Facts,
        effects: &mut Effects<'_, G>,
    ) -> Progress {
        if let Step::Going(_) | Step::Working(..) = self.0 {
            effects.animate(Animation::USE);
        }
        Progress::Holding
    }

    fn tick(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        Progress::Holding
    }
}
