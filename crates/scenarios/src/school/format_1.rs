//! The school's types as the first release saved them. They are read by position, so their fields
//! and variants never change in order or in type. The serde attributes lead to today's types.

use std::time::Duration;

use npc_sim::Format1Migration;
use serde::{Deserialize, Serialize};

use super::behaviour::actions;
use super::state::School;

pub(super) fn migration() -> Format1Migration<School> {
    Format1Migration::from_version(1)
        .facts(|old: Facts| old)
        .globals(|old: Globals| old)
        .records(|old: Records| old)
        .arguments(|lesson: u8| lesson)
        .events(|old: Deed| old)
        .action::<actions::Teach, _, _>(|()| actions::Teach)
        .action::<actions::Eat, _, _>(|time_left: Duration| actions::Eat {
            time_left,
            has_queued: false,
        })
        .action::<actions::Clean, _, _>(|time_left: Duration| actions::Clean { time_left })
}

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
struct Post {
    building: u32,
    class: u32,
    desk: Option<u32>,
}

#[derive(Serialize, Deserialize)]
enum Period {
    Break,
    Class(u8),
    Lunch,
}

#[derive(Serialize, Deserialize)]
struct Globals {
    period: Period,
    alarm_ends: Option<u64>,
    campus: Campus,
}

#[derive(Serialize, Deserialize)]
struct Campus {
    buildings: Vec<Building>,
}

#[derive(Serialize, Deserialize)]
struct Building {
    classrooms: Vec<Classroom>,
    canteens: Vec<Canteen>,
    grounds: Vec<Area>,
}

#[derive(Serialize, Deserialize)]
struct Classroom {
    area: Area,
    desks: Vec<SiteId>,
}

#[derive(Serialize, Deserialize)]
struct Canteen {
    area: Area,
    place: SiteId,
}

#[derive(Serialize, Deserialize)]
struct Area {
    cell: Cell,
    corners: (Cell, Cell),
}

#[derive(Serialize, Deserialize)]
struct Cell {
    x: u16,
    y: u16,
}

#[derive(Serialize, Deserialize)]
struct SiteId {
    index: u32,
    generation: u32,
}

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
struct Faults {
    stuck: u64,
    #[serde(skip_deserializing)]
    starved: u64,
    #[serde(skip_deserializing)]
    looping: u64,
    seats_overbooked: u64,
    claims_leaked: u64,
}

#[derive(Serialize, Deserialize)]
enum Deed {
    Ate,
    Queued,
    Cleaned,
}
