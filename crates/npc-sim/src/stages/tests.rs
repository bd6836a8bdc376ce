//! The pipeline as a whole, seen through the requests and outcomes that callers cannot reach.

use std::collections::HashSet;

use throng::EventCursor;
use throng::prelude::*;
use throng_nav::{Cell, Grid, NavMap, NoPath};

use super::behaviour::NeedsPlan;
use super::intent::{GoTo, Intent, IntentStatus, Priority};
use super::outcome::{Failure, Outcome};
use super::request::{Action, Request, RequestId};
use super::walking::Position;
use crate::agent::AgentId;
use crate::{Counters, Simulation, Wander, town_map};

/// Agents in a corridor, which make no plans and so do only what a test asks for.
struct Corridor {
    world: World,
    schedule: Schedule,
    agents: Vec<Entity>,
    outcomes: EventCursor<Outcome>,
}

const WALL: u16 = 40;

impl Corridor {
    fn with_agents_at(columns: &[u16]) -> Self {
        let map = NavMap::new(Grid::from_fn(50, 1, |cell| cell.x != WALL).unwrap());
        let settings = Wander { agents: columns.len() as u32, seed: 1, radius: 5 };
        let mut world = settings.build_world(map).unwrap();
        let agents: Vec<_> = world.query::<Entity>().iter().collect();
        for (&agent, &x) in agents.iter().zip(columns) {
            world.get_mut::<Position>(agent).unwrap().0 = Cell::new(x, 0);
            world.set_enabled::<NeedsPlan>(agent, false).unwrap();
        }
        Self { outcomes: world.event_cursor(), world, schedule: super::schedule(), agents }
    }

    fn send(&mut self, agent: u32, serial: u32, x: u16) -> RequestId {
        let id = RequestId { agent: AgentId(agent), serial };
        let action = Action::GoTo(GoTo { goal: Cell::new(x, 0) });
        let request = Request { id, priority: Priority::ROUTINE, action };
        self.world.outbox().send_to(self.agents[agent as usize], request);
        id
    }

    fn run(&mut self, ticks: u32) -> Vec<(RequestId, Result<(), Failure>)> {
        for _ in 0..ticks {
            assert_eq!(self.schedule.tick(&mut self.world).commands.skipped(), []);
        }
        self.outcomes.reader(&self.world).read().map(|it| (it.request, it.result)).collect()
    }

    fn columns(&self) -> Vec<u16> {
        self.agents.iter().map(|&it| self.world.get::<Position>(it).unwrap().0.x).collect()
    }

    fn statuses(&self) -> Vec<IntentStatus> {
        self.world.query::<&Intent>().iter().map(|intent| intent.status).collect()
    }
}

#[test]
fn an_intent_is_pending_then_active_then_gone() {
    let mut corridor = Corridor::with_agents_at(&[0]);
    let walk = corridor.send(0, 1, 3);
    assert_eq!((corridor.run(1), corridor.statuses()), (vec![], vec![IntentStatus::Pending]));
    assert_eq!((corridor.run(29), corridor.statuses()), (vec![], vec![IntentStatus::Active]));
    assert_eq!((corridor.run(1), corridor.statuses()), (vec![(walk, Ok(()))], vec![]));
}

#[test]
fn busy_legs_refuse_another_walk_and_keep_the_first() {
    let mut corridor = Corridor::with_agents_at(&[10]);
    let (first, rival) = (corridor.send(0, 1, 13), corridor.send(0, 2, 0));
    assert_eq!(corridor.run(15), [(rival, Err(Failure::SlotBusy))]);
    let late = corridor.send(0, 3, 0);
    assert_eq!(corridor.run(30), [(late, Err(Failure::SlotBusy)), (first, Ok(()))]);
    assert_eq!((corridor.columns(), corridor.statuses()), (vec![13], vec![]));
}

#[test]
fn a_walk_with_no_steps_gets_its_outcome_at_once_and_frees_the_legs() {
    let mut corridor = Corridor::with_agents_at(&[5]);
    let no_path = |reason| Err(Failure::NoPath(reason));
    let cases = [(WALL, no_path(NoPath::Blocked)), (45, no_path(NoPath::Unreachable)), (5, Ok(()))];
    for (serial, (goal, result)) in (1..).zip(cases) {
        let request = corridor.send(0, serial, goal);
        assert_eq!(corridor.run(2), [(request, result)]);
    }
    let walk = corridor.send(0, 4, 6);
    assert_eq!((corridor.run(11), corridor.columns()), (vec![(walk, Ok(()))], vec![6]));
}

#[test]
fn agents_that_start_and_finish_in_different_orders_keep_their_own_positions() {
    let mut corridor = Corridor::with_agents_at(&[0, 20, 30]);
    let short = corridor.send(2, 1, 32);
    corridor.run(1);
    let long = corridor.send(1, 1, 14);
    corridor.run(1);
    let shortest = corridor.send(0, 1, 1);
    assert_eq!(corridor.run(20), [(shortest, Ok(())), (short, Ok(()))]);
    assert_eq!(corridor.columns(), [1, 18, 32]);

    // This intent reuses the entity index and the row of a finished one.
    let second = corridor.send(2, 2, 31);
    assert_eq!(corridor.run(50), [(second, Ok(())), (long, Ok(()))]);
    assert_eq!(corridor.columns(), [1, 14, 31]);
}

#[test]
fn a_task_ignores_the_outcome_of_another_request() {
    let mut corridor = Corridor::with_agents_at(&[20]);
    corridor.world.set_enabled::<NeedsPlan>(corridor.agents[0], true).unwrap();
    corridor.run(3);
    let rival = corridor.send(0, 99, 0);
    assert_eq!(corridor.run(4), [(rival, Err(Failure::SlotBusy))]);
    assert_eq!(corridor.world.resource::<Counters>().plans, 1);
}

#[test]
fn a_task_whose_request_is_refused_plans_again() {
    let mut corridor = Corridor::with_agents_at(&[20]);
    corridor.send(0, 99, 0);
    corridor.run(2);
    corridor.world.set_enabled::<NeedsPlan>(corridor.agents[0], true).unwrap();
    let refused = RequestId { agent: AgentId(0), serial: 1 };
    assert_eq!(corridor.run(2), [(refused, Err(Failure::SlotBusy))]);
    assert_eq!(corridor.world.resource::<Counters>().plans, 2);
}

#[test]
fn every_request_gets_exactly_one_outcome() {
    let mut world = Wander { agents: 600, seed: 3, radius: 3 }.build_world(town_map()).unwrap();
    let (mut requests, mut outcomes) =
        (world.event_cursor::<Request>(), world.event_cursor::<Outcome>());
    let mut schedule = super::schedule();
    let (mut sent, mut open) = (HashSet::new(), HashSet::new());
    for _ in 0..200 {
        assert_eq!(schedule.tick(&mut world).commands.skipped(), []);
        for outcome in outcomes.reader(&world).read() {
            assert!(open.remove(&outcome.request), "{outcome:?} answers no open request");
        }
        for request in requests.reader(&world).read() {
            assert!(sent.insert(request.id) && open.insert(request.id), "{request:?} reuses an id");
        }
        let intents: HashSet<_> = world.query::<&Intent>().iter().map(|it| it.request).collect();
        assert_eq!(intents, open, "the open requests are not those of the intents");
    }
    let counters = world.resource::<Counters>();
    assert!(sent.len() > 3000);
    assert_eq!(
        (counters.requests, counters.outcomes),
        (sent.len() as u64, sent.len() as u64 - 600)
    );
}

#[test]
fn every_request_gets_exactly_one_outcome_while_orders_overrule_them() {
    let map = NavMap::new(Grid::from_fn(6, 6, |_| true).unwrap());
    let mut simulation =
        Simulation::wander(map, Wander { agents: 300, seed: 3, radius: 2 }).unwrap();
    let mut requests = simulation.world.event_cursor::<Request>();
    let mut outcomes = simulation.world.event_cursor::<Outcome>();
    let (mut sent, mut open, mut results) = (HashSet::new(), HashSet::new(), HashSet::new());
    for tick in 0..200_u16 {
        for order in 0..20 {
            let agent = (u32::from(tick / 2) * 13 + u32::from(order / 2) * 29) % 300;
            simulation.order(agent, Cell::new((tick + order) % 6, order % 5)).unwrap();
        }
        assert_eq!(simulation.tick().commands.skipped(), []);
        let world = &simulation.world;
        for request in requests.reader(world).read() {
            assert!(sent.insert(request.id) && open.insert(request.id), "{request:?} reuses an id");
        }
        for outcome in outcomes.reader(world).read() {
            assert!(open.remove(&outcome.request), "{outcome:?} answers no open request");
            results.insert(outcome.result);
        }
        let intents: HashSet<_> = world.query::<&Intent>().iter().map(|it| it.request).collect();
        assert_eq!(intents, open, "the open requests are not those of the intents");
    }
    assert_eq!(results, [Ok(()), Err(Failure::Overruled), Err(Failure::SlotBusy)].into());
    let counters = simulation.counters();
    assert_eq!((counters.orders, counters.requests), (4000, sent.len() as u64));
    assert_eq!(counters.requests - counters.outcomes, open.len() as u64);
}

#[test]
fn the_later_order_wins_even_if_it_bids_first() {
    let mut corridor = Corridor::with_agents_at(&[10]);
    let [earlier, later] = [u32::MAX, 0].map(RequestId::of_order);
    for (id, x) in [(later, 11), (earlier, 9)] {
        let action = Action::GoTo(GoTo { goal: Cell::new(x, 0) });
        let request = Request { id, priority: Priority::ORDER, action };
        corridor.world.outbox().send_to(corridor.agents[0], request);
    }
    assert_eq!(corridor.run(11), [(earlier, Err(Failure::SlotBusy)), (later, Ok(()))]);
    assert_eq!(corridor.columns(), [11]);
}
