//! The game itself, which knows nothing of Bevy: an audience comes through a door and sits down.

use std::error::Error;
use std::time::Duration;

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid};
use npc_sim::{
    AgentKind, AgentSpec, Domain, Game, Operator, Request, Rules, Settings, Simulation, Site,
    SiteKind, Uuid,
};

pub const GUESTS: u16 = 40;
pub const CELLS_PER_SECOND: f32 = 2.0;

const GUEST: AgentKind = AgentKind::custom(0);

pub struct Theatre;

impl Game for Theatre {
    const NAME: &'static str = "theatre";
    type Facts = ();
    type Globals = ();
    type Records = ();
    type Argument = ();
    type Event = ();
}

/// A foyer and a hall with one door between them. Every guest is on the way to a booked seat.
pub fn open() -> Result<Simulation<Theatre>, Box<dyn Error>> {
    let stand = Domain::builder().primitive(Primitive::new("stand", Operator::wait()));
    let rules = Rules::new().kind(GUEST, "guest", stand.build("stand")?);
    let floor = Grid::from_fn(26, 8, |Cell { x, y }| x != 7 || y == 4)?;
    let mut theatre = Simulation::new(rules, floor, Settings::default())?;
    for guest in 0..GUESTS {
        let seat = theatre.add_site(Site::new(SiteKind::SEAT, seat_of(guest)))?;
        let spec = AgentSpec::new(id(guest), GUEST).speeds(CELLS_PER_SECOND, CELLS_PER_SECOND);
        theatre.create(spec.at(Cell::new(guest / 8, guest % 8)))?;
        theatre.order(id(guest), Request::sit(seat, Duration::MAX))?;
    }
    Ok(theatre)
}

pub fn id(guest: u16) -> Uuid {
    Uuid::from_u128(guest.into())
}

pub fn seat_of(guest: u16) -> Cell {
    // Each row has an aisle before it and at each end, because the seated do not make way.
    Cell::new(10 + guest / 5 * 2, 1 + guest % 5)
}
