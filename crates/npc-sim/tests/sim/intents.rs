//! Requests compete for the body, and each ends exactly once.

use std::time::Duration;

use npc_sim::Status::{Active, Pending, Suspended};
use npc_sim::*;

use crate::harness::*;

const TAIL: Slots = Slots::custom(0);

fn alone() -> Sim {
    puppets(open_ground(8, 8), &[(0, 0)])
}

fn give<A: Action<Lab>>(sim: &mut Sim, request: Request<A>) -> RequestId {
    sim.order(id(0), request).unwrap()
}

fn status(sim: &Sim, request: RequestId) -> Status {
    sim.intents(id(0)).unwrap().find(|intent| intent.request == request).unwrap().status
}

#[test]
fn an_intent_shows_its_kind_request_priority_slots_and_status() {
    let mut sim = alone();
    let order = give(&mut sim, Request::go_to(cell(5, 5)).taking(TAIL));
    let intent = sim.intents(id(0)).unwrap().next().unwrap();
    assert_eq!((intent.request, intent.action, intent.is_order), (order, ActionKind::GO_TO, true));
    assert_eq!((intent.priority, intent.slots), (Priority::ORDER, Slots::LEGS | TAIL));
    assert_eq!(intent.status, Pending);
    run(&mut sim, 1);
    assert_eq!(status(&sim, order), Active);
}

#[test]
fn an_intent_takes_all_of_its_slots_or_none() {
    let mut sim = alone();
    let low = give(&mut sim, probe(0, 99, Slots::HANDS).priority(Priority(1)));
    let high = give(&mut sim, probe(1, 3, TAIL).priority(Priority(3)));
    run(&mut sim, 1);
    let both = give(&mut sim, probe(2, 99, Slots::HANDS | TAIL).priority(Priority(2)));
    run(&mut sim, 1);
    assert_eq!([low, high, both].map(|it| status(&sim, it)), [Active, Active, Pending]);
    run(&mut sim, 3);
    assert_eq!([low, both].map(|it| status(&sim, it)), [Suspended, Active]);
}

#[test]
fn equals_take_turns_and_a_later_one_cannot_starve_one_that_waits() {
    let mut sim = alone();
    let slots = [Slots::HANDS, Slots::HANDS | TAIL, TAIL];
    let orders = slots.map(|slots| give(&mut sim, probe(0, 2, slots)));
    let events = run(&mut sim, 10);
    assert_eq!(orders.map(|it| ends(&events, it)), [3, 6, 9].map(|it| [(it, Outcome::Succeeded)]));
    assert_eq!(sim.counters().preemptions, 0);
}

#[test]
fn the_loser_of_a_preemption_resumes_with_its_payload() {
    let mut sim = alone();
    give(&mut sim, probe(7, 2, Slots::LEGS));
    let mut events = run(&mut sim, 2);
    give(&mut sim, Request::idle(Duration::from_millis(100)).priority(Priority::EMERGENCY));
    events.extend(run(&mut sim, 10));
    let expected = [
        (1, Call::Start(7)),
        (2, Call::Tick(7)),
        (3, Call::Stop(7, Suspended)),
        (7, Call::Start(7)),
        (8, Call::Tick(7)),
        (8, Call::Stop(7, Status::Ended(Outcome::Succeeded))),
    ];
    assert_eq!(calls(&events), expected);
    assert_eq!(sim.counters().preemptions, 1);
}

#[test]
fn the_loser_of_a_preemption_fails_if_it_declared_so_even_in_the_tick_of_a_teleport() {
    for teleports in [false, true] {
        let mut sim = alone();
        let walk = give(&mut sim, Request::go_to(cell(7, 7)).failing_if_preempted());
        run(&mut sim, 5);
        if teleports {
            sim.teleport(id(0), cell(0, 5)).unwrap();
        }
        give(&mut sim, Request::idle(seconds(1)).priority(Priority::EMERGENCY));
        assert_eq!(outcome(&run(&mut sim, 1), walk), Outcome::Failed(Failure::Preempted));
    }
}

#[test]
fn a_preempted_walk_goes_on_from_where_the_agent_is() {
    let mut sim = alone();
    let walk = give(&mut sim, Request::go_to(cell(7, 0)));
    run(&mut sim, 25);
    give(&mut sim, Request::go_to(cell(0, 7)).running().priority(Priority::EMERGENCY));
    let events = run(&mut sim, 200);
    let arrivals = events.iter().filter_map(|event| match event.kind {
        EventKind::Arrived { cell, .. } => Some(cell),
        _ => None,
    });
    assert_eq!(arrivals.collect::<Vec<_>>(), [cell(0, 7), cell(7, 0)]);
    assert_eq!(outcome(&events, walk), Outcome::Succeeded);
}

#[test]
fn walking_and_sitting_do_not_overlap() {
    let mut sim = alone();
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell(0, 0))).unwrap();
    let sit = give(&mut sim, Request::sit(seat, seconds(1)));
    let walk = give(&mut sim, Request::go_to(cell(2, 0)));
    run(&mut sim, 30);
    assert_eq!([sit, walk].map(|it| status(&sim, it)), [Active, Pending]);
    assert_eq!((cell_of(&sim, 0), agent(&sim, 0).animation), (cell(0, 0), Animation::SIT));
    run(&mut sim, 30);
    assert_eq!((cell_of(&sim, 0), agent(&sim, 0).animation), (cell(2, 0), Animation::IDLE));
}

#[test]
fn requests_in_every_status_end_once_and_are_despawned_when_the_agent_goes() {
    type Ending = fn(&mut Sim, Uuid) -> Result<(), Error>;
    let cases: [(Ending, Outcome); 3] = [
        (Sim::remove, Outcome::Failed(Failure::Removed)),
        (Sim::withdraw, Outcome::Failed(Failure::Withdrawn)),
        (Sim::cancel_orders, Outcome::Cancelled),
    ];
    for (call, expected) in cases {
        let mut sim = alone();
        let orders = [1, 2, 3].map(|priority| {
            run(&mut sim, 1);
            give(&mut sim, probe(priority.into(), 99, TAIL).priority(Priority(priority)))
        });
        assert_eq!(orders.map(|it| status(&sim, it)), [Suspended, Active, Pending]);
        call(&mut sim, id(0)).unwrap();
        let events = run(&mut sim, 3);
        assert_eq!(orders.map(|it| ends(&events, it)), [[(4, expected)]; 3]);
        assert!(events.iter().all(|event| event.agent == id(0)));
        assert_eq!(calls(&events), [(4, Call::Stop(2, Status::Ended(expected)))]);
        assert_eq!(sim.world().len(), sim.agent_count());
    }
}

#[test]
fn a_cancellation_spares_other_and_later_orders() {
    let mut sim = alone();
    let earlier = give(&mut sim, probe(0, 1, TAIL));
    sim.cancel_orders(id(0)).unwrap();
    let [chosen, spared] = [1, 2].map(|label| give(&mut sim, probe(label, 1, TAIL)));
    sim.cancel(id(0), chosen).unwrap();
    let events = run(&mut sim, 2);
    let outcomes = [earlier, chosen, spared].map(|it| outcome(&events, it));
    assert_eq!(outcomes, [Outcome::Cancelled, Outcome::Cancelled, Outcome::Succeeded]);
    assert_eq!(sim.cancel(id(0), spared), Err(Error::UnknownRequest(spared)));
}

#[test]
fn going_to_an_agent_that_vanishes_fails_even_if_its_id_is_used_again() {
    let mut sim = puppets(open_ground(8, 8), &[(0, 0), (7, 7)]);
    let chase = give(&mut sim, Request::go_to(id(1)));
    run(&mut sim, 5);
    sim.remove(id(1)).unwrap();
    sim.create(AgentSpec::new(id(1), PUPPET).at(cell(7, 7))).unwrap();
    assert_eq!(outcome(&run(&mut sim, 1), chase), Outcome::Failed(Failure::PartnerGone));
    assert_eq!(cell_of(&sim, 1), cell(7, 7));
}

#[test]
fn the_audit_counts_a_request_that_waits_too_long() {
    let mut sim = alone();
    give(&mut sim, Request::idle(Duration::MAX));
    give(&mut sim, Request::idle(seconds(1)));
    run(&mut sim, 59);
    assert_eq!(sim.audit(seconds(2)).stuck, 0);
    run(&mut sim, 1);
    assert_eq!(sim.audit(seconds(2)).stuck, 1);
}
