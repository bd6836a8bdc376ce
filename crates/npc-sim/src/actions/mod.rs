//! Actions: what an active intent does, and the requests for them. Ours and a game's own implement
//! the same trait.

mod action;
mod assembly;
mod basic;
mod conversations;
mod effects;
mod invitations;
mod request;
mod runner;
mod situation;
mod talk;

pub use self::action::{Action, Progress};
pub(crate) use self::assembly::Payload;
pub use self::basic::{GoTo, Idle, Reserve, Sit, UseObject};
use self::conversations::run_conversations;
pub use self::effects::Effects;
use self::effects::apply_effects;
pub(crate) use self::effects::{Effect, NeedChanges};
use self::invitations::answer_invitations;
pub use self::request::{Destination, Request};
pub(crate) use self::runner::{ActionRules, ActionType};
pub(crate) use self::situation::{Context, ContextParam, Purpose};
pub use self::situation::{Person, Situation};
pub use self::talk::Talk;
use crate::intents::Intent;
use crate::prelude::*;

pub(crate) struct ActionsPlugin<'a>(pub(crate) &'a [ActionType]);

impl<G: Game> Plugin<G> for ActionsPlugin<'_> {
    fn build(&self, registry: &mut Registry) {
        registry.event::<Effect>().event::<NeedChanges>();
        registry.saved_types.extend(self.0.iter().map(|action| action.add_to_schema));
        registry.on_load(LoadStep::Entities, check_payloads::<G>);
        add_systems!(registry, Act: run_conversations::<G>);
        registry.systems.extend(self.0.iter().map(|action| (Stage::Act, action.stop_system)));
        registry.systems.extend(self.0.iter().map(|action| (Stage::Act, action.run_system)));
        add_systems!(registry, ApplyEffects: apply_effects, answer_invitations::<G>);
    }
}

fn check_payloads<G: Game>(world: &mut World) -> LoadResult {
    let rules = world.resource::<ActionRules<G::Facts>>();
    let has_payload = |(entity, intent): (_, &Intent)| {
        rules.get(intent.action).is_none_or(|action| (action.is_payload_of)(world, entity))
    };
    require(
        world.query::<(Entity, &Intent)>().iter().all(has_payload),
        "an intent lacks its action",
    )
}
