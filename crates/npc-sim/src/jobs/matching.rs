//! Sharing out open jobs among those who look for one: the highest priority first, and within that
//! the shortest walk first.
//!
//! Seekers wait in a heap under the best that they can hope for. The one on top looks again, and takes
//! its job if it still beats the next. Otherwise it goes back with what it has learnt. A crowd that
//! all want the same jobs would do so after every pick, so each goes back only a few times, and after
//! that only if its walk has grown by a quarter.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use smallvec::{SmallVec, smallvec};
use throng_nav::RegionId;

use super::board::{Assignment, Board, Class};
use super::job::{Audience, Wish};
use crate::map::Terrain;
use crate::places::{Find, Lead};
use crate::prelude::*;

/// How often a seeker lets another go first for any advantage at all.
const COURTESIES: u8 = 4;

/// The work of one look at the index, in the unit of path searches.
const LOOK: u64 = 8;

/// The budget grows by this for each seeker, so that the number of ticks does not grow with the crowd.
const WORK_PER_SEEKER: u64 = 128;

/// An agent that has no job, and asks for one.
#[derive(Clone, Copy)]
pub(crate) struct Seeker {
    pub(crate) agent: Entity,
    pub(crate) id: Uuid,
    pub(crate) kind: AgentKind,
    pub(crate) cell: Cell,
    pub(crate) keys: Keys,
    pub(crate) wish: Wish,
}

/// The lower, the better.
type Rank = (Reverse<Priority>, u64);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Hope {
    rank: Rank,
    /// Its place in the list of seekers, which breaks ties.
    seeker: usize,
    times_back: u8,
    /// The job that the rank is of, if that was measured on foot.
    job: Option<JobId>,
}

/// The jobs of the highest priority that a seeker may do and can reach, and the nearest in line.
struct Prospect {
    priority: Reverse<Priority>,
    leads: SmallVec<[Lead<Class>; 4]>,
    nearest: Find,
}

/// For each set of keys, who had open jobs of which kind and in which region when it first looked.
/// Jobs only go while they are shared out, so nothing is ever missing.
#[derive(Default)]
struct Openings(BTreeMap<Keys, Vec<(Audience, JobKind, RegionId)>>);

/// Assigns jobs, and returns whether it got through all seekers. Beyond `budget` nobody lets another
/// go first, and at twice that it stops. Among equals, the earlier in the list wins.
pub(crate) fn match_up(
    board: &mut Board,
    seekers: &[Seeker],
    (terrain, now, budget): (&Terrain, u64, u32),
) -> bool {
    if board.open_count() == 0 {
        return true;
    }
    let mut openings = Openings::default();
    let hope = |(at, seeker): (_, &Seeker)| {
        board.update_index(terrain, seeker.keys);
        let Prospect { priority, nearest, .. } =
            seeker.look((board, terrain, now), &mut openings)?;
        Some(Reverse(Hope { rank: (priority, nearest.cost), seeker: at, times_back: 0, job: None }))
    };
    let mut hopes: BinaryHeap<_> = seekers.iter().enumerate().filter_map(hope).collect();
    let (budget, mut work) = (u64::from(budget) + WORK_PER_SEEKER * hopes.len() as u64, 0);
    let open_at_first = board.open_count();

    while let Some(Reverse(hope)) = hopes.pop().filter(|_| board.open_count() > 0) {
        if work > 2 * budget && board.open_count() < open_at_first {
            return false;
        }
        let seeker = &seekers[hope.seeker];
        let next = hopes.peek().map(|next| next.0.rank).filter(|_| work <= budget);
        let goes_back = |rank: Rank| {
            let is_far_worse = rank > (hope.rank.0, hope.rank.1 + hope.rank.1 / 4);
            next.is_some_and(|next| rank > next) && (hope.times_back < COURTESIES || is_far_worse)
        };
        let back = |rank, job| {
            Reverse(Hope { rank, job, times_back: hope.times_back.saturating_add(1), ..hope })
        };
        let job = if let Some(job) = hope.job.filter(|&job| board.worker_of(job).is_none()) {
            job
        } else {
            work += LOOK;
            board.update_index(terrain, seeker.keys);
            let Some(prospect) = seeker.look((board, terrain, now), &mut openings) else {
                continue;
            };
            let in_line = (prospect.priority, prospect.nearest.cost);
            if goes_back(in_line) {
                hopes.push(back(in_line, None));
                continue;
            }
            let find = seeker.measure(&prospect, (board, terrain, now), &mut work);
            let (on_foot, job) = ((prospect.priority, find.cost), JobId(find.thing));
            if goes_back(on_foot) {
                hopes.push(back(on_foot, Some(job)));
                continue;
            }
            job
        };
        let Seeker { agent, id, .. } = *seeker;
        let (is_of_plan, worked, stalled_since) = Default::default();
        board.assign(agent, Assignment { job, agent: id, is_of_plan, worked, stalled_since });
    }
    true
}

impl Seeker {
    fn look(
        &self,
        (board, terrain, now): (&Board, &Terrain, u64),
        openings: &mut Openings,
    ) -> Option<Prospect> {
        let index = board.open_by_region(terrain, self.keys);
        let (kinds, audiences) = (self.wish.kinds, || self.wish.audiences(self.id, self.kind));
        let openings = openings.0.entry(terrain.0.keys_that_fit(self.keys)).or_insert_with(|| {
            let groups = index.piles.groups().map(|(region, class)| (class.0, class.1, region));
            let mut groups: Vec<_> = groups.collect();
            groups.sort_unstable();
            groups
        });
        let openings = &openings[..];
        let for_audience = move |audience: Audience| {
            let first = openings.partition_point(|it| it.0 < audience);
            openings[first..].iter().take_while(move |it| it.0 == audience)
        };
        let mut suitable =
            audiences().flat_map(for_audience).filter(|it| kinds.contains(it.1)).peekable();
        suitable.peek()?;
        let map = terrain.0.view(self.keys);
        let origins = match index.sole_origin(map, self.cell) {
            Some(origin) if suitable.all(|it| it.2 == origin.region) => smallvec![origin],
            _ => index.origins(map, self.cell),
        };
        // It goes down to a lower priority only if the seeker is barred from all jobs of a higher.
        let mut ceiling = Priority(u8::MAX);
        loop {
            let mut leads = SmallVec::<[Lead<Class>; 4]>::new();
            for (&origin, audience) in
                origins.iter().flat_map(|it| audiences().map(move |to| (it, to)))
            {
                let mut wanted = kinds.after(None);
                while let Some(kind) = wanted {
                    let first = (origin.region, (audience, kind, Reverse(ceiling)));
                    let found = index.piles.groups_from(first).next();
                    let found = found.filter(|it| (it.0, it.1.0) == (origin.region, audience));
                    let Some((_, class @ (_, found_kind, _))) = found else { break };
                    if found_kind == kind {
                        leads.push((origin, class));
                    }
                    let is_skipped_to = found_kind != kind && kinds.contains(found_kind);
                    wanted = if is_skipped_to {
                        Some(found_kind)
                    } else {
                        kinds.after(Some(found_kind))
                    };
                }
            }
            let priority = leads.iter().map(|(_, class)| class.2).min()?;
            leads.retain(|(_, class)| class.2 == priority);
            if let Some(nearest) =
                index.nearest_in_line(&leads, u32::MAX, &self.may_try(board, now))
            {
                return Some(Prospect { priority, leads, nearest });
            }
            ceiling = Priority(priority.0.0.checked_sub(1)?);
        }
    }

    fn measure(
        &self,
        prospect: &Prospect,
        (board, terrain, now): (&Board, &Terrain, u64),
        work: &mut u64,
    ) -> Find {
        let among = (&prospect.leads[..], u32::MAX, &self.may_try(board, now));
        let from = (terrain.0.view(self.keys), self.cell);
        board.open_by_region(terrain, self.keys).nearest_on_foot(
            from,
            among,
            prospect.nearest,
            work,
        )
    }

    fn may_try(&self, board: &Board, now: u64) -> impl Fn(u64) -> bool {
        move |job| !board.is_barred(self.agent, JobId(job), now)
    }
}
