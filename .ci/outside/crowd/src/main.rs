//! A crowd from `npc-sim`, whose world is read through the same `throng`.

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid};
use npc_sim::*;

struct Walk;

impl Game for Walk {
    const NAME: &'static str = "walk";
    type Facts = ();
    type Globals = ();
    type Records = ();
    type Argument = ();
    type Event = ();
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (kind, walker, goal) = (AgentKind::custom(0), Uuid::from_u128(1), Cell::new(3, 2));
    let stand = Domain::<Walk>::builder().primitive(Primitive::new("stand", Operator::wait()));
    let rules = Rules::new().kind(kind, "walker", stand.build("stand")?);
    let mut walk = Simulation::new(rules, Grid::from_fn(4, 4, |_| true)?, Settings::default())?;
    walk.create(AgentSpec::new(walker, kind).at(Cell::new(0, 0)))?;
    walk.order(walker, Request::go_to(goal))?;
    (0..150).for_each(|_| walk.tick());

    assert_eq!(walk.agent(walker)?.cell, Some(goal));
    let world: &throng::World = walk.world();
    assert_eq!(world.query::<&embed::AgentId>().count(), 1);
    Ok(())
}
