//! Building the wings, and filling them with people.

use std::num::NonZeroU8;

use npc_sim::nav::{Cell, Direction, Grid};
use npc_sim::{
    AgeGroup, AgentSpec, Door, Error, Floor, Link, Need, Random, Rules, Simulation, Site, SiteId,
    SiteKind,
};

use super::routine;
use super::state::{
    BED, Block, Campus, Chart, DESK, Facts, Globals, HEALTH, Hospital, ILL, Mark, Post, STAFF_KEY,
    STORE_KEY, Wing,
};
use crate::common::{Setup, SetupError, agent_id};

const AGENTS_PER_WING: u32 = 100;

/// The map of more would come near the largest that a grid can be.
const MAX_AGENTS: u32 = 1_000_000;

pub(super) fn set_up(
    rules: Rules<Hospital>,
    setup: Setup,
) -> Result<Simulation<Hospital>, SetupError> {
    let settings = setup.settings()?;
    if setup.level.is_some() {
        return Err(SetupError::OwnMap);
    } else if setup.agents > MAX_AGENTS {
        return Err(SetupError::TooManyForHospital { agents: setup.agents, most: MAX_AGENTS });
    }
    let campus = Campus { wings: setup.agents.div_ceil(AGENTS_PER_WING).max(1) };
    let mut hospital = Simulation::new(rules, grounds(campus), settings)?;
    let (width, height) = campus.floor_size();
    let floor = |name, top: u32| {
        let bottom = Cell::new(width as u16 - 1, (top + height) as u16 - 2);
        Floor::new(name, Cell::new(0, top as u16), bottom)
    };
    hospital.set_floors(vec![floor("Ground floor", 0), floor("Upper floor", height)])?;

    let (mut wings, mut people) = (Vec::new(), Vec::new());
    for wing in 0..campus.wings {
        let (block, first) = (campus.block(wing), people.len() as u32);
        let count = setup.agents / campus.wings + u32::from(wing < setup.agents % campus.wings);
        add_doors_and_links(&mut hospital, block)?;
        add_people(&mut hospital, (wing, block), count, &mut people)?;
        let holder = |post| (0..count).find(|&index| post_of(index) == post).map(|it| first + it);
        wings.push(Wing {
            reception: add_place(&mut hospital, block, Mark::Reception, (Mark::Desk, DESK))?,
            waiting_room: add_place(
                &mut hospital,
                block,
                Mark::WaitingRoom,
                (Mark::WaitingSeat, SiteKind::SEAT),
            )?,
            ward: add_place(&mut hospital, block, Mark::Ward, (Mark::Bed, BED))?,
            cleaner: holder(Post::Cleaner),
            courier: holder(Post::Courier),
        });
    }
    hospital.create_all(people.iter().copied())?;
    *hospital.globals_mut() = Globals { campus, wings: wings.into(), is_night: false };
    let records = hospital.records_mut();
    records.charts = vec![Chart::default(); people.len()];
    records.spills = vec![None; campus.wings as usize];
    (0..campus.wings).try_for_each(|wing| routine::stock(&mut hospital, wing))?;
    Ok(hospital)
}

fn grounds(campus: Campus) -> Grid {
    let (width, height) = campus.floor_size();
    let mut grid = Grid::from_fn(width, 2 * height, |cell| !campus.is(cell, Mark::Wall))
        .expect("the number of agents keeps the map within its limit");
    for cell in (0..height as u16).flat_map(|y| (0..width as u16).map(move |x| Cell::new(x, y))) {
        for (mark, cost) in [(Mark::Lawn, 2), (Mark::Mud, 5)] {
            if let Some(cost) = NonZeroU8::new(cost).filter(|_| campus.is(cell, mark)) {
                grid.set_cost(cell, cost).expect("the cell is on the grid");
            }
        }
    }
    grid
}

fn add_doors_and_links(hospital: &mut Simulation<Hospital>, block: Block) -> Result<(), Error> {
    for (mark, door) in [
        (Mark::FrontDoor, Door::new()),
        (Mark::SideDoor, Door::new().opening(1)),
        (Mark::StaffDoor, Door::new().for_keys(STAFF_KEY).opening(1)),
        (Mark::StoreDoor, Door::new().for_keys(STORE_KEY).opening(2)),
    ] {
        block.cells(mark).try_for_each(|cell| hospital.set_door(cell, door))?;
    }
    let stairs = |from, to| Link::stairs(block.first(from), block.first(to)).cost(6).one_way();
    let lift = Link::lift([Mark::LiftBelow, Mark::LiftAbove].map(|stop| block.first(stop)));
    hospital.add_link(stairs(Mark::FootOfStairsUp, Mark::TopOfStairsUp))?;
    hospital.add_link(stairs(Mark::TopOfStairsDown, Mark::FootOfStairsDown))?;
    hospital.add_link(lift.cost(4).capacity(3).for_keys(STAFF_KEY))?;
    Ok(())
}

fn add_place(
    hospital: &mut Simulation<Hospital>,
    block: Block,
    place: Mark,
    (mark, kind): (Mark, SiteKind),
) -> Result<SiteId, Error> {
    let place = hospital.add_site(Site::new(SiteKind::PLACE, block.first(place)))?;
    for cell in block.cells(mark) {
        hospital.add_site(Site::new(kind, cell).within(place))?;
    }
    Ok(place)
}

/// The first five are one of each post, so that a wing of any size works. Then every sixth is staff.
fn post_of(index: u32) -> Post {
    use Post::*;
    const MORE: [Post; 7] = [Porter, Doctor, Porter, Doctor, Nurse, Porter, Doctor];
    match index.checked_sub(5) {
        None => [Doctor, Porter, Nurse, Cleaner, Courier][index as usize],
        Some(later) if later % 6 == 5 => MORE[later as usize / 6 % MORE.len()],
        Some(_) => Patient,
    }
}

/// Each gets a seat of its own, and begins on it.
fn add_people(
    hospital: &mut Simulation<Hospital>,
    (wing, block): (u32, Block),
    count: u32,
    people: &mut Vec<AgentSpec<Facts>>,
) -> Result<(), Error> {
    let mut seats =
        [Mark::Bench, Mark::DoctorSeat, Mark::NurseSeat, Mark::StaffSeat].map(|it| block.cells(it));
    for index in 0..count {
        let (post, number) = (post_of(index), people.len() as u32);
        let [benches, for_doctors, for_nurses, for_others] = &mut seats;
        let (free, facing) = match post {
            Post::Patient => (benches, Direction::North),
            Post::Doctor => (for_doctors, Direction::South),
            Post::Nurse => (for_nurses, Direction::West),
            _ => (for_others, Direction::South),
        };
        let cell = free.next().expect("the plan has a seat for each of a full wing");
        let seat = Some(hospital.add_site(Site::new(SiteKind::SEAT, cell).facing(facing))?);
        let mut random = Random::new(hospital.settings().seed, [number.into()]);
        let is_frail = post == Post::Patient && random.below(8) == 0;
        let spec = AgentSpec::new(agent_id(number), post.kind())
            .at(cell)
            .keys(post.keys())
            .facts(Facts { post, wing, seat, is_frail, ..Facts::default() })
            .social_radius(if post == Post::Nurse { 10 } else { 0 });
        // A sixth are ill already, so the first morning has its queue.
        let least = ILL - ILL / 5;
        let health = least + random.below((Need::FULL - least).into()) as u16;
        people.push(match post {
            Post::Patient if is_frail => {
                spec.need(HEALTH, health).age(AgeGroup::Senior, 0).speeds(2.4, 2.4)
            }
            Post::Patient => spec.need(HEALTH, health),
            Post::Courier => spec.need_rate(HEALTH, 0.0).speeds(6.0, 8.0),
            _ => spec.need_rate(HEALTH, 0.0),
        });
    }
    Ok(())
}
