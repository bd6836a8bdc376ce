//! A job as the game describes it.

use smallvec::SmallVec;

use crate::prelude::*;

/// Something to be done at a place, to [post](crate::Simulation::post_job) on the board.
///
/// ```
/// use std::time::Duration;
/// use npc_sim::{AgentKind, Job, JobKind, Priority, nav::Cell};
///
/// const MOP: JobKind = JobKind::new(0);
/// let spill = Job::new(MOP, Cell::new(4, 2)).for_kind(AgentKind::JANITOR).lasting(Duration::from_secs(5));
/// assert_eq!(spill.priority, Priority::ROUTINE);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[must_use = "a job is done only once `Simulation::post_job` is given this"]
pub struct Job {
    /// Its type.
    pub kind: JobKind,
    /// Where it is. A job on a wall is done from a cell beside it.
    pub cell: Cell,
    /// Among the jobs that it can do, a worker gets one of the highest priority, however far.
    pub priority: Priority,
    /// How much work is left. What a worker did before it gave the job up has been taken off.
    pub time: Duration,
    /// The item that it is about, for the game's operators to read. The board does not reserve it.
    pub item: Option<ItemId>,
    /// A number of the game's own.
    pub tag: u64,
    /// Sorted. If it is empty, anyone may.
    audiences: SmallVec<[Audience; 1]>,
}

/// Some who may do a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Audience {
    Anyone,
    Kind(AgentKind),
    Team(u32),
    Agent(Uuid),
    /// In place of a kind that a patch has removed.
    Nobody,
}

/// What a worker asks the board for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Wish {
    pub(crate) kinds: JobKinds,
    pub(crate) team: Option<u32>,
}

impl Wish {
    /// Those that the agent who asks belongs to.
    pub(crate) fn audiences(self, agent: Uuid, kind: AgentKind) -> impl Iterator<Item = Audience> {
        let always = [Audience::Anyone, Audience::Kind(kind), Audience::Agent(agent)];
        always.into_iter().chain(self.team.map(Audience::Team))
    }
}

impl Job {
    /// A job that anyone may do, which takes no time and has [`Priority::ROUTINE`].
    pub fn new(kind: JobKind, cell: Cell) -> Self {
        let (priority, time) = (Priority::ROUTINE, Duration::ZERO);
        Self { kind, cell, priority, time, item: None, tag: 0, audiences: SmallVec::new() }
    }

    /// Its rank on the board. That has no effect on its worker's requests.
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// How long [`do_job`](crate::Request::do_job) works at it.
    pub fn lasting(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Agents of this kind may do it. Once any kind, team or agent is named, only those may.
    pub fn for_kind(self, kind: AgentKind) -> Self {
        self.open_to(Audience::Kind(kind))
    }

    /// Those who [ask in this team](crate::Request::take_job_in) may do it, whatever their kind. The game
    /// numbers its teams: the staff of a ward, say, or those who have a skill.
    pub fn for_team(self, team: u32) -> Self {
        self.open_to(Audience::Team(team))
    }

    /// This agent may do it. Once any kind, team or agent is named, only those may.
    pub fn for_agent(self, agent: Uuid) -> Self {
        self.open_to(Audience::Agent(agent))
    }

    /// The item that it is about.
    pub fn item(self, item: ItemId) -> Self {
        Self { item: Some(item), ..self }
    }

    /// A number of the game's own, which its events repeat.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn audiences(&self) -> &[Audience] {
        if self.audiences.is_empty() { &[Audience::Anyone] } else { &self.audiences }
    }

    /// For a patch. `renumber` gives `None` for a kind that is gone.
    pub(super) fn renumber_kinds(&mut self, renumber: &impl Fn(AgentKind) -> Option<AgentKind>) {
        for audience in &mut self.audiences {
            if let Audience::Kind(kind) = *audience {
                *audience = renumber(kind).map_or(Audience::Nobody, Audience::Kind);
            }
        }
        self.audiences.sort_unstable();
    }

    fn open_to(mut self, audience: Audience) -> Self {
        if let Err(at) = self.audiences.binary_search(&audience) {
            self.audiences.insert(at, audience);
        }
        self
    }
}

/// A job on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PostedJob<'a> {
    /// Its id.
    pub id: JobId,
    /// What is to be done.
    pub job: &'a Job,
    /// Who has it. With nobody, it is open.
    pub worker: Option<Uuid>,
    /// The simulated time of its posting.
    pub posted_at: Duration,
    /// How often a worker has given it up.
    pub returns: u32,
}
