//! Which jobs there are, who has each, and who has given one up.
//!
//! Invariant: a posting names an agent exactly if that agent's assignment names the posting.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::job::{Audience, Job, PostedJob};
use crate::map::Terrain;
use crate::places::{ByRegion, RegionIndex};
use crate::prelude::*;

/// An agent that gives a job up with no work done is passed over for so many milliseconds, and twice
/// as long each further time.
const FIRST_BAR: u64 = 4000;

/// It always gets another try, because whatever hindered it may have ended.
const MOST_DOUBLINGS: u8 = 4;

/// Snapshots share each part until it changes. The assignments do with every tick of work.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Board")]
pub(crate) struct Board {
    table: Arc<Table>,
    assignments: Arc<BTreeMap<Entity, Assignment>>,
    /// Whether a job has opened since those who wait for one last looked.
    pub(crate) has_news: bool,
}

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
struct Table {
    postings: BTreeMap<JobId, Posting>,
    posted: u64,
    #[serde(skip)]
    open: Unhashed<ByRegion<Class>>,
}

/// Open jobs that differ only in their places. A job is in one class for each of its audiences.
pub(super) type Class = (Audience, JobKind, Reverse<Priority>);

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
struct Posting {
    job: Job,
    posted_at: u64,
    worker: Option<Entity>,
    returns: u32,
    bars: BTreeMap<Entity, Bar>,
}

#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
struct Bar {
    tries: u8,
    until: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub(crate) job: JobId,
    pub(crate) agent: Uuid,
    /// Whether a task has asked for it, or else only an order.
    pub(crate) is_of_plan: bool,
    pub(crate) worked: Duration,
    /// The time since which the agent has been kept from it.
    pub(crate) stalled_since: Option<u64>,
}

impl Board {
    pub(crate) fn get(&self, id: JobId) -> Result<PostedJob<'_>, Error> {
        self.table.postings.get(&id).map(|it| self.view(id, it)).ok_or(Error::UnknownJob(id))
    }

    /// The oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = PostedJob<'_>> {
        self.table.postings.iter().map(|(&id, posting)| self.view(id, posting))
    }

    pub(crate) fn open_count(&self) -> usize {
        self.table.postings.len() - self.assignments.len()
    }

    pub(crate) fn assignment(&self, agent: Entity) -> Option<Assignment> {
        self.assignments.get(&agent).copied()
    }

    pub(crate) fn assignments(&self) -> impl Iterator<Item = (Entity, Assignment)> {
        self.assignments.iter().map(|(&agent, &assignment)| (agent, assignment))
    }

    pub(crate) fn job_of(&self, agent: Entity) -> Option<PostedJob<'_>> {
        self.get(self.assignment(agent)?.job).ok()
    }

    pub(crate) fn worker_of(&self, job: JobId) -> Option<Entity> {
        self.table.postings.get(&job)?.worker
    }

    /// Whether the agent is passed over for this job at the time `now`.
    pub(crate) fn is_barred(&self, agent: Entity, job: JobId, now: u64) -> bool {
        let bar = self.table.postings.get(&job).and_then(|posting| posting.bars.get(&agent));
        bar.is_some_and(|bar| now < bar.until)
    }

    pub(crate) fn post(&mut self, job: Job, now: u64) -> JobId {
        let table = Arc::make_mut(&mut self.table);
        let id = JobId(table.posted);
        table.posted += 1;
        note(&mut table.open, true, id, &job);
        let posting = Posting { job, posted_at: now, worker: None, returns: 0, bars: [].into() };
        table.postings.insert(id, posting);
        self.has_news = true;
        id
    }

    /// Takes a job off the board, whether it is done or not.
    pub(crate) fn remove(&mut self, id: JobId) {
        let table = Arc::make_mut(&mut self.table);
        let Some(Posting { job, worker, .. }) = table.postings.remove(&id) else { return };
        match worker {
            Some(agent) => _ = Arc::make_mut(&mut self.assignments).remove(&agent),
            None => note(&mut table.open, false, id, &job),
        }
    }

    /// The job must be open, and the agent must have none.
    pub(super) fn assign(&mut self, agent: Entity, assignment: Assignment) {
        let Table { postings, open, .. } = Arc::make_mut(&mut self.table);
        let posting = postings.get_mut(&assignment.job).expect("only posted jobs are offered");
        posting.worker = Some(agent);
        note(open, false, assignment.job, &posting.job);
        Arc::make_mut(&mut self.assignments).insert(agent, assignment);
    }

    /// Replaces the agent's assignment with another for the same job.
    pub(crate) fn amend(&mut self, agent: Entity, assignment: Assignment) {
        Arc::make_mut(&mut self.assignments).entry(agent).and_modify(|old| *old = assignment);
    }

    /// Opens the agent's job again, if it has one.
    pub(crate) fn give_up(&mut self, agent: Entity, now: u64) {
        let Some(Assignment { job, worked, .. }) = self.assignment(agent) else { return };
        Arc::make_mut(&mut self.assignments).remove(&agent);
        let Table { postings, open, .. } = Arc::make_mut(&mut self.table);
        let posting = postings.get_mut(&job).expect("an assignment names a posting");
        (posting.worker, posting.returns) = (None, posting.returns.saturating_add(1));
        posting.job.time = posting.job.time.saturating_sub(worked);
        if worked.is_zero() {
            let bar = posting.bars.entry(agent).or_default();
            let until = now + (FIRST_BAR << bar.tries.min(MOST_DOUBLINGS));
            *bar = Bar { tries: bar.tries.saturating_add(1), until };
        }
        note(open, true, job, &posting.job);
        self.has_news = true;
    }

    /// Call it before [`open_by_region`](Self::open_by_region).
    pub(super) fn update_index(&mut self, terrain: &Terrain, keys: Keys) {
        if self.table.open.get(terrain, keys).is_none() {
            let Table { postings, open, .. } = Arc::make_mut(&mut self.table);
            let waiting = postings.iter().filter(|(_, posting)| posting.worker.is_none());
            open.update(terrain, keys, waiting.flat_map(|(&id, it)| entries(id, &it.job)));
        }
    }

    pub(super) fn open_by_region(&self, terrain: &Terrain, keys: Keys) -> &RegionIndex<Class> {
        self.table.open.get(terrain, keys).expect("the index was just updated")
    }

    /// For a patch. `renumber` gives `None` for a kind that is gone.
    pub(crate) fn renumber_kinds(&mut self, renumber: impl Fn(AgentKind) -> Option<AgentKind>) {
        let table = Arc::make_mut(&mut self.table);
        table.postings.values_mut().for_each(|posting| posting.job.renumber_kinds(&renumber));
        table.open = Unhashed::default();
    }

    /// How many jobs and assignments do not name each other.
    pub(crate) fn count_faults(&self) -> u64 {
        let is_astray = |&(&job, posting): &(&JobId, &Posting)| {
            let is_known = |agent| self.assignment(agent).is_some_and(|it| it.job == job);
            job.0 >= self.table.posted || !posting.worker.is_none_or(is_known)
        };
        let strays =
            self.assignments().filter(|(agent, it)| self.worker_of(it.job) != Some(*agent));
        (self.table.postings.iter().filter(is_astray).count() + strays.count()) as u64
    }

    pub(crate) fn check(&self) -> LoadResult {
        require(self.table.posted < 1 << 62, "a counter is higher than any run can count")?;
        require(self.count_faults() == 0, "a job and its worker disagree")
    }

    fn view<'a>(&self, id: JobId, posting: &'a Posting) -> PostedJob<'a> {
        let worker = posting.worker.and_then(|agent| Some(self.assignment(agent)?.agent));
        let posted_at = Duration::from_millis(posting.posted_at);
        PostedJob { id, job: &posting.job, worker, posted_at, returns: posting.returns }
    }
}

fn entries(id: JobId, job: &Job) -> impl Iterator<Item = (Class, Cell, u64)> {
    job.audiences().iter().map(move |&it| ((it, job.kind, Reverse(job.priority)), job.cell, id.0))
}

fn note(open: &mut ByRegion<Class>, has_opened: bool, id: JobId, job: &Job) {
    entries(id, job).for_each(|(class, cell, job)| open.note(has_opened, class, cell, job));
}
