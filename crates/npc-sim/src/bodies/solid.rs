//! One solid agent, as the phases of a tick see it.

use super::footing::Footing;
use crate::agents::{OnMap, Position};
use crate::intents::{Intent, Phase, Slots, Target};
use crate::movement::{Walker, WalkerData};
use crate::prelude::*;
use crate::presentation::Bearing;

pub(super) type SolidData =
    (Entity, &'static mut Position, &'static mut Footing, WalkerData, &'static mut Bearing);

pub(super) type AllAgents<'a> = Query<'a, (SolidData, Option<&'static OnMap>)>;

pub(super) struct SolidAgent<'a> {
    pub(super) entity: Entity,
    pub(super) position: &'a mut Position,
    pub(super) footing: &'a mut Footing,
    pub(super) walker: Walker<'a>,
    pub(super) bearing: &'a mut Bearing,
}

/// How a standing agent answers one who needs its cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    MakesWay,
    /// It makes way, and comes back.
    Posted,
    Busy,
}

impl<'a> SolidAgent<'a> {
    #[inline(always)]
    pub(super) fn of(data: <SolidData as throng::QueryData>::Item<'a>) -> Self {
        let (entity, position, footing, walker, bearing) = data;
        Self { entity, position, footing, walker: Walker::of(walker), bearing }
    }
}

impl Stance {
    /// That of an agent whose legs `intent` has, and who has no goal.
    pub(super) fn of(intent: &Intent) -> Self {
        if !intent.slots.overlaps(Slots::LEGS) || matches!(intent.target, Target::Partner(_)) {
            Self::MakesWay
        } else if (intent.is_acting() || intent.is_in(Phase::Ready)) && Self::is_busy_work(intent) {
            Self::Busy
        } else if intent.other_agent().is_some() {
            Self::MakesWay
        } else {
            Self::Posted
        }
    }

    /// Whether its action, once it runs, keeps the agent from making way.
    pub(super) fn is_busy_work(intent: &Intent) -> bool {
        const STANDING_ABOUT: [ActionKind; 4] =
            [ActionKind::IDLE, ActionKind::GO_TO, ActionKind::TALK, ActionKind::HANDLE_ITEM];
        !STANDING_ABOUT.contains(&intent.action)
    }
}
