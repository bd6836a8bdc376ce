//! Seats and objects have a capacity, and a claim lasts as long as its use.

use std::time::Duration;

use npc_sim::nav::{Level, Marker, MarkerClass};
use npc_sim::*;

use crate::harness::*;
use crate::thinkers::seat;

const STOVE: SiteKind = SiteKind::custom(0);
const FULL: Outcome = Outcome::Failed(Failure::Full);

fn sit(sim: &mut Sim, number: u32, seat: impl Into<SiteChoice>) -> RequestId {
    sim.order(id(number), Request::sit(seat, Duration::MAX)).unwrap()
}

#[test]
fn a_contest_goes_by_priority_and_then_by_the_order_of_asking() {
    let mut sim = puppets(open_ground(4, 4), &[(0, 0), (1, 0), (2, 0), (3, 0)]);
    let stove = sim.add_site(Site::new(STOVE, cell(0, 1)).with_capacity(2)).unwrap();
    let orders = [(2, 5), (1, 5), (0, 5), (3, 6)].map(|(number, priority)| {
        let cook = Request::use_object(stove, seconds(1)).priority(Priority(priority));
        sim.order(id(number), cook).unwrap()
    });
    let mut events = run(&mut sim, 40);
    assert_eq!(sim.claims_on(stove), Ok(2));
    assert_eq!([2, 3].map(|it| agent(&sim, it).animation), [Animation::USE; 2]);
    events.extend(run(&mut sim, 40));
    let outcomes = orders.map(|it| outcome(&events, it));
    assert_eq!(outcomes, [Outcome::Succeeded, FULL, FULL, Outcome::Succeeded]);
    assert_eq!(sim.claims_on(stove), Ok(0));
}

#[test]
fn a_choice_takes_the_nearest_seat_that_is_free_and_within_reach() {
    let mut sim = puppets(grid(&[".#......"]), &[(2, 0); 3]);
    let room = sim.add_site(Site::new(SiteKind::PLACE, cell(4, 0))).unwrap();
    let mut add = |x| sim.add_site(Site::new(SiteKind::SEAT, cell(x, 0)).within(room)).unwrap();
    let [_walled_off, far, near] = [0, 7, 6].map(&mut add);
    let outside = seat(&mut sim, 5, 0);
    sit(&mut sim, 0, SiteChoice::AnyIn(SiteKind::SEAT, room));
    sit(&mut sim, 1, SiteChoice::AnyIn(SiteKind::SEAT, room));
    sit(&mut sim, 2, SiteChoice::AnyNear(SiteKind::SEAT, 9));
    run(&mut sim, 1);
    assert_eq!([0, 1, 2].map(|it| agent(&sim, it).site.unwrap()), [near, far, outside]);
}

#[test]
fn a_claim_ends_with_its_action_its_holder_or_a_new_target() {
    fn urgent<A: Action<Lab>>(sim: &mut Sim, request: Request<A>) -> Result<(), Error> {
        sim.order(id(0), request.priority(Priority::EMERGENCY)).map(drop)
    }
    let endings: [fn(&mut Sim) -> Result<(), Error>; 5] = [
        |sim| sim.cancel_orders(id(0)),
        |sim| sim.remove(id(0)),
        |sim| sim.withdraw(id(0)),
        |sim| urgent(sim, Request::go_to(cell(7, 7))),
        |sim| {
            let other = seat(sim, 5, 5);
            urgent(sim, Request::sit(other, seconds(9)))
        },
    ];
    for (end, ticks) in endings.into_iter().flat_map(|end| [(end, 1), (end, 30)]) {
        let mut sim = puppets(open_ground(8, 8), &[(0, 0), (0, 1)]);
        let chair = seat(&mut sim, 2, 0);
        sit(&mut sim, 0, chair);
        run(&mut sim, ticks);
        assert_eq!(sim.claims_on(chair), Ok(1));
        end(&mut sim).unwrap();
        sit(&mut sim, 1, chair);
        run(&mut sim, 1);
        assert_eq!((sim.claims_on(chair), agent(&sim, 1).site), (Ok(1), Some(chair)));
    }
}

#[test]
fn a_removed_site_fails_its_requests_at_once_and_leaves_no_claim_to_its_successor() {
    let mut sim = puppets(open_ground(8, 8), &[(0, 0), (7, 7), (3, 3)]);
    let bench = sim.add_site(Site::new(SiteKind::SEAT, cell(0, 0)).with_capacity(3)).unwrap();
    sim.order(id(2), Request::idle(Duration::MAX)).unwrap();
    let seated_walking_and_waiting = [0, 1, 2].map(|number| sit(&mut sim, number, bench));
    run(&mut sim, 5);
    sim.remove_site(bench).unwrap();
    let successor = seat(&mut sim, 0, 0);
    let events = run(&mut sim, 1);
    let outcomes = seated_walking_and_waiting.map(|it| outcome(&events, it));
    assert_eq!(outcomes, [Outcome::Failed(Failure::SiteGone); 3]);
    assert_eq!((successor.index(), sim.claims_on(successor)), (bench.index(), Ok(0)));
    assert_eq!(agent(&sim, 0).animation, Animation::IDLE);
}

#[test]
fn a_seat_that_is_walled_off_or_built_over_is_given_up() {
    for (wall, ticks, failure) in [(3, 5, Failure::Unreachable), (4, 60, Failure::Blocked)] {
        let mut sim = puppets(open_ground(6, 1), &[(0, 0)]);
        let chair = seat(&mut sim, 4, 0);
        let order = sit(&mut sim, 0, chair);
        run(&mut sim, ticks);
        sim.set_open(cell(wall, 0), false).unwrap();
        assert_eq!(outcome(&run(&mut sim, 40), order), Outcome::Failed(failure));
        assert_eq!(sim.claims_on(chair), Ok(0));
    }
}

#[test]
fn an_agent_keeps_its_seat_when_either_is_moved() {
    for moves_seat in [false, true] {
        let mut sim = puppets(open_ground(8, 8), &[(0, 0), (1, 1)]);
        let [own, _nearer_afterwards] = [seat(&mut sim, 0, 0), seat(&mut sim, 3, 0)];
        sit(&mut sim, 0, SiteChoice::AnyNear(SiteKind::SEAT, 9));
        run(&mut sim, 5);
        if moves_seat { sim.move_site(own, cell(0, 6)) } else { sim.teleport(id(0), cell(4, 0)) }
            .unwrap();
        let grab = Request::sit(own, seconds(1)).priority(Priority::EMERGENCY);
        let grab = sim.order(id(1), grab).unwrap();
        assert_eq!(outcome(&run(&mut sim, 70), grab), FULL);
        let sitter = agent(&sim, 0);
        assert_eq!((sitter.site, sitter.animation), (Some(own), Animation::SIT));
        assert_eq!(sitter.cell, Some(sim.site(own).unwrap().cell));
    }
}

#[test]
fn a_request_that_resumes_claims_anew_and_may_find_its_seat_taken() {
    let mut sim = puppets(open_ground(4, 4), &[(0, 0), (1, 1)]);
    let chair = seat(&mut sim, 0, 0);
    let first = sit(&mut sim, 0, chair);
    run(&mut sim, 5);
    sim.order(id(0), Request::idle(seconds(1)).priority(Priority::EMERGENCY)).unwrap();
    sit(&mut sim, 1, chair);
    assert_eq!(outcome(&run(&mut sim, 40), first), FULL);
    assert_eq!(agent(&sim, 1).animation, Animation::SIT);
}

#[test]
fn a_marked_seat_belongs_to_the_smallest_place_around_it() {
    let mut level = Level::from(open_ground(9, 1));
    for last in [6, 2] {
        let mut place = Marker::new(MarkerClass::Place, "", cell(0, 0));
        place.corners.1 = cell(last, 0);
        level.markers.push(place);
    }
    level.markers.extend([2, 3, 7].map(|x| Marker::new(MarkerClass::Seat, "", cell(x, 0))));
    let sim = Sim::new(rules(), level, Settings::default()).unwrap();
    let places: Vec<_> = sim.sites().map(|(_, site)| site.place.map(SiteId::index)).collect();
    assert_eq!(places, [None, None, Some(1), Some(0), None]);
}

#[test]
fn a_sensor_sees_the_seat_that_a_claim_would_get() {
    let rules = rules().sensor(|situation, facts| {
        let free = situation.free_site(SiteChoice::AnyNear(SiteKind::SEAT, 9));
        facts[0] = free.map_or(-1, |seat| seat.index() as i32);
    });
    let mut sim = Sim::new(rules, open_ground(8, 1), Settings::default()).unwrap();
    sim.create_all((0..3).map(|it| AgentSpec::new(id(it), PUPPET).at(cell(0, 0)))).unwrap();
    let [far, near] = [seat(&mut sim, 5, 0), seat(&mut sim, 2, 0)];
    for (sitter, free) in [(1, near), (2, far)] {
        run(&mut sim, 20);
        assert_eq!(agent(&sim, 0).facts[0], free.index() as i32);
        sit(&mut sim, sitter, free);
    }
    run(&mut sim, 20);
    assert_eq!(agent(&sim, 0).facts[0], -1);
}
