//! The types in a save.
//!
//! Their stable names and the names of their fields and variants are the format. A change to one
//! needs a `rename` or a serde alias, or else a new `version` and a migration. See also `format_1`.

use throng::Schema;

use super::{SavedRules, format_1};
use crate::actions::{ActionType, Effect, NeedChanges};
use crate::agent::{
    AgentId, Directory, Nearby, NeedRates, Needs, OnMap, Profile, RemovedAgents, SocialZones,
};
use crate::behaviour::{
    CurrentPlan, Failures, NeedsPlan, PlanGivenUp, PlanningBacklog, Resting, TaskIsDue, TaskState,
};
use crate::changes::Changes;
use crate::clock::Clock;
use crate::events::{EventLog, Report};
use crate::game::{Facts, Globals, Records};
use crate::intents::{
    Awake, Bid, Body, ClaimChange, Ended, Intent, NeedsArbitration, NewIntent, Notice, Patience,
};
use crate::movement::{
    FieldRequest, FlowFields, Journey, LongSearches, MapEdits, NeedsPath, Path, PathRequest,
    Position, Pursuing, Stride, Walking,
};
use crate::presentation::Drawn;
use crate::sites::{Claims, Queues, Reservations, Sites};
use crate::space::WorldSpace;
use crate::terrain::Terrain;
use crate::{Action, ActionKind, Counters, Game, Reserve, Rules, Settings};

macro_rules! add {
    ($schema:ident.$method:ident: $($type:ty),* $(,)?) => {
        $schema$(.$method::<$type>())*
    };
}

/// Adds the simulation's types, the game's actions and its migrations to an engine's schema.
pub fn add_to_schema<G: Game>(schema: Schema, rules: &Rules<G>) -> Schema {
    let schema = add!(schema.component:
        AgentId, Profile, Needs, NeedRates, OnMap, Drawn, Body, NeedsArbitration,
        Facts<G>, CurrentPlan<G>, TaskState, NeedsPlan, TaskIsDue, Resting,
        Position, Stride, Path, Journey, NeedsPath, Walking, Pursuing,
        Intent, Patience, NewIntent, Awake,
    );
    let schema = add!(schema.resource:
        Settings, Clock, Counters, Changes, SavedRules, WorldSpace,
        Terrain, MapEdits, FlowFields, LongSearches, Sites, Claims, Queues, Reservations,
        Directory, RemovedAgents, Nearby, SocialZones, PlanningBacklog, Failures,
        Globals<G>, Records<G>, EventLog<G>,
    );
    let schema = add!(schema.event:
        Bid, Notice, Ended, Effect, NeedChanges, PlanGivenUp, ClaimChange,
        PathRequest, FieldRequest, Report<G>,
    );
    let schema = rules.actions.iter().fold(schema, |schema, action| (action.add_to_schema)(schema));
    // The rules have this one only while a domain requests it, but it is not the game's to retire.
    let schema = match rules.action_name(ActionKind::RESERVE) {
        Some(_) => schema,
        None => ActionType::discard(schema, <Reserve as Action<G>>::NAME),
    };
    let changes = rules.schema_changes.iter().chain(&rules.format_1_changes);
    changes.fold(format_1::add_to_schema::<G>(schema), |schema, change| change(schema))
}
