//! The trait of actions.

use super::effects::Effects;
use super::role::Role;
use super::situation::Situation;
use crate::intents::Slots;
use crate::prelude::*;

/// Something that an agent does over time. The value is its payload: the data of one request.
///
/// An action starts once its intent holds its slots and the agent has reached the request's
/// destination. Each start is followed by exactly one stop, and a tick runs `start` or `tick`, never
/// both. All intents of one action run in one parallel pass.
///
/// ```
/// use npc_sim::{Action, Effects, Game, Progress, Situation, Slots};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Clone, Debug, Hash, Serialize, Deserialize)]
/// struct Knock {
///     times: u8,
/// }
///
/// impl<G: Game> Action<G> for Knock {
///     const NAME: &'static str = "knock";
///     const SLOTS: Slots = Slots::HANDS;
///
///     fn tick(&mut self, _: &Situation<G>, _: &G::Facts, _: &mut Effects<G>) -> Progress {
///         self.times -= 1;
///         if self.times == 0 { Progress::Succeeded } else { Progress::Running }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an action of the game `{G}`",
    note = "derive `Clone`, `Debug`, `Hash`, `Serialize` and `Deserialize` for it, and implement \
            `Action<{G}>` with a `NAME`, its `SLOTS` and a `tick`"
)]
pub trait Action<G: Game>: Data {
    /// Its stable name, under which saves hold it.
    const NAME: &'static str;

    /// The body slots that it needs. A request with a destination adds the legs.
    const SLOTS: Slots;

    /// The roles of other agents, which make it a joint action. A request fills each
    /// [`with`](crate::Request::with) an agent.
    ///
    /// The callbacks run once for all of them, with the situation, facts and effects of the agent who
    /// asks; [`Effects::of`] reaches the others. The action starts when all stand next to each other,
    /// and they end in one tick: when it does, or when one is pre-empted, cancelled, withdrawn or
    /// removed. If they are parted otherwise, it stops as if suspended until they have met again.
    const ROLES: &'static [Role] = &[];

    /// Whether an agent with these facts agrees to play `role`, if its slots are free.
    #[allow(unused_variables)]
    fn accepts(&self, role: Role, facts: &G::Facts) -> bool {
        true
    }

    /// Begins the action, or begins it again after a suspension. The payload is as it was left.
    #[allow(unused_variables)]
    fn start(
        &mut self,
        situation: &Situation<'_, G>,
        facts: &G::Facts,
        effects: &mut Effects<'_, G>,
    ) -> Progress {
        Progress::Running
    }

    /// Goes on with the action, in each tick after its start.
    fn tick(
        &mut self,
        situation: &Situation<'_, G>,
        facts: &G::Facts,
        effects: &mut Effects<'_, G>,
    ) -> Progress;

    /// Clears up, because the intent has [ended](Status::Ended) or is [suspended](Status::Suspended).
    /// The agent may be gone by then.
    #[allow(unused_variables)]
    fn stop(&mut self, status: Status, effects: &mut Effects<'_, G>) {}
}

/// How an [`Action`] stands after its start or a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// It goes on, and wants the next tick.
    Running,
    /// It goes on until it is cancelled or pre-empted, and wants no more ticks.
    Holding,
    /// It is done.
    Succeeded,
    /// It cannot be done.
    Failed(Failure),
}
