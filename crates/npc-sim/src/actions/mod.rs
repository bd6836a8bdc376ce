//! Actions: what an active intent does, and the requests for them. Ours and a game's own implement
//! the same trait.

mod action;
mod assembly;
mod basic;
mod conversations;
mod effects;
mod escort;
mod invitations;
mod joint_runner;
mod lending;
mod looking;
mod marshal;
mod party;
mod request;
mod role;
mod runner;
mod situation;
mod talk;

pub use self::action::{Action, Progress};
pub(crate) use self::assembly::Payload;
pub use self::basic::{GoTo, Idle, Reserve, Sit, UseObject};
pub use self::effects::Effects;
pub(crate) use self::effects::{Effect, NeedChanges};
pub use self::escort::Escort;
use self::party::InvitedBy;
pub(crate) use self::party::Party;
pub(crate) use self::request::RequestTarget;
pub use self::request::{Destination, Request};
pub use self::role::Role;
pub(crate) use self::runner::{ActionRules, ActionType};
pub(crate) use self::situation::{Context, ContextParam, Purpose};
pub use self::situation::{Person, Situation};
pub use self::talk::Talk;
use crate::intents::Intent;
use crate::prelude::*;

pub(crate) struct ActionsPlugin<'a>(pub(crate) &'a [ActionType]);

impl Plugin for ActionsPlugin<'_> {
    fn build(&self, registry: &mut Registry) {
        registry.event::<Effect>().event::<NeedChanges>();
        registry.component::<Party>().component::<InvitedBy>();
        registry.saved_types.extend(self.0.iter().map(|action| action.add_to_schema));
        add_systems!(registry, ApplyEffects: effects::apply_effects);
    }

    fn build_for<G: Game>(&self, registry: &mut Registry) {
        registry.on_load(LoadStep::Entities, check_payloads::<G>);
        registry.on_load(LoadStep::Entities, |world| {
            let rules = world.resource::<ActionRules<G::Facts>>().clone();
            lending::call_in_loans(world, |action| rules.get(action).is_some());
            Ok(())
        });
        add_systems!(registry, Act: conversations::run_conversations::<G>);
        registry.systems.extend(self.0.iter().map(|action| (Stage::Act, action.stop_system)));
        registry.systems.extend(self.0.iter().map(|action| (Stage::Act, action.run_system)));
        add_systems!(registry, ApplyEffects: invitations::answer_invitations::<G>);
    }
}

fn check_payloads<G: Game>(world: &mut World) -> LoadResult {
    let rules = world.resource::<ActionRules<G::Facts>>();
    let has_payload = |(entity, intent): (_, &Intent)| {
        rules.get(intent.action).is_none_or(|action| {
            let is_joint = !action.roles.is_empty();
            intent.is_joint == is_joint
                && (action.is_payload_of)(world, entity)
                    != (is_joint && world.has::<InvitedBy>(entity))
                && (!is_joint || Party::check(world, (entity, intent), action.roles))
        })
    };
    let all_have_one = world.query::<(Entity, &Intent)>().iter().all(has_payload);
    require(all_have_one, "an intent lacks its action, or a partner for it")
}
