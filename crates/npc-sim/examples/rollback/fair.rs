//! The game itself, which knows nothing of the network: visitors stroll about a fair.

use std::time::Duration;

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid};
use npc_sim::{
    AgentKind, AgentSpec, Domain, Error, Game, Operator, Request, Rules, Settings, Simulation,
    Site, SiteChoice, SiteKind, Situation, Uuid,
};
use serde::{Deserialize, Serialize};

pub const VISITORS: u16 = 600;
pub const SIDE: u16 = 48;

const VISITOR: AgentKind = AgentKind::custom(0);
const A_MOMENT: Duration = Duration::from_millis(500);

pub struct Fair;

impl Game for Fair {
    const NAME: &'static str = "fair";
    type Facts = ();
    type Globals = ();
    type Records = ();
    type Argument = ();
    type Event = ();
}

/// What a player can tell a visitor.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Go { visitor: u16, goal: Cell },
    Greet { visitor: u16, other: u16 },
    Rest { visitor: u16 },
}

impl Order {
    pub fn give(self, fair: &mut Simulation<Fair>) -> Result<(), Error> {
        let any_bench = SiteChoice::AnyNear(SiteKind::SEAT, SIDE.into());
        match self {
            Self::Go { visitor, goal } => fair.order(id(visitor), Request::go_to(goal)),
            Self::Greet { visitor, other } => {
                fair.order(id(visitor), Request::talk(id(other), A_MOMENT))
            }
            Self::Rest { visitor } => fair.order(id(visitor), Request::sit(any_bench, A_MOMENT)),
        }
        .map(drop)
    }
}

/// Stalls in rows, with benches and visitors on the lanes between them.
pub fn open() -> Result<Simulation<Fair>, Error> {
    let is_lane = |Cell { x, y }| x % 6 < 3 || y % 4 < 2;
    let ground = Grid::from_fn(SIDE.into(), SIDE.into(), is_lane).expect("the size is in range");
    let mut fair = Simulation::new(rules(), ground, Settings::default())?;
    for place in (0..SIDE).step_by(12) {
        fair.add_site(Site::new(SiteKind::SEAT, Cell::new(place, place)))?;
    }
    let start = |number: u16| Cell::new(number % SIDE, number / SIDE % (SIDE / 4) * 4);
    fair.create_all((0..VISITORS).map(|it| AgentSpec::new(id(it), VISITOR).at(start(it))))?;
    Ok(fair)
}

fn rules() -> Rules<Fair> {
    let stroll = Operator::request(|situation: &Situation<Fair>, _, ()| {
        // Every peer draws the same from this source, in a replayed tick too.
        let (here, mut random) = (situation.me().cell(), situation.random());
        situation.map().random_cell_near(here, 3, &mut || random.bits()).map(Request::go_to)
    });
    let domain = Domain::builder().primitive(Primitive::new("stroll", stroll)).build("stroll");
    Rules::new().kind(VISITOR, "visitor", domain.expect("the domain defines its root"))
}

fn id(visitor: u16) -> Uuid {
    Uuid::from_u128(visitor.into())
}
