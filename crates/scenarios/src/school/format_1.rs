//! The school's types as the first release saved them. They are read by position, so their fields
//! and variants never change in order or in type. The serde attributes lead to today's types.

use std::time::Duration;

use npc_sim::Format1Migration;

use super::behaviour::actions::{Clean, Eat, Teach};
use super::state::School;

pub(super) fn migration() -> Format1Migration<School> {
    Format1Migration::from_version(1)
        .facts(|old: Facts| old)
        .globals(|old: Globals| old)
        .records(|old: Records| old)
        .arguments(|lesson: u8| lesson)
        .events(|old: Deed| old)
        .action::<Teach, _, _>(|()| Teach)
        .action::<Eat, _, _>(|time_left: Duration| Eat { time_left, has_queued: false })
        .action::<Clean, _, _>(|time_left: Duration| Clean { time_left })
}

/// Declares types that are read by position, and written by name.
macro_rules! frozen {
    ($($item:item)*) => {
        $(#[derive(serde::Serialize, serde::Deserialize)] $item)*
    };
}

frozen! {
    struct Facts {
        post: Post,
        has_canteen: bool,
        period: Period,
        hears_alarm: bool,
        wants_lunch: bool,
        #[serde(skip_serializing)]
        _found_canteen_full: bool,
        is_talking: bool,
    }
    struct Post { building: u32, class: u32, desk: Option<u32> }
    enum Period { Break, Class(u8), Lunch }

    struct Globals { period: Period, alarm_ends: Option<u64>, campus: Campus }
    struct Campus { buildings: Vec<Building> }
    struct Building { classrooms: Vec<Classroom>, canteens: Vec<Canteen>, grounds: Vec<Area> }
    struct Classroom { area: Area, desks: Vec<SiteId> }
    struct Canteen { area: Area, place: SiteId }
    struct Area { cell: Cell, corners: (Cell, Cell) }
    struct Cell { x: u16, y: u16 }
    struct SiteId { index: u32, generation: u32 }

    struct Records {
        fewest_present: [Option<u64>; 4],
        lessons_taught: u64,
        meals: u64,
        waits: u64,
        #[serde(skip_deserializing)]
        longest_queue: u32,
        cleanings: u64,
        alarms: u64,
        fewest_evacuated: Option<u64>,
        faults: Faults,
    }
    struct Faults {
        stuck: u64,
        #[serde(skip_deserializing)]
        starved: u64,
        #[serde(skip_deserializing)]
        looping: u64,
        seats_overbooked: u64,
        claims_leaked: u64,
    }
    enum Deed { Ate, Queued, Cleaned }
}
