//! What the hospital keeps for itself.

use npc_sim::JobId;
use npc_sim::nav::Cell;
use serde::{Deserialize, Serialize};

/// What the hospital's own actions report, each of the agent that it happens to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Care {
    /// A patient has checked in at a desk.
    Admitted,
    /// A patient has got into a bed.
    LayDown,
    /// A patient has left it.
    GotUp,
    /// A doctor has cured the patient.
    Treated,
    /// A cleaner has mopped up a spill.
    Mopped,
}

/// Totals since the first tick, and the work in hand.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Records {
    pub(crate) admitted: u64,
    pub(crate) treated: u64,
    pub(crate) escorted: u64,
    pub(crate) restocked: u64,
    pub(crate) samples: u64,
    pub(crate) spills_mopped: u64,
    pub(crate) longest_queue: u32,
    pub(crate) trespasses: u64,
    /// How many items there should be: all that came in or were made, less those used up.
    pub(crate) items_on_books: u64,
    pub(crate) items_lost: u64,
    /// The most agents in trouble that one of the simulation's own audits found.
    pub(crate) audited_stuck: u64,
    /// By the number of the agent.
    pub(crate) charts: Vec<Chart>,
    /// By wing.
    pub(crate) spills: Vec<Option<Cell>>,
}

/// What is noted of one agent. Times are ticks.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Chart {
    /// The job of treating it, while it is in bed.
    pub(crate) job: Option<JobId>,
    /// Where it was seen last.
    pub(crate) cell: Option<Cell>,
    /// When it was last seen to move, or to have nowhere to go.
    pub(crate) moved_at: u64,
    /// When it was last seen well and on its own seat, or finished a job.
    pub(crate) settled_at: u64,
    pub(crate) was_stuck: bool,
    pub(crate) is_trespassing: bool,
}
