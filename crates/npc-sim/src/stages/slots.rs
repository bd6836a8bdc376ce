//! Body slots: an intent acts only while it holds all the parts of the body that it needs.
//!
//! Invariant: an agent's legs are held exactly while it needs a path or is walking.

use throng::prelude::*;

use super::intent::GoTo;
use super::outcome::{ActionEnded, Failure};
use super::pathfinding::NeedsPath;
use super::walking::Position;
use crate::route::Route;

/// Parts of the body, a bit for each.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct SlotSet(u8);

impl SlotSet {
    pub(crate) const LEGS: Self = Self(1);

    fn contains(self, slots: Self) -> bool {
        self.0 & slots.0 == slots.0
    }
}

/// The intent that holds each slot.
#[derive(Component, Clone, Debug, Default, Hash)]
pub(crate) struct Body {
    #[entities]
    legs: Option<Entity>,
}

impl Body {
    /// Gives `intent` all of `slots`, or none.
    fn claim(&mut self, slots: SlotSet, intent: Entity) -> Result<(), Failure> {
        if slots.contains(SlotSet::LEGS) {
            if self.legs.is_some() {
                return Err(Failure::SlotBusy);
            }
            self.legs = Some(intent);
        }
        Ok(())
    }

    /// Frees the legs, and returns the intent that held them.
    pub(crate) fn release_legs(&mut self) -> Entity {
        self.legs.take().expect("an agent moves only for an intent that holds its legs")
    }
}

/// An intent's bid for the slots of the agent that it is addressed to.
#[derive(Event, Clone, Copy, Debug, Hash)]
pub(crate) struct Bid {
    pub(crate) intent: Entity,
    pub(crate) slots: SlotSet,
    pub(crate) go_to: GoTo,
}

/// Of several bids for one slot, the first in the intents' query order wins.
pub(super) fn grant_slots(
    mut bids: EventReader<Bid>,
    mut agents: Query<(&mut Body, &Position, &mut Route, Toggle<NeedsPath>)>,
    mut ended: EventWriter<ActionEnded>,
) {
    bids.par_deliver_with(
        &mut agents,
        &mut ended,
        |ended, (body, position, route, mut needs_path), bid| match body
            .claim(bid.slots, bid.intent)
        {
            Ok(()) => {
                *route = Route::between(position.0, bid.go_to.goal);
                needs_path.set_enabled(true);
            }
            Err(failure) => {
                ended.send_to(bid.intent, ActionEnded(Err(failure)));
            }
        },
    );
}
