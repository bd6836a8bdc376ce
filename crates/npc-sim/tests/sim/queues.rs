//! A site serves those who wait for it by priority, and then in the order of their coming.

use std::time::Duration;

use npc_sim::htn::Primitive;
use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

const FULL: Outcome = Outcome::Failed(Failure::Full);

/// Waits for a seat for ever, and then starts the probe with its own number.
fn join(sim: &mut Sim, number: u32, choice: impl Into<SiteChoice>, priority: u8) -> RequestId {
    let request = probe(number, 2, Slots::NONE).claiming(choice).patience(Duration::MAX);
    sim.order(id(number), request.priority(Priority(priority))).unwrap()
}

/// The agents that started a probe with this label, in order.
fn users(events: &[Event<Call>], label: u32) -> Vec<u32> {
    let starts = events.iter().filter(|it| it.kind == EventKind::Game(Call::Start(label)));
    starts.map(|event| event.agent.as_u128() as u32).collect()
}

#[test]
fn a_queue_goes_by_priority_and_then_by_arrival_however_each_names_the_site() {
    let mut sim = ghosts(open_ground(8, 8), &[(0, 0); 7]);
    let room = sim.add_site(Site::new(SiteKind::PLACE, cell(0, 0))).unwrap();
    let chair = sim.add_site(Site::new(SiteKind::SEAT, cell(1, 0)).within(room)).unwrap();
    sim.order(id(0), Request::sit(chair, Duration::MAX)).unwrap();
    let [in_room, close] =
        [SiteChoice::AnyIn(SiteKind::SEAT, room), SiteChoice::AnyNear(SiteKind::SEAT, 1)];
    let arrivals = [
        (5, ANY_SEAT, 9),
        (2, chair.into(), 9),
        (6, in_room, 9),
        (4, close, 10),
        (1, close, 9),
        (3, in_room, 10),
    ];
    for (number, choice, priority) in arrivals {
        join(&mut sim, number, choice, priority);
        run(&mut sim, 1);
    }
    assert_eq!([chair, room].map(|site| sim.queue_length(site)), [Ok(6), Ok(2)]);

    sim.cancel_orders(id(0)).unwrap();
    assert_eq!(starts(&run(&mut sim, 120)), [4, 3, 5, 2, 6, 1]);
    assert_eq!((sim.queue_length(chair), sim.claims_on(chair)), (Ok(0), Ok(0)));
}

#[test]
fn one_who_asks_as_a_site_is_freed_goes_first_only_with_a_higher_priority() {
    for (priority, expected) in [(9, [1, 2]), (10, [2, 1])] {
        let mut sim = ghosts(open_ground(4, 4), &[(0, 0); 3]);
        let chair = taken_seat(&mut sim, 9, (0, 0));
        join(&mut sim, 1, chair, 9);
        run(&mut sim, 3);
        sim.cancel_orders(id(9)).unwrap();
        join(&mut sim, 2, chair, priority);
        assert_eq!(starts(&run(&mut sim, 20)), expected);
    }
}

#[test]
fn a_request_fails_as_full_when_its_patience_ends() {
    let mut sim = puppets(open_ground(4, 4), &[(0, 0); 2]);
    let chair = taken_seat(&mut sim, 9, (1, 1));
    let sit = Request::sit(chair, seconds(1));
    let hasty = sim.order(id(0), sit.clone()).unwrap();
    let patient = sim.order(id(1), sit.patience(seconds(2))).unwrap();
    let events = run(&mut sim, 70);
    assert_eq!([hasty, patient].map(|it| ends(&events, it)), [[(2, FULL)], [(62, FULL)]]);
    assert_eq!(sim.queue_length(chair), Ok(0));
}

#[test]
fn a_waiter_that_goes_away_leaves_the_queue_and_one_that_is_suspended_keeps_its_place() {
    let mut sim = puppets(open_ground(4, 4), &[(0, 0); 7]);
    let chair = taken_seat(&mut sim, 9, (0, 0));
    (0..7).for_each(|number| _ = join(&mut sim, number, chair, 9));
    run(&mut sim, 2);
    sim.remove(id(0)).unwrap();
    sim.withdraw(id(1)).unwrap();
    sim.cancel_orders(id(2)).unwrap();
    sim.teleport(id(4), cell(1, 0)).unwrap();
    sim.order(id(3), Request::idle(seconds(1))).unwrap();
    sim.order(id(5), Request::idle(seconds(9))).unwrap();
    run(&mut sim, 2);
    assert_eq!(sim.queue_length(chair), Ok(2));

    run(&mut sim, 40);
    sim.cancel_orders(id(9)).unwrap();
    assert_eq!(starts(&run(&mut sim, 300)), [3, 4, 6, 5]);
}

#[test]
fn a_waiter_gets_a_site_that_is_added_moved_or_opened_up_for_it() {
    let openings: [fn(&mut Sim, [SiteId; 2]); 4] = [
        |sim, _| _ = seat(sim, 2, 0),
        |sim, [_, far]| sim.move_site(far, cell(2, 0)).unwrap(),
        |sim, _| sim.set_open(cell(4, 0), true).unwrap(),
        |sim, _| sim.set_open(cell(3, 0), true).unwrap(),
    ];
    for (index, open) in openings.into_iter().enumerate() {
        let mut sim = ghosts(open_ground(20, 1), &[(0, 0)]);
        taken_seat(&mut sim, 9, (1, 0));
        let sites = [seat(&mut sim, if index == 3 { 3 } else { 5 }, 0), seat(&mut sim, 19, 0)];
        [4, 3]
            .into_iter()
            .take(1 + index / 3)
            .for_each(|x| sim.set_open(cell(x, 0), false).unwrap());
        join(&mut sim, 0, SiteChoice::AnyNear(SiteKind::SEAT, 6), 9);
        assert_eq!(starts(&run(&mut sim, 5)), [0_u32; 0]);
        open(&mut sim, sites);
        assert_eq!(starts(&run(&mut sim, 60)), [0], "opening {index}");
    }
}

#[test]
fn a_waiter_fails_only_when_the_last_site_that_it_could_use_is_lost() {
    let mut sim = puppets(open_ground(9, 1), &[(0, 0); 2]);
    let [near, _] = [taken_seat(&mut sim, 8, (2, 0)), taken_seat(&mut sim, 9, (6, 0))];
    let [for_one, for_any] = [join(&mut sim, 0, near, 9), join(&mut sim, 1, ANY_SEAT, 9)];
    run(&mut sim, 3);
    sim.remove_site(near).unwrap();
    let events = run(&mut sim, 5);
    assert_eq!(outcome(&events, for_one), Outcome::Failed(Failure::SiteGone));
    assert_eq!(ends(&events, for_any), []);

    sim.set_open(cell(4, 0), false).unwrap();
    assert_eq!(outcome(&run(&mut sim, 3), for_any), Outcome::Failed(Failure::Unreachable));
}

#[test]
fn a_sensor_reads_the_length_of_a_queue() {
    let rules = rules().sensor(|situation, facts| {
        let own = situation.free_site(SiteChoice::AnyNear(SiteKind::PLACE, 0));
        facts[0] = own.map_or(-1, |place| situation.queue_length(place) as i32);
    });
    let mut sim = Sim::new(rules, open_ground(4, 4), Settings::default()).unwrap();
    let room = sim.add_site(Site::new(SiteKind::PLACE, cell(0, 0))).unwrap();
    sim.add_site(Site::new(SiteKind::SEAT, cell(1, 0)).within(room).with_capacity(0)).unwrap();
    for number in 0..3 {
        create(&mut sim, number, PUPPET, (0, 0));
        join(&mut sim, number, SiteChoice::AnyIn(SiteKind::SEAT, room), 9);
    }
    run(&mut sim, 20);
    assert_eq!(agent(&sim, 0).facts[0], 3);
}

/// Six ghostly thinkers on one seat's cell, which come one after the other. Returns who used it, in order.
fn turns(rules: Rules<Lab>, ticks: u32) -> Vec<u32> {
    let mut sim = Sim::new(rules, open_ground(4, 4), with_ghosts(AgentKinds::ALL)).unwrap();
    seat(&mut sim, 0, 0);
    let mut events = Vec::new();
    for number in 0..6 {
        create(&mut sim, number, THINKER, (0, 0));
        events.extend(run(&mut sim, 2));
    }
    events.extend(run(&mut sim, ticks));
    users(&events, 1)
}

#[test]
fn tasks_that_try_again_take_strict_turns() {
    let drink = || probe(1, 20, Slots::NONE);
    let if_free =
        Operator::request(move |it, _, _| Some(drink().claiming(it.free_site(ANY_SEAT)?)));
    let [asking, looking] =
        [task("drink", drink().claiming(ANY_SEAT)), Primitive::new("drink", if_free)];
    let after_a_detour = [task("drink", drink().claiming(ANY_SEAT)), step("dawdle", 2, 7)];
    let games = [
        routine([asking], ["drink"]),
        routine([looking], ["drink"]),
        routine(after_a_detour, ["dawdle", "drink"]),
    ];
    for (index, rules) in games.into_iter().enumerate() {
        let turns = turns(rules, 700);
        let expected: Vec<_> = (0..6).cycle().take(18).collect();
        assert!(turns.starts_with(&expected), "game {index}: {turns:?}");
    }
}

#[test]
fn a_plan_that_loops_does_not_pass_its_claim_on_for_ever() {
    let drink = task("drink", probe(1, 20, Slots::NONE).claiming(ANY_SEAT));
    let for_ever = always("again").subtasks(["drink"]).pause().subtasks(["live"]);
    let turns = turns(rules_of(domain().primitive(drink), [for_ever]), 340);
    assert!(turns.starts_with(&[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0]), "{turns:?}");
}

#[test]
fn a_task_that_loses_its_site_on_the_way_there_has_its_place_back() {
    let drink = task("drink", probe(1, 20, Slots::NONE).claiming(ANY_SEAT));
    let mut sim = thinker(routine([drink], ["drink", "wait"]));
    let [first, _] = [taken_seat(&mut sim, 8, (7, 0)), taken_seat(&mut sim, 9, (7, 7))];
    create(&mut sim, 1, THINKER, (0, 0));
    run(&mut sim, 5);
    sim.cancel_orders(id(8)).unwrap();
    run(&mut sim, 9);
    assert_eq!(agent(&sim, 0).site, Some(first));
    sim.remove_site(first).unwrap();
    run(&mut sim, 9);
    sim.cancel_orders(id(9)).unwrap();
    assert_eq!(users(&run(&mut sim, 300), 1), [0, 1]);
}

#[test]
fn a_task_with_a_fallback_between_its_tries_is_not_starved_by_eager_rivals() {
    let drink = probe(1, 20, Slots::NONE).claiming(ANY_SEAT);
    let learns = Operator::request(move |_, _, _| Some(drink.clone()))
        .on_failure(|facts, _| facts[0] = facts[1]);
    let sulk = step("sulk", 2, 90).effect(|facts| facts[0] = 0);
    let tasks = domain().primitive(Primitive::new("drink", learns)).primitive(sulk);
    let rules = rules_of(
        tasks,
        [when("put off", 0).subtasks(["sulk"]), always("thirsty").subtasks(["drink"])],
    );
    let turns = turns(rules.sensor(|it, facts| facts[1] = (it.me().id() == id(5)).into()), 1200);
    assert!(turns.iter().filter(|&&user| user == 5).count() >= 3, "{turns:?}");
}

#[test]
fn a_task_that_has_been_given_up_keeps_no_site_from_others() {
    let tasks = domain().primitive(task("sit", Request::sit(ANY_SEAT, Duration::MAX)));
    let rules =
        rules_of(tasks, [when("bell", 0).subtasks(["wait"]), always("rest").subtasks(["sit"])]);
    let mut sim = thinker(informed(rules));
    let chair = taken_seat(&mut sim, 9, (1, 1));
    run(&mut sim, 100);
    assert_eq!(sim.queue_length(chair), Ok(1));

    sim.globals_mut()[0] = 1;
    run(&mut sim, 2);
    sim.cancel_orders(id(9)).unwrap();
    run(&mut sim, 1);
    assert_eq!((sim.queue_length(chair), sim.claims_on(chair)), (Ok(0), Ok(0)));
}
