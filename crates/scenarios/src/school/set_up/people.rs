//! Who is at the school. The crowd fills one classroom after another, each with its staff.

use std::collections::HashSet;

use npc_sim::nav::Keys;
use npc_sim::{AgeGroup, AgentKind, AgentSpec, Error, Gender, Random, Simulation};

use crate::common::{Bodies, agent_id};
use crate::school::state::{Campus, FOOD, Facts, Post, School, TICKS_PER_DAY};

const CLASSROOMS_PER_JANITOR: u32 = 3;
const TICKS_PER_YEAR: u64 = 365 * TICKS_PER_DAY;
/// How often a solid agent draws a cell in its break area, and then as often ever farther around it.
const DRAWS: u32 = 16;
const MODELS_PER_KIND: u32 = 4;

/// How many students and staff fill a building.
pub(super) fn people_for(classrooms: u32, desks_in_each: u32) -> u32 {
    classrooms * (desks_in_each + 1) + classrooms.div_ceil(CLASSROOMS_PER_JANITOR)
}

/// Creates the crowd, and takes the rooms that it does not need out of use.
pub(super) fn create(
    simulation: &mut Simulation<School>,
    campus: &mut Campus,
    agents: u32,
) -> Result<(), Error> {
    let mut posts = posts(campus);
    // Students beyond the last desk are shared out among the classes.
    let classes = posts.iter().filter(|(kind, _)| *kind == AgentKind::TEACHER);
    let surplus = classes.map(|&(_, post)| (AgentKind::STUDENT, post)).cycle();
    let surplus: Vec<_> = surplus.take((agents as usize).saturating_sub(posts.len())).collect();
    posts.truncate(agents as usize);
    close_spare_rooms(campus, posts.last().map(|&(_, post)| post).unwrap_or_default());
    posts.extend(surplus);

    let (seed, map) = (simulation.settings().seed, simulation.map().view(Keys::NONE));
    let (is_solid, mut taken) = (Bodies::of(simulation) == Bodies::Solid, HashSet::new());
    let arrive = |(&(_, post), number): (&(_, Post), u64)| {
        let break_area = campus.break_area(post).expect("every building has grounds");
        let mut random = Random::new(seed, [0, number]);
        let mut draws = (0..2 * DRAWS).filter_map(|draw| match draw.checked_sub(DRAWS) {
            None => Some(break_area.any_cell(map, &mut random)),
            Some(power) => map.random_cell_near(break_area.cell, 4 << power, &mut || random.bits()),
        });
        // Those who find none walk apart.
        draws.find(|&cell| !is_solid || taken.insert(cell)).unwrap_or(break_area.cell)
    };
    let cells: Vec<_> = posts.iter().zip(0..).map(arrive).collect();
    let people = posts.iter().zip(&cells).zip(0..agents).map(|((&(kind, post), &cell), number)| {
        let facts = Facts { post, has_canteen: campus.canteen(post).is_some(), ..Facts::default() };
        person(number, kind, &mut Random::new(seed, [1, number.into()])).facts(facts).at(cell)
    });
    simulation.create_all(people)
}

/// A class's staff come after its first student, so that even a crowd of three has one of each kind.
fn posts(campus: &Campus) -> Vec<(AgentKind, Post)> {
    let mut posts = Vec::new();
    for (building, rooms) in (0..).zip(campus.buildings.iter().map(|it| &it.classrooms)) {
        let mut desks = 0..;
        for (class, room) in (0..).zip(rooms) {
            let staff = Post { building, class, desk: None };
            let student = |desk| (AgentKind::STUDENT, Post { desk: Some(desk), ..staff });
            let mut students = desks.by_ref().take(room.desks.len()).map(student);
            posts.extend(students.next());
            posts.push((AgentKind::TEACHER, staff));
            if class.is_multiple_of(CLASSROOMS_PER_JANITOR) {
                posts.push((AgentKind::JANITOR, staff));
            }
            posts.extend(students);
        }
    }
    posts
}

/// Classes then move only among rooms that have a teacher. A lone class keeps one to change to.
fn close_spare_rooms(campus: &mut Campus, last: Post) {
    campus.buildings.truncate(last.building as usize + 1);
    campus.buildings[last.building as usize].classrooms.truncate(last.class.max(1) as usize + 1);
}

fn person(number: u32, kind: AgentKind, random: &mut Random) -> AgentSpec<Facts> {
    let (group, years, first_model) = match kind {
        AgentKind::STUDENT => (AgeGroup::Teen, 13 + random.below(6), 0),
        AgentKind::TEACHER => (AgeGroup::Adult, 25 + random.below(40), MODELS_PER_KIND),
        _ => (AgeGroup::Adult, 20 + random.below(45), 2 * MODELS_PER_KIND),
    };
    let pace = (270 + random.below(60)) as f32 / 100.0;
    AgentSpec::new(agent_id(number), kind)
        .gender(if random.below(2) == 0 { Gender::Female } else { Gender::Male })
        .age(group, u64::from(years) * TICKS_PER_YEAR)
        .model(first_model + random.below(MODELS_PER_KIND))
        .speeds(pace, 2.0 * pace)
        // All are hungry by the first half of the lunch break, but not all at its bell.
        .need(FOOD, 7_000 + random.below(2_000) as u16)
}
