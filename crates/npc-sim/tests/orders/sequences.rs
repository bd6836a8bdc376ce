//! Orders one after another.

use std::time::Duration;

use npc_sim::nav::Cell;
use npc_sim::*;

use crate::clinic::*;

const DONE: Outcome = Outcome::Succeeded;

fn loner() -> Sim {
    puppets(hall(), Settings::default(), &[(0, 0)])
}

fn wave(sim: &mut Sim, ticks: u32, turn: Turn) -> RequestId {
    sim.order_in_sequence(id(0), Request::new(Wave(ticks)), turn).unwrap()
}

fn walk(sim: &mut Sim, x: u16, turn: Turn) -> RequestId {
    sim.order_in_sequence(id(0), Request::go_to(Cell::new(x, 0)), turn).unwrap()
}

fn sequence(sim: &Sim) -> Vec<RequestId> {
    sim.sequence(id(0)).unwrap().map(|order| order.request).collect()
}

#[test]
fn orders_take_turns_whatever_slots_they_need_and_a_failure_stops_nothing() {
    let mut sim = puppets(grid(&["....#."]), Settings::default(), &[(0, 0)]);
    let there = walk(&mut sim, 3, Turn::Append);
    let greeting = wave(&mut sim, 2, Turn::Append);
    let beyond = walk(&mut sim, 5, Turn::Append);
    let back = walk(&mut sim, 0, Turn::Append);
    assert_eq!(sequence(&sim), [there, greeting, beyond, back]);
    assert_eq!(calls(&run_to_end(&mut sim, there)), []);
    assert_eq!(calls(&run(&mut sim, 1)), [Call::Start]);
    let events = run_to_end(&mut sim, back);
    assert_eq!(
        ends(&events),
        [(greeting, DONE), (beyond, failed(Failure::Unreachable)), (back, DONE)]
    );
    assert_eq!((sequence(&sim), cell_of(&sim, 0)), (vec![], Cell::new(0, 0)));
}

#[test]
fn an_order_that_is_put_first_suspends_the_current_one() {
    let mut sim = loner();
    let [long, last] = [3, 1].map(|ticks| wave(&mut sim, ticks, Turn::Append));
    run(&mut sim, 2);
    let [urgent, most_urgent] = [1, 1].map(|ticks| wave(&mut sim, ticks, Turn::First));
    assert_eq!(sequence(&sim), [most_urgent, urgent, long, last]);
    assert_eq!(calls(&run(&mut sim, 1)), [Call::Stop(Status::Suspended), Call::Start]);
    let explanation = sim.explain(id(0)).unwrap();
    assert!(explanation.contains(&format!("Then in its sequence, `Wave` ({long}) resumes.")));
    let events = run_to_end(&mut sim, last);
    assert_eq!(ends(&events), [most_urgent, urgent, long, last].map(|it| (it, DONE)));
    assert_eq!(calls(&events).iter().filter(|&&it| it == Call::Tick).count(), 1 + 1 + 2 + 1);
    assert_eq!(sim.counters().preemptions, 1);
}

#[test]
fn what_is_put_off_gives_up_its_seat_or_fails_if_it_is_not_to_resume() {
    let mut sim = loner();
    let seat = sim.add_site(Site::new(SiteKind::SEAT, Cell::new(1, 0))).unwrap();
    let sit = Request::sit(seat, Duration::MAX).failing_if_preempted();
    sim.order_in_sequence(id(0), Request::sit(seat, Duration::MAX), Turn::Append).unwrap();
    run(&mut sim, 30);
    let errand = walk(&mut sim, 4, Turn::First);
    run_to_end(&mut sim, errand);
    assert_eq!(sim.claims_on(seat), Ok(0));
    run(&mut sim, 60);
    assert_eq!((sim.claims_on(seat), cell_of(&sim, 0)), (Ok(1), Cell::new(1, 0)));

    let once = sim.order_in_sequence(id(0), sit, Turn::Replace).unwrap();
    run(&mut sim, 5);
    let errand = walk(&mut sim, 4, Turn::First);
    assert_eq!(ends(&run(&mut sim, 60)), [(once, failed(Failure::Preempted)), (errand, DONE)]);
}

#[test]
fn replacing_cancels_all_orders_unless_it_is_refused() {
    let mut sim = loner();
    let plain = sim.order(id(0), Request::idle(Duration::MAX)).unwrap();
    let [current, waiting] = [9, 9].map(|ticks| wave(&mut sim, ticks, Turn::Append));
    run(&mut sim, 2);
    let (hash, outside) = (sim.state_hash(), Cell::new(99, 0));
    let refused = sim.order_in_sequence(id(0), Request::go_to(outside), Turn::Replace);
    assert_eq!((refused, sim.state_hash()), (Err(Error::OutsideMap(outside)), hash));

    let [hasty, meant] = [9, 2].map(|x| walk(&mut sim, x, Turn::Replace));
    let events = run(&mut sim, 1);
    assert_eq!(
        [plain, current, waiting, hasty].map(|it| outcome(&events, it)),
        [Outcome::Cancelled; 4]
    );
    assert_eq!(calls(&events), [Call::Stop(Status::Ended(Outcome::Cancelled))]);
    assert_eq!(ends(&run(&mut sim, 30)), [(meant, DONE)]);
}

#[test]
fn a_plain_order_runs_beside_the_sequence_and_yields_to_one_put_first() {
    let mut sim = loner();
    let plain = sim.order(id(0), Request::idle(Duration::from_secs(2))).unwrap();
    let beside = wave(&mut sim, 1, Turn::Append);
    let behind = walk(&mut sim, 1, Turn::Append);
    assert_eq!(ends(&run(&mut sim, 30)), [(beside, DONE)]);
    let before = walk(&mut sim, 2, Turn::First);
    assert_eq!(ends(&run_to_end(&mut sim, behind)), [before, plain, behind].map(|it| (it, DONE)));
}

#[test]
fn any_one_order_can_be_cancelled_and_the_others_go_on() {
    for cancelled in 0..4 {
        let mut sim = loner();
        let mut orders = Vec::from([1, 2, 3, 4].map(|x| walk(&mut sim, x, Turn::Append)));
        run(&mut sim, 2);
        let cancelled = orders.remove(cancelled);
        sim.cancel(id(0), cancelled).unwrap();
        assert_eq!(ends(&run(&mut sim, 1)), [(cancelled, Outcome::Cancelled)]);
        assert_eq!(sim.cancel(id(0), cancelled), Err(Error::UnknownRequest(cancelled)));
        assert_eq!(
            ends(&run(&mut sim, 60)),
            Vec::from_iter(orders.into_iter().map(|it| (it, DONE)))
        );
    }
}

#[test]
fn all_orders_end_in_the_tick_after_their_agent_is_stopped() {
    type Blow = fn(&mut Sim);
    let cases: [(Blow, _); 4] = [
        (|sim| sim.cancel_orders(id(0)).unwrap(), Outcome::Cancelled),
        (|sim| sim.remove(id(0)).unwrap(), failed(Failure::Removed)),
        (|sim| sim.withdraw(id(0)).unwrap(), failed(Failure::Withdrawn)),
        (
            |sim| sim.withdraw(id(0)).and_then(|()| sim.place(id(0), Cell::new(5, 5))).unwrap(),
            failed(Failure::Withdrawn),
        ),
    ];
    for (blow, expected) in cases {
        let mut sim = loner();
        let orders = [7, 8, 9].map(|x| walk(&mut sim, x, Turn::Append));
        run(&mut sim, 3);
        blow(&mut sim);
        let mut sim = Sim::load(rules(), &saved(&sim)[..]).unwrap();
        let events = run(&mut sim, 1);
        assert_eq!(orders.map(|it| outcome(&events, it)), [expected; 3]);
        assert_eq!(run(&mut sim, 5), []);
    }
}

#[test]
fn an_order_whose_site_is_removed_fails_before_its_turn() {
    let mut sim = loner();
    let seat = sim.add_site(Site::new(SiteKind::SEAT, Cell::new(5, 5))).unwrap();
    let first = walk(&mut sim, 2, Turn::Append);
    let sit =
        sim.order_in_sequence(id(0), Request::sit(seat, Duration::MAX), Turn::Append).unwrap();
    let last = walk(&mut sim, 0, Turn::Append);
    sim.remove_site(seat).unwrap();
    assert_eq!(ends(&run(&mut sim, 1)), [(sit, failed(Failure::SiteGone))]);
    assert_eq!(sequence(&sim), [first, last]);
    assert_eq!(ends(&run(&mut sim, 60)), [(first, DONE), (last, DONE)]);
}

#[test]
fn a_task_gets_no_tick_between_two_orders_and_waiting_is_not_being_stuck() {
    let mut sim = puppets(hall(), Settings::default(), &[]);
    let seat = sim.add_site(Site::new(SiteKind::SEAT, Cell::new(0, 0))).unwrap();
    add(&mut sim, 0, SITTER, (0, 0));
    run(&mut sim, 5);
    let orders = [2, 4, 6].map(|x| walk(&mut sim, x, Turn::Append));
    while !ends(&run(&mut sim, 1)).contains(&(orders[2], DONE)) {
        assert_eq!(sim.claims_on(seat), Ok(0));
    }
    assert_eq!(sim.counters().preemptions, 1);

    let mut sim = loner();
    [999, 1].into_iter().for_each(|ticks| _ = wave(&mut sim, ticks, Turn::Append));
    run(&mut sim, 60);
    assert_eq!(sim.audit(Duration::from_secs(1)).stuck, 0);
}

#[test]
fn the_longest_sequence_runs_in_order_with_one_intent_at_a_time() {
    let mut sim = loner();
    let orders = Vec::from_iter((0..MAX_ORDERS).map(|_| walk(&mut sim, 0, Turn::Append)));
    let one_more = sim.order_in_sequence(id(0), Request::new(Wave(1)), Turn::First);
    assert_eq!((one_more, actions_of(&sim, 0).len()), (Err(Error::TooManyOrders(id(0))), 1));
    assert!(sim.explain(id(0)).unwrap().contains("Further orders in its sequence: 4063."));
    (0..MAX_ORDERS).for_each(|_| sim.tick());
    let ended = ends(&sim.drain_events().collect());
    assert!(ended.into_iter().eq(orders.into_iter().map(|it| (it, DONE))));
}
