//! Running the lanes of a pass: inline while that is cheaper than waking the pool.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::sink::Lanes;
use crate::Sink;
use crate::base::panics::DelayedPanic;
use crate::base::stopwatch::Stopwatch;

/// The most lanes that a parallel pass is cut into, and so the most threads that it can use.
///
/// A pass with no more chunks than this has a lane for each. A release may change the number.
pub const MAX_LANES: usize = 64;

/// Work shorter than this is done by the time another thread has woken up and taken a share.
pub const WORTH_SHARING: Duration = Duration::from_micros(40);

/// An inline pass reads the clock after this many lanes and at its end, to notice that it has turned
/// heavy.
const LANES_BEFORE_CHECK: usize = 8;

/// A cheap pass with fewer lanes than that reads the clock only in one of this many runs: it could
/// not be shared before it is over, and the clock is a noticeable part of its cost.
const RUNS_PER_CHECK: u8 = 8;

pub(crate) fn lane_count(units: usize) -> usize {
    units.min(MAX_LANES)
}

/// The units of work that fall to one lane; never empty if `lanes` came from `lane_count`.
#[inline]
pub(crate) fn lane_range(lane: usize, lanes: usize, units: usize) -> Range<usize> {
    if lanes == units {
        lane..lane + 1
    } else {
        lane * units / MAX_LANES..(lane + 1) * units / MAX_LANES
    }
}

/// What a pass has learnt about its own cost.
#[derive(Default)]
pub(crate) struct Pace {
    was_cheap: bool,
    runs: u8,
}

impl Pace {
    pub(crate) fn run<S: Sink>(
        &mut self,
        sink: S,
        count: usize,
        job: impl Fn(usize, &mut <S::Lanes as Lanes>::Held) + Sync,
    ) {
        if count == 0 {
            return;
        }
        let mut lanes = sink.open(count);
        let can_share = count > 1 && rayon::current_num_threads() > 1;
        self.runs = (self.runs + 1) % RUNS_PER_CHECK;
        let is_watched =
            can_share && self.was_cheap && (count > LANES_BEFORE_CHECK || self.runs == 0);
        let started = is_watched.then(Stopwatch::start);
        // Threads finish the other lanes when one panics, so an inline pass has to do the same.
        let mut panic = DelayedPanic::default();
        let mut next = 0;
        if !can_share || self.was_cheap {
            while next < count {
                let (first, rest) = lanes.split_at(1);
                panic.catch(|| job(next, &mut first.into_first()));
                (lanes, next) = (rest, next + 1);
                let is_check_due = next == LANES_BEFORE_CHECK || next == count;
                if is_check_due && started.is_some_and(|it| it.elapsed() > heavy_above()) {
                    self.was_cheap = false;
                    break;
                }
            }
        }
        if next < count {
            let nanos = AtomicU64::new(0);
            let timed = |index, lane: &mut _| {
                let started = Stopwatch::start();
                job(index, lane);
                nanos.fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
            };
            panic.catch(|| share(lanes, next..count, &timed));
            // Shared work has more cache and so takes less time. With no margin, it would alternate.
            let time = Duration::from_nanos(nanos.into_inner());
            self.was_cheap = next == 0 && time < heavy_above() / 2;
        }
        panic.resume();
    }
}

/// A thread of the pool goes on working while another wakes, where any other has to wait for it.
fn heavy_above() -> Duration {
    if rayon::current_thread_index().is_some() { WORTH_SHARING / 2 } else { WORTH_SHARING }
}

fn share<L: Lanes>(lanes: L, range: Range<usize>, job: &(dyn Fn(usize, &mut L::Held) + Sync)) {
    if range.len() == 1 {
        return job(range.start, &mut lanes.into_first());
    }
    let middle = range.start + range.len() / 2;
    let (left, right) = lanes.split_at(middle - range.start);
    rayon::join(|| share(left, range.start..middle, job), || share(right, middle..range.end, job));
}
