//! Carrying a save over to rules that a patch has changed.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use crate::agent::{AgentId, Needs};
use crate::behaviour::{Brain, BrainData};
use crate::clock::Clock;
use crate::intents::{Awake, Intent};
use crate::{Game, Need, Outcome, Rules};

/// What the state relies on in the rules that made it.
#[derive(Resource, Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Fingerprints")]
pub(crate) struct Fingerprints {
    /// By the index of the kind. A plan means nothing under another domain.
    domains: Vec<Option<u64>>,
    /// By number.
    pub(super) needs: Vec<Need>,
}

impl Fingerprints {
    pub(crate) fn of<G: Game>(rules: &Rules<G>) -> Self {
        let all = (0..Need::COUNT as u8).map(Need::new);
        Self {
            domains: rules.fingerprints(),
            needs: all.filter(|&need| rules.check_need(need).is_ok()).collect(),
        }
    }
}

pub(super) type WithoutNeeds = (With<AgentId>, Without<Needs>);

/// Under the rules of the save, this touches nothing, so the state hash stays the same.
pub(super) fn adapt_to<G: Game>(rules: &Rules<G>, world: &mut World) {
    let now = Fingerprints::of(rules);
    let saved = world.insert_resource(now.clone()).expect("the resources were checked");
    if saved.domains != now.domains {
        world.query_mut::<BrainData<G>>().for_each(|brain| {
            let mut brain = Brain::<G>::of(brain);
            let kind = brain.task.kind.index();
            if saved.domains.get(kind) != now.domains.get(kind) {
                brain.plan_afresh();
            }
        });
    }

    for &new in now.needs.iter().filter(|need| !saved.needs.contains(need)) {
        let time = world.resource::<Clock>().now();
        world.all::<WithoutNeeds>().insert(Needs { as_of: time, ..Needs::MET });
        let fill = |needs: &mut Needs| needs.change(new, Need::FULL.into(), &rules.decay, time);
        world.query_mut::<&mut Needs>().for_each(fill);
    }

    let is_retired = |intent: &Intent| rules.action_name(intent.action).is_none();
    if world.query::<&Intent>().iter().any(is_retired) {
        world.query_mut::<(&mut Intent, Toggle<Awake>)>().for_each(|(intent, mut awake)| {
            if is_retired(intent) {
                intent.end(Outcome::Cancelled);
                awake.set_enabled(true);
            }
        });
    }
}
