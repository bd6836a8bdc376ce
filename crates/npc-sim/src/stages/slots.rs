//! Body slots: an intent acts only while it holds all the parts of the body that it needs.
//!
//! Invariant: an agent's legs are held exactly while it needs a path or is walking.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::intent::{GoTo, Intent};
use super::outcome::{ActionEnded, Failure};
use super::pathfinding::NeedsPath;
use super::walking::{Position, Stride};
use crate::route::Route;

/// Parts of the body, a bit for each.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub(crate) struct SlotSet(u8);

impl SlotSet {
    pub(crate) const LEGS: Self = Self(1);

    fn contains(self, slots: Self) -> bool {
        self.0 & slots.0 == slots.0
    }
}

impl TryFrom<u8> for SlotSet {
    type Error = &'static str;

    fn try_from(bits: u8) -> Result<Self, Self::Error> {
        (bits == Self::LEGS.0).then_some(Self::LEGS).ok_or("no action needs these slots")
    }
}

/// The intent that holds each slot.
#[derive(Component, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Body {
    #[entities]
    legs: Option<Entity>,
}

impl Body {
    /// The intent that holds the legs.
    pub(crate) fn legs(&self) -> Option<Entity> {
        self.legs
    }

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
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Bid {
    pub(crate) intent: Entity,
    pub(crate) slots: SlotSet,
    pub(crate) go_to: GoTo,
}

/// Of several bids for one slot, the latest order wins, or else the first in the intents' query
/// order.
pub(super) fn grant_slots(
    mut bids: EventReader<Bid>,
    mut agents: Query<(&mut Body, &Position, &mut Stride, &mut Route, Toggle<NeedsPath>)>,
    intents: Query<&Intent>,
    mut ended: EventWriter<ActionEnded>,
) {
    let overrules = |bidder, holder| {
        let both = intents.get(bidder).ok().zip(intents.get(holder).ok());
        both.is_some_and(|(bidder, holder)| bidder.overrules(holder))
    };
    bids.par_deliver_with(
        &mut agents,
        &mut ended,
        |ended, (body, position, stride, route, mut needs_path), bid| {
            let mut start = position.0;
            if body.legs.is_some_and(|holder| overrules(bid.intent, holder)) {
                ended.send_to(body.release_legs(), ActionEnded(Err(Failure::Overruled)));
                start = stride.cut_short(start);
            }
            match body.claim(bid.slots, bid.intent) {
                Ok(()) => {
                    *route = Route::between(start, bid.go_to.goal);
                    needs_path.set_enabled(true);
                }
                Err(failure) => {
                    ended.send_to(bid.intent, ActionEnded(Err(failure)));
                }
            }
        },
    );
}
