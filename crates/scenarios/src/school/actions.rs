//! The school's own actions. Walking, sitting, standing and talking are built in.

use std::time::Duration;

use npc_sim::{Action, Animation, Effects, Progress, Situation, Slots};
use serde::{Deserialize, Serialize};

use super::School;
use super::facts::Facts;

pub(super) const TEACH: Animation = Animation::custom(0);
pub(super) const EAT: Animation = Animation::custom(1);
pub(super) const CLEAN: Animation = Animation::custom(2);

/// What one of the [`School`]'s actions reports when it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Deed {
    /// A meal was eaten to the end.
    Ate,
    /// One who had to queue in a canteen has got a seat.
    Queued,
    /// A janitor has cleaned a spot.
    Cleaned,
}

/// It lasts until the teacher's plan changes, and costs nothing meanwhile.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct Teach;

impl Action<School> for Teach {
    const NAME: &'static str = "teach";
    const SLOTS: Slots = Slots::HANDS.union(Slots::HEAD);

    fn start(&mut self, _: &Situation<School>, _: &Facts, out: &mut Effects<School>) -> Progress {
        out.animate(TEACH);
        Progress::Holding
    }

    fn tick(&mut self, _: &Situation<School>, _: &Facts, _: &mut Effects<School>) -> Progress {
        Progress::Holding
    }
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct Eat {
    pub(super) time_left: Duration,
    /// Whether the agent found no free seat, and that has yet to be reported.
    pub(super) has_queued: bool,
}

impl Action<School> for Eat {
    const NAME: &'static str = "eat";
    const SLOTS: Slots = Slots::LEGS.union(Slots::HANDS);

    fn start(&mut self, _: &Situation<School>, _: &Facts, out: &mut Effects<School>) -> Progress {
        if std::mem::take(&mut self.has_queued) {
            out.emit(Deed::Queued);
        }
        out.animate(EAT);
        Progress::Running
    }

    fn tick(&mut self, now: &Situation<School>, _: &Facts, out: &mut Effects<School>) -> Progress {
        count_down(&mut self.time_left, Deed::Ate, now, out)
    }
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct Clean {
    pub(super) time_left: Duration,
}

impl Action<School> for Clean {
    const NAME: &'static str = "clean";
    const SLOTS: Slots = Slots::HANDS;

    fn start(&mut self, _: &Situation<School>, _: &Facts, out: &mut Effects<School>) -> Progress {
        out.animate(CLEAN);
        Progress::Running
    }

    fn tick(&mut self, now: &Situation<School>, _: &Facts, out: &mut Effects<School>) -> Progress {
        count_down(&mut self.time_left, Deed::Cleaned, now, out)
    }
}

/// Reports the deed when the time is up.
fn count_down(
    time_left: &mut Duration,
    deed: Deed,
    situation: &Situation<School>,
    out: &mut Effects<School>,
) -> Progress {
    *time_left = time_left.saturating_sub(situation.elapsed());
    if !time_left.is_zero() {
        return Progress::Running;
    }
    out.emit(deed);
    Progress::Succeeded
}
