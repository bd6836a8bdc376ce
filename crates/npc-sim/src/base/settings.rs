//! The numbers that tune a simulation.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::clock::Clock;
use super::error::{Error, check_range};
use super::kinds::AgentKinds;

/// How a simulation runs. It is state, so a save brings its own.
///
/// Start from the default and assign to fields; more may be added, so there is no struct literal.
///
/// ```
/// let mut settings = npc_sim::Settings::default();
/// settings.seed = 7;
/// settings.budget.searches *= 4;
/// assert_eq!(settings.ticks_per_second, 30);
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Settings")]
#[non_exhaustive]
pub struct Settings {
    /// Decides every random draw. 0 by default.
    pub seed: u64,
    /// Ticks in a second of simulated time, from 1 to 1,000. 30 by default.
    pub ticks_per_second: u32,
    /// The most work that one tick does.
    pub budget: Budget,
    /// Ticks from one run of an agent's sensors to the next, and from one update of the social
    /// zones to the next. At least 1; 15 by default.
    pub sensing_period: u32,
    /// How many events are kept until they are drained; beyond that the oldest are dropped. 65,536
    /// by default, and 0 keeps none.
    pub event_capacity: u32,
    /// Whether the requests of agents' own tasks give events, as orders do. True by default.
    pub reports_tasks: bool,
    /// The kinds of agent that have no body. They pass through all others, and cost less. None by
    /// default.
    #[serde(default)]
    pub ghosts: AgentKinds,
}

/// Limits on the work of a tick. Work is counted, never timed, so results do not depend on the
/// machine. What does not fit waits for a later tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Budget {
    /// Work on searches for one agent's path, at least 64. A unit is about one cell visited, and a
    /// path of one diagonal and one straight leg is free. 262,144 by default. A search that needs
    /// over a quarter of it runs on one thread and spans ticks. Up to four such are under way at
    /// once, each with about 80 bytes for a corner that it has reached, or 8 for a cell on weighted
    /// ground. Coarse routes to far goals are paid from it too, and detours get a 16th on top.
    pub searches: u32,
    /// Work on growing and repairing shared flow fields, in the same unit and at least 64. 24,576 by
    /// default.
    pub fields: u32,
    /// How many flow fields are kept, from 1 to 64. 8 by default. A new one replaces one that was
    /// unused for 90 ticks. One for the nearest site also replaces one for a cell, or one that has
    /// served for 300.
    pub field_count: u32,
    /// The memory that all flow fields may hold after a tick, counted alike on every platform. A field
    /// takes 9 bytes for each cell that it covers. Agents whose field does not fit search. 256 MiB by
    /// default.
    pub field_bytes: u64,
    /// Methods and tasks that the planner tries. Each chunk of up to 256 agents, or each 64th of a
    /// larger crowd, gets a 64th of it, or enough for one plan if that is more. 1,048,576 by default.
    pub plans: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            ticks_per_second: 30,
            budget: Budget::default(),
            sensing_period: 15,
            event_capacity: 1 << 16,
            reports_tasks: true,
            ghosts: AgentKinds::NONE,
        }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            searches: 1 << 18,
            fields: 3 << 13,
            field_count: 8,
            field_bytes: 1 << 28,
            plans: 1 << 20,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Budget { searches, fields, field_count, .. } = self.budget;
        check_range("tick rate", self.ticks_per_second, 1, Clock::MAX_TICKS_PER_SECOND)?;
        check_range("sensing period", self.sensing_period, 1, u32::MAX)?;
        check_range("budget for searches", searches, 64, u32::MAX)?;
        check_range("budget for fields", fields, 64, u32::MAX)?;
        check_range("number of fields", field_count, 1, u64::BITS)
    }
}
