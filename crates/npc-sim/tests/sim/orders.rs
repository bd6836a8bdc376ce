//! Many orders: none goes unanswered, and an agent takes only so many.

use std::time::Duration;

use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

fn with_capacity(capacity: u32, agents: usize) -> Sim {
    let mut sim = ghosts(open_ground(1, 1), &vec![(0, 0); agents]);
    let mut settings = sim.settings();
    settings.event_capacity = capacity;
    sim.set_settings(settings).unwrap();
    sim
}

#[test]
fn a_game_that_drains_in_every_tick_loses_no_event() {
    let mut sim = with_capacity(4, 50);
    (0..50).for_each(|number| _ = sim.order(id(number), probe(number, 2, Slots::NONE)));
    assert_eq!((run(&mut sim, 4).len(), sim.dropped_events()), (50 * 5, 0));
}

#[test]
fn the_end_of_an_order_outlasts_other_events_but_not_for_ever() {
    for (ticks, is_kept) in [(20, true), (1100, false)] {
        let mut sim = with_capacity(4, 50);
        sim.order(id(0), probe(0, 9999, Slots::NONE)).unwrap();
        let order = |number| sim.order(id(number), probe(1, 1 + number % 5, Slots::NONE)).unwrap();
        let orders: Vec<_> = (0..50).map(order).collect();
        (0..ticks).for_each(|_| sim.tick());
        let seen: Vec<_> = sim.events().cloned().collect();
        assert!(sim.drain_events().eq(seen.clone()) && seen.is_sorted_by_key(|event| event.tick));
        assert!(orders.iter().all(|&order| ends(&seen, order).len() == usize::from(is_kept)));
    }
}

#[test]
fn an_agent_takes_orders_up_to_the_cap_and_cancelled_ones_make_room() {
    let mut sim = puppets(open_ground(1, 1), &[(0, 0)]);
    let order = |sim: &mut Sim| sim.order(id(0), Request::idle(Duration::MAX));
    let orders: Vec<_> = (0..MAX_ORDERS).map(|_| order(&mut sim).unwrap()).collect();
    assert_eq!(order(&mut sim), Err(Error::TooManyOrders(id(0))));
    sim.cancel(id(0), orders[7]).unwrap();
    assert!(order(&mut sim).is_ok() && order(&mut sim).is_err());
}

#[test]
fn each_of_many_orders_can_be_cancelled_among_tasks_and_other_priorities() {
    let mut sim = thinker(routine([step("work", 1, 999)], ["work"]));
    let mut orders = Vec::new();
    for number in 0..60 {
        let request = Request::idle(Duration::MAX).priority(Priority(63 + number % 3));
        orders.push(sim.order(id(0), request).unwrap());
        run(&mut sim, u32::from(number > 20));
    }
    for order in (0..60).map(|number| orders[number * 7 % 60]) {
        sim.cancel(id(0), order).unwrap();
        assert_eq!(outcome(&run(&mut sim, 1), order), Outcome::Cancelled);
        assert_eq!(sim.cancel(id(0), order), Err(Error::UnknownRequest(order)));
    }
}
