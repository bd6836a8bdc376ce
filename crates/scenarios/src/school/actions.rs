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
    /// A spell of queueing for a seat in a canteen is over.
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

/// Declares an action that shows an animation for the time in its payload, and then reports a deed.
macro_rules! chore {
    ($action:ident, $name:literal, $slots:expr, $animation:expr, $deed:expr) => {
        #[derive(Clone, Debug, Hash, Serialize, Deserialize)]
        pub(super) struct $action(pub(super) Duration);

        impl Action<School> for $action {
            const NAME: &'static str = $name;
            const SLOTS: Slots = $slots;

            fn start(
                &mut self,
                _: &Situation<School>,
                _: &Facts,
                out: &mut Effects<School>,
            ) -> Progress {
                out.animate($animation);
                Progress::Running
            }

            fn tick(
                &mut self,
                situation: &Situation<School>,
                _: &Facts,
                out: &mut Effects<School>,
            ) -> Progress {
                self.0 = self.0.saturating_sub(situation.elapsed());
                if !self.0.is_zero() {
                    return Progress::Running;
                }
                out.emit($deed);
                Progress::Succeeded
            }
        }
    };
}

chore!(Eat, "eat", Slots::LEGS.union(Slots::HANDS), EAT, Deed::Ate);
chore!(Queue, "queue", Slots::LEGS, Animation::IDLE, Deed::Queued);
chore!(Clean, "clean", Slots::HANDS, CLEAN, Deed::Cleaned);
