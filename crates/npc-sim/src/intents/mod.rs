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
mod life_cycle;
mod pursuit;
mod sequence;
mod slots;

use std::marker::PhantomData;

pub(crate) use self::arbitration::{Bid, CurrentTask, NeedsArbitration, NewIntent};
pub(crate) use self::body::{Body, Entry, Interrupt};
pub(crate) use self::checks::count_holders;
pub(crate) use self::intent::{Awake, Intent, Patience, Phase, Requester, Target};
pub(crate) use self::life_cycle::{ClaimChange, Ended, concatenated};
pub use self::sequence::Turn;
pub(crate) use self::sequence::{AwaitsTurn, Sequence};
pub use self::slots::Slots;
use crate::prelude::*;

pub(crate) struct IntentsPlugin<T>(pub(crate) PhantomData<T>);

impl<T: CurrentTask> Plugin for IntentsPlugin<T> {
    fn build(&self, registry: &mut Registry) {
        build_without_task(registry);
        add_systems!(registry, Arbitrate: arbitration::receive_bids::<T>);
        add_systems!(registry, Arbitrate: arbitration::arbitrate::<T>, pursuit::pursue);
    }

    fn build_for<G: Game>(&self, registry: &mut Registry) {
        add_systems!(registry, Arrive: life_cycle::receive_notices::<G>);
    }

    #[inline]
    fn agent_bundle<G: Game>(&self, _: AgentSpec<G::Facts>, _: Clock) -> impl Bundle {
        (Body::default(), Disabled(NeedsArbitration))
    }
}

fn build_without_task(registry: &mut Registry) {
    registry.agent_component::<Body>().agent_tag::<NeedsArbitration>();
    registry.component::<Intent>().component::<Patience>();
    registry.component::<Sequence>().component::<AwaitsTurn>();
    registry.component::<NewIntent>().component::<Awake>();
    registry.event::<Bid>().event::<Ended>().event::<ClaimChange>();
    registry.on_load(LoadStep::Entities, checks::check_intents);
    add_systems!(registry, First: edits::forget_removed_agents);
    add_systems!(registry, Arbitrate: arbitration::send_bids);
    add_systems!(registry, Conclude: life_cycle::review_intents);
}
