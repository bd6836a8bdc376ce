//! What the management does by the clock: it locks up, orders supplies and gives orders.

use std::num::NonZeroU8;
use std::time::Duration;

use npc_sim::nav::Cell;
use npc_sim::{Error, Request, Simulation, Turn};

use super::behaviour::Mop;
use super::state::{DUSK, Hospital, Mark, PACK, SAMPLE, SECOND, TICKS_PER_DAY};
use crate::common::agent_id;

/// Wings keep the routine up to so many ticks apart, which spreads its cost.
pub(super) const STAGGER: u64 = 10 * SECOND;

const VAN_PERIOD: u64 = 30 * SECOND;
const PACKS_IN_STORE: usize = 18;
const PACKS_IN_CUPBOARD: usize = 12;

const SPILLS_AT: [u64; 2] = [12 * SECOND, 100 * SECOND];
const WET: NonZeroU8 = NonZeroU8::new(3).unwrap();

type Step = fn(&mut Simulation<Hospital>, u32) -> Result<(), Error>;

/// Call it before each tick.
pub(super) fn keep(hospital: &mut Simulation<Hospital>) {
    let now = hospital.ticks();
    let is_night = now % TICKS_PER_DAY >= DUSK;
    // Changing the globals makes every agent sense.
    if is_night != hospital.globals().is_night {
        hospital.globals_mut().is_night = is_night;
    }
    let daily =
        [(0, open_up as Step), (SPILLS_AT[0], spill), (SPILLS_AT[1], spill), (DUSK, lock_up)];
    let steps = daily.map(|(time, step)| (time, TICKS_PER_DAY, step));
    for (time, period, step) in steps.into_iter().chain([(0, VAN_PERIOD, fill_store as Step)]) {
        let Some(delay) = now.checked_sub(time).map(|it| it % period).filter(|&it| it < STAGGER)
        else {
            continue;
        };
        for wing in (delay as u32..hospital.globals().wings.len() as u32).step_by(STAGGER as usize)
        {
            // It is refused only if someone has walled a cell up or removed an agent, as the viewer
            // can. The wing then goes without.
            _ = step(hospital, wing);
        }
    }
}

/// The first supplies of a wing.
pub(super) fn stock(hospital: &mut Simulation<Hospital>, wing: u32) -> Result<(), Error> {
    fill(hospital, wing, Mark::CupboardShelf, PACKS_IN_CUPBOARD)?;
    fill_store(hospital, wing)
}

fn fill_store(hospital: &mut Simulation<Hospital>, wing: u32) -> Result<(), Error> {
    fill(hospital, wing, Mark::StoreShelf, PACKS_IN_STORE)
}

fn fill(
    hospital: &mut Simulation<Hospital>,
    wing: u32,
    shelves: Mark,
    packs: usize,
) -> Result<(), Error> {
    let block = hospital.globals().campus.block(wing);
    let (centre, radius) = block.around(shelves);
    for number in hospital.items_near(centre, radius).count()..packs {
        hospital.add_item(PACK, block.pick(shelves, number as u64))?;
        hospital.records_mut().items_on_books += 1;
    }
    Ok(())
}

/// The cleaner gets a round of the reception, and the courier takes a sample to a far wing.
fn open_up(hospital: &mut Simulation<Hospital>, wing: u32) -> Result<(), Error> {
    let (campus, staff) = (hospital.globals().campus, hospital.globals().wings[wing as usize]);
    let block = campus.block(wing);
    block.cells(Mark::SideDoor).try_for_each(|door| hospital.set_locked(door, false))?;
    if let Some(courier) = staff.courier.map(agent_id) {
        let take = Request::make_item(SAMPLE).at(block.first(Mark::SampleTray));
        let test =
            Request::use_up(SAMPLE).at(campus.block(campus.far_wing(wing)).first(Mark::Microscope));
        hospital.order_in_sequence(courier, take, Turn::Append)?;
        hospital.order_in_sequence(courier, test.running(), Turn::Append)?;
    }
    if let Some(cleaner) = staff.cleaner.map(agent_id) {
        for spot in block.cells(Mark::Spill) {
            let look = Request::idle(Duration::from_secs(8)).at(beside(spot));
            hospital.order_in_sequence(cleaner, look, Turn::Append)?;
        }
    }
    Ok(())
}

/// Whatever the cleaner has left undone is dropped for one last look at the side door.
fn lock_up(hospital: &mut Simulation<Hospital>, wing: u32) -> Result<(), Error> {
    let block = hospital.globals().campus.block(wing);
    block.cells(Mark::SideDoor).try_for_each(|door| hospital.set_locked(door, true))?;
    if let Some(cleaner) = hospital.globals().wings[wing as usize].cleaner.map(agent_id) {
        let door = block.first(Mark::SideDoor);
        hospital.order_in_sequence(
            cleaner,
            Request::go_to(Cell::new(door.x - 1, door.y)),
            Turn::Replace,
        )?;
    }
    dry(hospital, wing)
}

/// A sign closes one cell, the floor beside it is slow, and the cleaner comes at once.
fn spill(hospital: &mut Simulation<Hospital>, wing: u32) -> Result<(), Error> {
    let Some(cleaner) = hospital.globals().wings[wing as usize].cleaner else { return Ok(()) };
    dry(hospital, wing)?;
    let number = hospital.ticks() / SECOND + u64::from(wing);
    let sign = hospital.globals().campus.block(wing).pick(Mark::Spill, number / 3);
    hospital.set_open(sign, false)?;
    hospital.set_cost(beside(sign), WET)?;
    hospital.records_mut().spills[wing as usize] = Some(sign);
    let mop = Request::new(Mop(Duration::from_secs(4))).at(beside(sign));
    hospital.order_in_sequence(agent_id(cleaner), mop, Turn::First).map(drop)
}

pub(super) fn dry(hospital: &mut Simulation<Hospital>, wing: u32) -> Result<(), Error> {
    let spill = hospital.records_mut().spills.get_mut(wing as usize).and_then(Option::take);
    spill.map_or(Ok(()), |sign| {
        hospital.set_open(sign, true)?;
        hospital.set_cost(beside(sign), NonZeroU8::MIN)
    })
}

fn beside(spot: Cell) -> Cell {
    Cell::new(spot.x + 1, spot.y)
}
