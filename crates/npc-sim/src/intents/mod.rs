//! Intents: requests in progress, and the contest for an agent's body.
//!
//! An intent and its agent are separate entities, which parallel passes cannot both write. So the
//! agent keeps an entry for each of its intents and decides which are active, and the two sides
//! exchange three events: a bid, notices, and the intent's end.

mod arbitration;
mod body;
mod checks;
mod edits;
mod intent;
mod notices;
mod pursuit;
mod retirement;
mod slots;

use std::marker::PhantomData;

pub(crate) use self::arbitration::{Bid, CurrentTask, NeedsArbitration, NewIntent};
use self::arbitration::{arbitrate, receive_bids, send_bids};
pub(crate) use self::body::{Body, Entry, Interrupt};
use self::checks::check_intents;
pub(crate) use self::checks::count_holders;
use self::edits::{avoid_new_walls, follow_moved_sites, forget_removed_agents};
pub(crate) use self::intent::{Awake, Intent, Patience, Phase, Requester, Target};
use self::notices::receive_notices;
use self::pursuit::pursue;
use self::retirement::review_intents;
pub(crate) use self::retirement::{ClaimChange, Ended};
pub use self::slots::Slots;
use crate::prelude::*;

pub(crate) struct IntentsPlugin<T>(pub(crate) PhantomData<T>);

impl<G: Game, T: CurrentTask> Plugin<G> for IntentsPlugin<T> {
    fn build(&self, registry: &mut Registry) {
        registry.agent_component::<Body>().agent_tag::<NeedsArbitration>();
        registry.component::<Intent>().component::<Patience>();
        registry.component::<NewIntent>().component::<Awake>();
        registry.event::<Bid>().event::<Ended>().event::<ClaimChange>();
        registry.on_load(LoadStep::Entities, check_intents);
        add_systems!(registry, First: forget_removed_agents, follow_moved_sites, avoid_new_walls);
        add_systems!(registry, Arbitrate: send_bids, receive_bids::<T>, arbitrate::<T>, pursue);
        add_systems!(registry, Move: receive_notices::<G>);
        add_systems!(registry, Conclude: review_intents);
    }

    #[inline]
    fn agent_bundle(&self, _: AgentSpec<G::Facts>, _: Clock) -> impl Bundle {
        (Body::default(), Disabled(NeedsArbitration))
    }
}
