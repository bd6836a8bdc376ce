//! Movement: finding paths and walking them.
//!
//! It knows no intents. A higher layer gives an agent's `Walker` a goal, and gets a `Notice` when the
//! walk arrives or fails.

mod checks;
mod displacement;
mod edits;
mod fields;
mod journey;
mod links;
mod long_searches;
mod path;
mod rejoining;
mod requests;
mod rides;
mod rows;
mod searches;
mod solid_steps;
mod stride;
mod walker;
mod walking;
mod walls;

pub(crate) use self::displacement::Displacement;
pub(crate) use self::edits::{note_cell_edit, note_link_edit};
use self::fields::FieldRequest;
pub(crate) use self::fields::{FieldKey, FlowFields, note_site_change};
pub(crate) use self::journey::{Attempt, Goal, Journey, PathSource, cells_ahead};
pub(crate) use self::long_searches::LongSearches;
pub(crate) use self::path::Path;
pub(crate) use self::rejoining::{Rejoin, Waypoints, eighths_between, is_sharp, reverse};
use self::requests::PathRequest;
pub(crate) use self::rides::{Ride, Rides};
pub(crate) use self::rows::Rows;
pub(crate) use self::solid_steps::{Disturbed, Solid};
pub(crate) use self::stride::{Gait, Manner, Speeds, Stride};
pub(crate) use self::walker::{
    NavContext, NeedsPath, PendingNotice, Pursuing, Walker, WalkerData, Walking,
};
pub(crate) use self::walls::{Closures, MapEdits, Upset};
use crate::prelude::*;

pub(crate) struct MovementPlugin;

impl Plugin for MovementPlugin {
    fn build(&self, registry: &mut Registry) {
        registry.agent_component::<Stride>().agent_component::<Path>().agent_component::<Journey>();
        registry.agent_tag::<NeedsPath>().agent_tag::<Walking>().agent_tag::<Pursuing>();
        registry.init_resource::<FlowFields>().init_resource::<LongSearches>();
        registry.init_resource::<MapEdits>().event::<PathRequest>().event::<FieldRequest>();
        registry.component::<Solid>().optional_resource::<Disturbed>();
        registry.on_load(LoadStep::Resources, checks::check_fields);
        registry.on_load(LoadStep::Entities, checks::check_walks);
        registry.optional_resource::<Rides>().on_load(LoadStep::Entities, rides::check_rides);
        add_systems!(registry, Move: requests::find_paths, searches::run_searches);
        add_systems!(registry, Move: fields::grow_fields, walking::walk);
    }

    #[inline]
    fn agent_bundle<G: Game>(&self, spec: AgentSpec<G::Facts>, _: Clock) -> impl Bundle {
        let speeds = Speeds::new(spec.speeds.0, spec.speeds.1).expect("the speeds were checked");
        let cell = spec.cell.unwrap_or_default();
        let tags = (Disabled(NeedsPath), Disabled(Walking), Disabled(Pursuing));
        (Stride::default(), Path::between(cell, cell), Journey::new(speeds), tags)
    }
}
