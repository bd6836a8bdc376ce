//! Joint actions in one place, from orders.

use std::time::Duration;

use npc_sim::nav::{Cell, Link};
use npc_sim::*;

use crate::clinic::*;

const BED_CELL: Cell = Cell::new(12, 6);

/// Puppet 0 has been ordered to treat puppet 1 on a bed.
fn ward(settings: Settings, ticks: u32) -> (Sim, SiteId, RequestId) {
    let mut sim = puppets(hall(), settings, &[(9, 1), (23, 11), (0, 0)]);
    let bed = sim.add_site(Site::new(BED, BED_CELL)).unwrap();
    let order = sim.order(id(0), treat(1, ticks).claiming(bed)).unwrap();
    (sim, bed, order)
}

#[test]
fn all_meet_at_the_site_begin_together_and_end_together() {
    with_both_bodies(|settings| {
        let (mut sim, bed, order) = ward(settings, 3);
        run(&mut sim, 20);
        assert!(!sim.party(id(1)).unwrap().unwrap().has_begun);
        let events = run_to_start(&mut sim);
        let has_met = |it: &&Event<Call>| matches!(it.kind, EventKind::Met { partner, .. } if partner == id(1));
        assert_eq!(events.iter().find(has_met).map(|it| it.tick), Some(sim.ticks()));

        let [doctor, patient] = [0, 1].map(|it| sim.agent(id(it)).unwrap());
        assert_eq!((patient.cell, distance(cell_of(&sim, 0), BED_CELL)), (Some(BED_CELL), 1));
        assert_eq!([doctor.animation, patient.animation], [Animation::USE, Animation::SIT]);
        assert_eq!([doctor.partner, patient.partner], [Some(id(1)), Some(id(0))]);
        assert_eq!(cell_of(&sim, 0).step(doctor.facing), BED_CELL);
        let party = sim.party(id(0)).unwrap().unwrap();
        assert_eq!((party.request, party.asker, party.has_begun), (order, id(0), true));
        assert_eq!((party.partners, sim.claims_on(bed)), (vec![(PATIENT, id(1))], Ok(1)));

        let events = run(&mut sim, 3);
        let treated = Call::Treated(cell_of(&sim, 0), BED_CELL);
        let stop = Call::Stop(Status::Ended(Outcome::Succeeded));
        assert_eq!(calls(&events), [Call::Tick, Call::Tick, Call::Tick, treated, stop]);
        assert!(events.iter().any(|it| (it.agent, &it.kind) == (id(1), &EventKind::Game(treated))));
        assert_eq!(ends(&events), [(order, Outcome::Succeeded)]);
        assert_eq!([0, 1].map(|it| sim.agent(id(it)).unwrap().need(HEALTH)), [0, 1000]);
        assert_eq!([0, 1].map(|it| actions_of(&sim, it).len()), [0, 0]);
        assert_eq!(sim.claims_on(bed), Ok(0));
    });
}

#[test]
fn whoever_is_called_away_at_any_time_all_end_in_that_tick() {
    type Blow = fn(&mut Sim, Uuid, RequestId);
    let flee: Blow = |sim, who, _| {
        sim.order(who, Request::idle(Duration::MAX).priority(Priority::EMERGENCY)).unwrap();
    };
    let redirect: Blow = |sim, who, _| {
        sim.order_in_sequence(who, Request::idle(Duration::MAX), Turn::First).unwrap();
    };
    let cancel: Blow = |sim, who, order| sim.cancel(who, order).unwrap();
    let remove: Blow = |sim, who, _| sim.remove(who).unwrap();
    let withdraw: Blow = |sim, who, _| sim.withdraw(who).unwrap();
    let [left, gone] = [Failure::PartnerLeft, Failure::PartnerGone].map(failed);
    let cases = [
        (flee, [failed(Failure::Preempted), left]),
        (redirect, [failed(Failure::Preempted), left]),
        (cancel, [Outcome::Cancelled, left]),
        (remove, [failed(Failure::Removed), gone]),
        (withdraw, [failed(Failure::Withdrawn), gone]),
    ];
    with_both_bodies(|settings| {
        for (who, has_begun) in [(0, false), (0, true), (1, false), (1, true)] {
            for (blow, outcomes) in cases {
                let (mut sim, bed, order) = ward(settings, 1);
                _ = if has_begun { run_to_start(&mut sim) } else { run(&mut sim, 9) };
                blow(&mut sim, id(who), order);
                let (events, expected) = (run(&mut sim, 1), outcomes[who as usize]);
                assert_eq!(ends(&events), [(order, expected)], "{who} {has_begun}");
                let stop = has_begun.then_some(Call::Stop(Status::Ended(expected)));
                assert_eq!(calls(&events), Vec::from_iter(stop));
                assert_eq!((actions_of(&sim, 1 - who), sim.claims_on(bed)), (vec![], Ok(0)));
            }
        }
    });
}

#[test]
fn a_party_that_is_parted_stops_and_meets_again() {
    type Parting = fn(&mut Sim, SiteId);
    let partings: [Parting; 3] = [
        |sim, _| sim.teleport(id(0), Cell::new(3, 3)).unwrap(),
        |sim, _| sim.teleport(id(1), Cell::new(3, 3)).unwrap(),
        |sim, bed| sim.move_site(bed, Cell::new(3, 3)).unwrap(),
    ];
    with_both_bodies(|settings| {
        for part in partings {
            let (mut sim, bed, order) = ward(settings, 2);
            run_to_start(&mut sim);
            part(&mut sim, bed);
            assert_eq!(calls(&run(&mut sim, 1)), [Call::Stop(Status::Suspended)]);
            let events = run_to_end(&mut sim, order);
            let (doctor, bed) = (cell_of(&sim, 0), sim.site(bed).unwrap().cell);
            let again = [Call::Start, Call::Tick, Call::Tick, Call::Treated(doctor, bed)];
            assert_eq!((&calls(&events)[..4], distance(doctor, bed)), (&again[..], 1));
        }
    });
}

#[test]
fn three_meet_at_the_end_of_a_corridor_whoever_comes_first() {
    with_both_bodies(|settings| {
        for cells in [[(0, 0), (3, 1), (2, 2)], [(3, 1), (0, 0), (0, 2)], [(6, 1), (8, 1), (7, 1)]]
        {
            let map = grid(&["....#####", ".........", "....#####"]);
            let mut sim = puppets(map, settings, &cells);
            let order = sim.order(id(0), lift(1, 2, 5).at(Cell::new(8, 1))).unwrap();
            run_to_start(&mut sim);
            assert_eq!(cell_of(&sim, 0), Cell::new(8, 1));
            assert!([1, 2].iter().all(|&it| cell_of(&sim, it).x >= 6));
            assert_eq!(outcome(&run(&mut sim, 5), order), Outcome::Succeeded);
        }
    });
}

#[test]
fn with_no_destination_the_partners_come_to_the_one_who_asks() {
    with_both_bodies(|settings| {
        let mut sim = puppets(hall(), settings, &[(5, 5), (20, 5), (5, 11)]);
        let order = sim.order(id(0), lift(1, 2, 1).restoring(HEALTH, 7)).unwrap();
        assert_eq!(outcome(&run_to_end(&mut sim, order), order), Outcome::Succeeded);
        assert_eq!([0, 1, 2].map(|it| distance(cell_of(&sim, it), Cell::new(5, 5))), [0, 1, 1]);
        assert!(sim.agents().all(|agent| agent.need(HEALTH) == 7));
    });
}

#[test]
fn a_partner_who_is_visited_keeps_its_seat_and_its_conversation() {
    with_both_bodies(|settings| {
        let mut sim = puppets(hall(), settings, &[(20, 5), (5, 5), (4, 5)]);
        let seat = sim.add_site(Site::new(SiteKind::SEAT, Cell::new(5, 5))).unwrap();
        sim.order(id(1), Request::sit(seat, Duration::MAX)).unwrap();
        sim.order(id(2), Request::talk(id(1), Duration::MAX)).unwrap();
        let order = sim.order(id(0), treat(1, 5).at(id(1))).unwrap();
        let events = run_to_end(&mut sim, order);
        assert_eq!(ends(&events), [(order, Outcome::Succeeded)]);
        assert_eq!((cell_of(&sim, 1), sim.claims_on(seat)), (Cell::new(5, 5), Ok(1)));
        assert_eq!(sim.counters().preemptions, 0);
    });
}

#[test]
fn a_partner_who_stands_and_talks_is_visited_at_once() {
    let mut sim = puppets(hall(), Settings::default(), &[(4, 5), (5, 5), (9, 5)]);
    sim.order(id(1), Request::talk(id(0), Duration::MAX)).unwrap();
    run(&mut sim, 5);
    let order = sim.order(id(2), treat(1, 1).at(id(1))).unwrap();
    assert_eq!(ends(&run(&mut sim, 60)), [(order, Outcome::Succeeded)]);
}

#[test]
fn a_request_fails_with_the_reason_why_they_cannot_meet() {
    type Obstacle = fn(&mut Sim, SiteId);
    let cases: [(Obstacle, _); 6] = [
        (|sim, _| _ = sim.order(id(1), Request::idle(Duration::MAX)), Failure::Refused),
        (
            |sim, _| sim.set_facts(id(1), Notes { refuses: true, ..Notes::default() }).unwrap(),
            Failure::Refused,
        ),
        (|sim, _| sim.withdraw(id(1)).unwrap(), Failure::PartnerGone),
        (|sim, bed| _ = sim.order(id(2), Request::sit(bed, Duration::MAX)), Failure::Full),
        (|sim, bed| _ = sim.remove_site(bed), Failure::SiteGone),
        (
            |sim, _| (0..12).for_each(|y| _ = sim.set_open(Cell::new(18, y), false)),
            Failure::Unreachable,
        ),
    ];
    for (obstruct, failure) in cases {
        let (mut sim, bed, order) = ward(Settings::default(), 1);
        obstruct(&mut sim, bed);
        assert_eq!(outcome(&run(&mut sim, 5), order), failed(failure));
        assert!(sim.agents().all(|agent| sim.party(agent.id) == Ok(None)));
    }
}

#[test]
fn waiting_for_a_link_for_over_a_minute_is_no_timeout() {
    let mut settings = Settings::default();
    (settings.ticks_per_second, settings.ghosts) = (3, AgentKinds::ALL);
    let mut sim = puppets(grid(&["...#..."]), settings, &[(6, 0), (0, 0), (2, 0)]);
    sim.add_link(Link::ladder(Cell::new(2, 0), Cell::new(4, 0)).capacity(1)).unwrap();
    sim.set_speeds(id(2), 0.01, 0.01).unwrap();
    sim.order(id(2), Request::go_to(Cell::new(5, 0))).unwrap();
    run(&mut sim, 3);
    let order = sim.order(id(0), treat(1, 1)).unwrap();
    assert_eq!(outcome(&run_to_end(&mut sim, order), order), Outcome::Succeeded);
    assert!(sim.time() > Duration::from_secs(60) && actions_of(&sim, 1).is_empty());
}

#[test]
fn of_two_who_ask_for_one_partner_in_one_tick_the_higher_priority_gets_it() {
    let mut sim = puppets(hall(), Settings::default(), &[(0, 0), (5, 5), (9, 9)]);
    let low = sim.order(id(0), treat(1, 1)).unwrap();
    let high = sim.order(id(2), treat(1, 1).priority(Priority::EMERGENCY)).unwrap();
    let events = run_to_end(&mut sim, high);
    assert_eq!(ends(&events), [(low, failed(Failure::Refused)), (high, Outcome::Succeeded)]);
}

#[test]
fn nobody_is_asked_before_the_request_has_its_slots_and_its_site() {
    let mut sim = puppets(hall(), Settings::default(), &[(0, 0), (5, 5), (9, 9), (2, 2)]);
    let bed = sim.add_site(Site::new(BED, Cell::new(2, 2))).unwrap();
    sim.order(id(3), Request::sit(bed, Duration::from_secs(2))).unwrap();
    sim.order(id(0), Request::idle(Duration::from_secs(1))).unwrap();
    let order = sim.order(id(0), lift(1, 2, 1).claiming(bed).patience(Duration::MAX)).unwrap();
    run(&mut sim, 55);
    assert_eq!((sim.queue_length(bed), actions_of(&sim, 1)), (Ok(1), vec![]));
    assert_eq!(outcome(&run_to_end(&mut sim, order), order), Outcome::Succeeded);
}

#[test]
fn a_site_may_move_or_go_while_the_request_waits_for_its_turn() {
    for is_removed in [false, true] {
        let mut sim = puppets(hall(), Settings::default(), &[(0, 0), (5, 5)]);
        let bed = sim.add_site(Site::new(BED, BED_CELL)).unwrap();
        sim.order_in_sequence(id(0), Request::new(Wave(5)), Turn::Append).unwrap();
        let order = sim.order_in_sequence(id(0), treat(1, 1).at(bed), Turn::Append).unwrap();
        run(&mut sim, 2);
        if is_removed { sim.remove_site(bed) } else { sim.move_site(bed, Cell::new(2, 2)) }
            .unwrap();
        let (events, patient) = (run_to_end(&mut sim, order), cell_of(&sim, 1));
        let expected = match is_removed {
            true => (failed(Failure::SiteGone), Cell::new(5, 5)),
            false => (Outcome::Succeeded, Cell::new(2, 2)),
        };
        assert_eq!((outcome(&events, order), patient), expected);
    }
}

#[test]
fn a_leading_partner_queues_with_the_patience_of_the_request() {
    with_both_bodies(|settings| {
        let mut sim = puppets(hall(), settings, &[(0, 0), (5, 5), (2, 2)]);
        let bed = sim.add_site(Site::new(BED, Cell::new(2, 2))).unwrap();
        sim.order(id(2), Request::sit(bed, Duration::from_secs(70))).unwrap();
        let order = sim.order(id(0), treat(1, 1).claiming(bed).patience(Duration::MAX)).unwrap();
        run(&mut sim, 300);
        assert_eq!(sim.audit(Duration::from_secs(5)).stuck, 0);
        assert_eq!(outcome(&run_to_end(&mut sim, order), order), Outcome::Succeeded);
    });
}

#[test]
fn an_order_with_the_wrong_roles_is_refused_and_changes_nothing() {
    let mut sim = puppets(grid(&["...#"]), Settings::default(), &[(0, 0), (1, 0), (2, 0)]);
    let (hash, me) = (sim.state_hash(), id(0));
    let refusals = [
        (
            sim.order(me, Request::new(Treat(1))),
            Error::OpenRole { action: "Treat", role: "patient" },
        ),
        (
            sim.order(me, treat(1, 1).with(HELPER, id(2))),
            Error::UnknownRole { action: "Treat", role: "helper" },
        ),
        (sim.order(me, Request::new(Wave(1)).with(HELPER, id(1))), Error::NotJoint("Wave")),
        (sim.order(me, lift(1, 1, 1)), Error::TwoRoles(id(1))),
        (sim.order(me, treat(0, 1)), Error::OwnTarget(me)),
        (sim.order(me, treat(9, 1)), Error::UnknownAgent(id(9))),
        (sim.order(me, Request::escort(id(1), id(1))), Error::OwnTarget(id(1))),
        (sim.order(me, Request::escort(id(1), Cell::new(3, 0))), Error::Blocked(Cell::new(3, 0))),
    ];
    refusals.into_iter().for_each(|(result, error)| assert_eq!(result, Err(error)));
    assert_eq!(sim.state_hash(), hash);
}

#[test]
fn the_explanation_names_the_party_and_what_it_waits_for() {
    let (mut sim, ..) = ward(Settings::default(), 9);
    run(&mut sim, 70);
    let cast = format!("It is a joint action of {} with {} as `patient`.", id(0), id(1));
    let [doctor, patient] = [0, 1].map(|it| sim.explain(id(it)).unwrap());
    assert!(doctor.contains(&format!("waits for all to meet. {cast}")), "{doctor}");
    assert!(patient.contains(&format!("is on its way. {cast}")), "{patient}");
    run_to_start(&mut sim);
    assert!(sim.explain(id(1)).unwrap().contains(&format!("is under way. {cast}")));
}

#[test]
fn a_party_that_a_slow_walker_keeps_apart_gives_up_after_a_minute() {
    let corridor = grid(&["............", "#####.######"]);
    let mut sim = puppets(corridor, Settings::default(), &[(0, 0), (8, 0), (5, 1)]);
    sim.set_speeds(id(2), 0.01, 0.01).unwrap();
    sim.order(id(2), Request::go_to(Cell::new(5, 0))).unwrap();
    let order = sim.order(id(0), treat(1, 1)).unwrap();
    let events = run_to_end(&mut sim, order);
    assert_eq!(outcome(&events, order), failed(Failure::TimedOut));
    assert!((60..70).contains(&sim.time().as_secs()), "{:?}", sim.time());
    assert_eq!([0, 1].map(|it| actions_of(&sim, it).len()), [0, 0]);
}
