//! Intents: one entity for each request in progress. A new one bids for its agent's slots.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::Cell;

use super::outcome::Failure;
use super::request::RequestId;
use super::slots::{Bid, SlotSet};

#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Intent {
    #[entities]
    pub(crate) agent: Entity,
    pub(crate) request: RequestId,
    pub(crate) kind: IntentKind,
    pub(crate) slots: SlotSet,
    pub(crate) priority: Priority,
    pub(crate) status: IntentStatus,
}

impl Intent {
    pub(crate) fn is_order(&self) -> bool {
        self.priority == Priority::ORDER
    }

    /// An order overrules everything but a later order. Their serials tell which is later, as two
    /// that were given together may bid in either order.
    pub(crate) fn overrules(&self, holder: &Self) -> bool {
        let is_later = self.request.serial.wrapping_sub(holder.request.serial).cast_signed() > 0;
        self.is_order() && (!holder.is_order() || is_later)
    }
}

/// Says which payload component the intent has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum IntentKind {
    GoTo,
}

/// How much the requester cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Priority(u8);

impl Priority {
    pub(crate) const ROUTINE: Self = Self(0);
    /// A player's order, which takes the slots that it needs.
    pub(crate) const ORDER: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum IntentStatus {
    Pending,
    Active,
    Succeeded,
    Failed(Failure),
}

/// The payload of an intent to walk to a cell.
#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct GoTo {
    pub(crate) goal: Cell,
}

/// The intent has not made its bid yet.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(enableable)]
pub(crate) struct AwaitsSlots;

pub(super) fn bid_for_slots(
    mut intents: Query<(Entity, &mut Intent, &GoTo, Toggle<AwaitsSlots>), With<AwaitsSlots>>,
    mut bids: EventWriter<Bid>,
) {
    intents.par_for_each_with(&mut bids, |bids, (entity, intent, &go_to, mut awaits_slots)| {
        bids.send_to(intent.agent, Bid { intent: entity, slots: intent.slots, go_to });
        awaits_slots.set_enabled(false);
        // A refusal ends the intent later in this tick, so a granted bid needs no reply.
        intent.status = IntentStatus::Active;
    });
}
