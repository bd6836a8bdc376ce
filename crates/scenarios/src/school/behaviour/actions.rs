//! The school's own actions. Walking, sitting, standing and talking are built in.

use std::time::Duration;

use npc_sim::{Action, Animation, Effects, Progress, Situation, Slots};
use serde::{Deserialize, Serialize};

use crate::school::state::{Deed, Facts, School};

pub(crate) const TEACH: Animation = Animation::custom(0);
pub(crate) const EAT: Animation = Animation::custom(1);
pub(crate) const CLEAN: Animation = Animation::custom(2);

/// It lasts until the teacher's plan changes, and costs nothing meanwhile.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Teach;

impl Action<School> for Teach {
    const NAME: &'static str = "teach";
    const SLOTS: Slots = Slots::HANDS.union(Slots::HEAD);

    fn start(
        &mut self,
        now: &Situation<School>,
        facts: &Facts,
        out: &mut Effects<School>,
    ) -> Progress {
        let room = |lesson| now.globals().campus.room_to_teach_in(facts.post, lesson);
        facts.period.lesson().and_then(room).inspect(|room| out.face(room.inwards()));
        out.animate(TEACH);
        Progress::Holding
    }

    fn tick(&mut self, _: &Situation<School>, _: &Facts, _: &mut Effects<School>) -> Progress {
        Progress::Holding
    }
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Eat {
    pub(crate) time_left: Duration,
    /// Whether the agent found no free seat, and that has yet to be reported.
    pub(crate) has_queued: bool,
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
pub(crate) struct Clean {
    pub(crate) time_left: Duration,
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
