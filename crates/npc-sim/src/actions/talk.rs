//! Talking. Each side has an intent; the stages in `invitations` and `conversations` move both on.

use super::action::{Action, Progress};
use super::effects::Effects;
use super::request::{Request, RequestTarget};
use super::situation::Situation;
use crate::intents::Slots;
use crate::prelude::*;

/// The action of [`Request::talk`]. It holds the head.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub struct Talk {
    pub(super) length: Duration,
    pub(super) stage: TalkStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum TalkStage {
    Inviting,
    /// They have agreed, and fail unless they are next to each other in time.
    Meeting(Link),
    Talking(Link),
    Over(Result<(), Failure>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Link {
    /// The other side's intent.
    pub(super) other: Entity,
    /// The time at which the stage ends. Both sides have the same.
    pub(super) until: u64,
    /// The conversation is reported and counted for the host.
    pub(super) is_host: bool,
}

impl Request<Talk> {
    /// Talks with `partner` for `time`.
    ///
    /// The partner agrees if its head is free or used for less, and the
    /// [rules](crate::Rules::accepts_talk) allow it. They then have 30 seconds to meet. Whoever has
    /// free legs walks up to the other and keeps next to it; those who stand face each other. Both
    /// end in the same tick, and early if they get more than 4 cells or 8 steps apart, or one is pre-empted.
    /// If both may have busy legs, add [`taking`](Self::taking) the legs, or they may never meet.
    ///
    /// [`restoring`](Self::restoring) applies to both. It takes no destination and no claim.
    pub fn talk(partner: Uuid, time: Duration) -> Self {
        let talk = Talk { length: time, stage: TalkStage::Inviting };
        Self::new(talk).with_target(RequestTarget::Partner(partner)).failing_if_preempted()
    }
}

impl Talk {
    pub(crate) fn stage_in_words(&self) -> &'static str {
        match self.stage {
            TalkStage::Inviting => "waits for an answer",
            TalkStage::Meeting(_) => "waits for the two to meet",
            TalkStage::Talking(_) => "is under way",
            TalkStage::Over(_) => "is ending",
        }
    }

    fn progress(&self) -> Progress {
        match self.stage {
            TalkStage::Over(Ok(())) => Progress::Succeeded,
            TalkStage::Over(Err(failure)) => Progress::Failed(failure),
            _ => Progress::Running,
        }
    }
}

impl<G: Game> Action<G> for Talk {
    const NAME: &'static str = "talk";
    const SLOTS: Slots = Slots::HEAD;

    fn start(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        self.progress()
    }

    fn tick(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        self.progress()
    }
}
