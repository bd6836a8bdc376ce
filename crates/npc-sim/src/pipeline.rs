//! The plugins that make up the simulation.
//!
//! To add a system or a kind of state, write a [`Plugin`] beside it, and give that a line below.

use std::marker::PhantomData;

use crate::actions::ActionsPlugin;
use crate::agents::AgentsPlugin;
use crate::behaviour::{BehaviourPlugin, Rules, TaskState};
use crate::bodies::BodiesPlugin;
use crate::claims::ClaimsPlugin;
use crate::event_log::EventLogPlugin;
use crate::intents::IntentsPlugin;
use crate::map::MapPlugin;
use crate::movement::MovementPlugin;
use crate::passages::PassagesPlugin;
use crate::prelude::*;
use crate::presentation::PresentationPlugin;
use crate::saves::PatchPlugin;
use crate::sites::SitesPlugin;
use crate::work::WorkPlugin;

/// Joins plugins into one.
macro_rules! joined {
    ($last:expr,) => { $last };
    ($first:expr, $($rest:expr,)+) => { ($first, joined!($($rest,)+)) };
}

/// From the bottom up, which is also the order of their systems within a [`Stage`].
pub(crate) fn plugins<G: Game>(rules: &Rules<G>) -> impl Plugin {
    joined![
        BasePlugin,
        MapPlugin,
        SitesPlugin,
        AgentsPlugin,
        MovementPlugin,
        PresentationPlugin,
        IntentsPlugin::<TaskState>(PhantomData),
        BodiesPlugin,
        PassagesPlugin,
        EventLogPlugin,
        ActionsPlugin(&rules.actions.types),
        BehaviourPlugin,
        ClaimsPlugin,
        WorkPlugin(&rules.actions.types),
        PatchPlugin,
    ]
}

/// All that they declare, with systems and load hooks in the order in which they run.
pub(crate) fn build_registry<G: Game>(rules: &Rules<G>) -> Registry {
    let mut registry = Registry::default();
    plugins(rules).build_for::<G>(&mut registry);
    registry.systems.sort_by_key(|&(stage, _)| stage);
    registry.load_hooks.sort_by_key(|&(step, _)| step);
    registry
}
