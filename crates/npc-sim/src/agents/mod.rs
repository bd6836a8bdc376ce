//! Agents: who and where they are, what they need, and how to find them.
//!
//! Invariant: an agent gets all its components when it is spawned, and only switches tags after
//! that. The exceptions are a patch that gives a game its first need, and the first rate of a need
//! that an agent is given.

mod directory;
mod id_list;
mod needs;
mod position;
mod social;

pub(crate) use self::directory::{Directory, RemovedAgents};
pub(crate) use self::needs::{Decay, NeedRates, Needs, NeedsData};
pub(crate) use self::position::{Nearby, OnMap, Position};
pub(crate) use self::social::SocialZones;
use crate::prelude::*;

pub(crate) struct AgentsPlugin;

impl Plugin for AgentsPlugin {
    fn build(&self, registry: &mut Registry) {
        registry.component::<AgentId>().agent_component::<Profile>();
        registry.agent_component::<Position>().agent_tag::<OnMap>();
        registry.component::<Needs>().component::<NeedRates>();
        registry.optional_resource::<Directory>().init_resource::<RemovedAgents>();
        registry.init_resource::<Nearby>().init_resource::<SocialZones>();
        registry.on_load(LoadStep::Entities, directory::rebuild_directory);
        add_systems!(registry, Sense: social::update_social_zones);
        add_systems!(registry, Last: position::forget_nearby);
    }

    #[inline]
    fn agent_bundle<G: Game>(&self, spec: AgentSpec<G::Facts>, clock: Clock) -> impl Bundle {
        let profile = Profile { born: clock.tick.wrapping_sub(spec.age_ticks), ..spec.profile };
        (AgentId(spec.id), profile, OnMap, Position(spec.cell.unwrap_or_default()))
    }
}
