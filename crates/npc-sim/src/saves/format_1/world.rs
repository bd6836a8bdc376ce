//! The map, its sites, and the state of the simulation as a whole.

use throng::{Resource, Schema};

use super::nav::{Cell, Grid};
use crate::{base, map, presentation, sites};

frozen! {
    struct Settings {
        seed: u64,
        ticks_per_second: u32,
        budget: Budget,
        sensing_period: u32,
        event_capacity: u32,
        reports_tasks: bool,
    }
    struct Budget {
        searches: u32,
        fields: u32,
        field_count: u32,
        plans: u32,
        #[serde(skip_deserializing, default = "field_bytes")]
        field_bytes: u64,
    }
    struct Clock { tick: u64, ticks_per_second: u32, epoch: (u64, u64) }
    struct Counters {
        plans: u64,
        replans: u64,
        plan_work: u64,
        requests: u64,
        orders: u64,
        outcomes: u64,
        cancellations: u64,
        preemptions: u64,
        arrivals: u64,
        conversations: u64,
        paths: u64,
        search_work: u64,
        field_work: u64,
        longest_path_wait_ticks: u64,
        moving_agent_ticks: u64,
        commands: u64,
        failures: [u64; 24],
    }
    struct Changes {
        closed: Option<(Cell, Cell)>,
        has_opened_cell: bool,
        has_joined_regions: bool,
        has_added_site: bool,
        has_moved_or_removed_site: bool,
        has_changed_globals: bool,
    }
    /// It is loaded as it is, and so marks a world of this format.
    #[derive(Resource)]
    #[resource(name = "npc.Fingerprints")]
    pub(super) struct Fingerprints { pub(super) domains: Vec<Option<u64>>, pub(super) needs: Vec<u8> }
    struct Space { cell_size: f32, origin: [f32; 3], up: UpAxis }
    enum UpAxis { Y, Z }

    struct Sites { entries: Vec<(u32, Option<Site>)>, vacant: Vec<u32> }
    struct Site { kind: u16, cell: Cell, capacity: u32, place: Option<SiteId> }
    pub(super) struct SiteId { index: u32, generation: u32 }
    struct Claims { counts: Vec<u32> }
}

pub(super) fn add_to_schema(schema: Schema) -> Schema {
    read!(schema:
        Settings => base::Settings;
        Clock => base::Clock;
        Counters => base::Counters;
        Changes => base::Changes;
        Space => presentation::WorldSpace;
        Grid => map::Terrain;
        Sites => sites::Sites;
        Claims => sites::Claims;
    )
    .resource::<Fingerprints>()
}

fn field_bytes() -> u64 {
    base::Budget::default().field_bytes
}
