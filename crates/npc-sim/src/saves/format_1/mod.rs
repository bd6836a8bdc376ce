//! The saves of the first release, which hold no names of fields or variants.
//!
//! The types here are copies of the ones that it saved, and are read by position. Invariant: their
//! fields and variants never change in order or in type. What is read then goes to today's types by
//! name. So when one of those changes, its copy here gets the new name, or a serde attribute that says
//! what to write: `serialize_with`, `skip_serializing` for a field that is gone, or
//! `skip_deserializing` for a new one.

/// Declares types that are read by position, and written by name.
macro_rules! frozen {
    ($($item:item)*) => {
        $(#[derive(serde::Serialize, serde::Deserialize)] $item)*
    };
}

/// Reads each of today's types through its copy, and through a conversion if it has one.
macro_rules! read {
    ($schema:ident: $($old:ty $(, $convert:expr)? => $new:ty;)*) => {
        $schema$(.migrate_format_1::<$new, $old, _>(1, |old| $($convert)?(old)))*
    };
}

mod agents;
mod events;
mod intents;
mod movement;
mod nav;
mod world;

use std::convert::identity;

use throng::{Schema, World};

pub(super) use self::agents::read_plans;
pub(super) use self::events::read_events;
pub(super) use self::intents::payload;
use super::patch::SavedRules;
use crate::base::Game;
use crate::behaviour::Failures;
use crate::movement::{LongSearches, MapEdits};
use crate::sites::{Queues, Reservations};

/// A game's own types are read as they are now, unless one of its migrations follows.
pub(crate) fn add_to_schema<G: Game>(schema: Schema) -> Schema {
    let schema = world::add_to_schema(agents::add_to_schema(schema));
    let schema = movement::add_to_schema(intents::add_to_schema(schema));
    let schema = intents::read_payloads::<G>(schema);
    let schema = read_plans::<G, G::Argument, _>(schema, G::VERSION, identity);
    read_events::<G, G::Event, _>(schema, G::VERSION, identity)
        .rename(&format!("npc.Agenda<{}>", G::NAME), &format!("npc.CurrentPlan<{}>", G::NAME))
}

/// Gives a world that was loaded from format 1 the resources that have been added since.
pub(crate) fn complete(world: &mut World) {
    let Some(fingerprints) = world.remove_resource::<world::Fingerprints>() else { return };
    world.insert_resource(SavedRules::without_names(&fingerprints.domains, &fingerprints.needs));
    world.insert_resource(LongSearches::default());
    world.insert_resource(MapEdits::default());
    world.insert_resource(Queues::default());
    world.insert_resource(Reservations::default());
    world.insert_resource(Failures::default());
}
