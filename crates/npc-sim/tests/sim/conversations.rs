//! Two agents agree, meet, face each other and end together.

use std::time::Duration;

use npc_sim::nav::Direction;
use npc_sim::*;

use crate::harness::*;

fn talk(sim: &mut Sim, host: u32, guest: u32, time: Duration) -> RequestId {
    sim.order(id(host), Request::talk(id(guest), time)).unwrap()
}

fn is_busy(sim: &Sim, number: u32) -> bool {
    sim.intents(id(number)).is_ok_and(|mut intents| intents.any(|it| it.action == ActionKind::TALK))
}

fn meetings(events: &[Event<Call>]) -> Vec<(u64, Uuid, Uuid)> {
    let meeting = |event: &Event<Call>| match event.kind {
        EventKind::Met { partner, .. } => Some((event.tick, event.agent, partner)),
        _ => None,
    };
    events.iter().filter_map(meeting).collect()
}

#[test]
fn two_agents_meet_face_each_other_and_end_together() {
    let mut sim = puppets(open_ground(8, 8), &[(2, 6), (2, 1)]);
    (0..2).for_each(|number| sim.set_need(id(number), FOOD, 0).unwrap());
    let request = Request::talk(id(1), seconds(2)).restoring(FOOD, 5000);
    let order = sim.order(id(0), request).unwrap();

    let mut events = run(&mut sim, 60);
    let seen = |number| {
        let it = agent(&sim, number);
        (it.cell.unwrap(), it.facing, it.animation, it.partner.unwrap())
    };
    assert_eq!(seen(0), (cell(2, 2), Direction::North, Animation::TALK, id(1)));
    assert_eq!(seen(1), (cell(2, 1), Direction::South, Animation::TALK, id(0)));
    while is_busy(&sim, 0) {
        assert!(is_busy(&sim, 1));
        events.extend(run(&mut sim, 1));
    }

    assert!(!is_busy(&sim, 1));
    let [(began, host, guest)] = meetings(&events)[..] else { panic!("{events:?}") };
    assert_eq!((host, guest), (id(0), id(1)));
    assert_eq!(ends(&events, order), [(began + 60, Outcome::Succeeded)]);
    assert_eq!([0, 1].map(|number| agent(&sim, number).need(FOOD)), [5000; 2]);
    assert_eq!((sim.counters().conversations, sim.counters().outcomes), (1, 1));
}

#[test]
fn two_who_ask_each_other_have_one_conversation() {
    let mut sim = puppets(open_ground(8, 8), &[(0, 0), (6, 6)]);
    let orders = [talk(&mut sim, 0, 1, seconds(1)), talk(&mut sim, 1, 0, seconds(3))];
    let events = run(&mut sim, 250);
    assert_eq!(outcome(&events, orders[0]), Outcome::Succeeded);
    assert_eq!(ends(&events, orders[0]), ends(&events, orders[1]));
    assert_eq!((meetings(&events).len(), sim.counters().conversations), (1, 1));
}

#[test]
fn of_several_who_ask_one_agent_the_highest_priority_and_then_the_first_is_accepted() {
    let mut sim = puppets(open_ground(4, 4), &[(1, 1), (0, 0), (2, 2), (0, 2)]);
    let casual = Request::talk(id(0), seconds(1)).priority(Priority::ROUTINE);
    let casual = sim.order(id(1), casual).unwrap();
    let orders = [casual, talk(&mut sim, 3, 0, seconds(1)), talk(&mut sim, 2, 0, seconds(1))];
    let events = run(&mut sim, 40);
    let refused = Outcome::Failed(Failure::Refused);
    assert_eq!(orders.map(|it| outcome(&events, it)), [refused, Outcome::Succeeded, refused]);
}

#[test]
fn of_three_who_ask_in_a_ring_two_talk() {
    let mut sim = puppets(open_ground(2, 2), &[(0, 0), (1, 0), (0, 1)]);
    let orders = [0, 1, 2].map(|host| talk(&mut sim, host, (host + 1) % 3, seconds(1)));
    let events = run(&mut sim, 40);
    let refused = Outcome::Failed(Failure::Refused);
    assert_eq!(orders.map(|it| outcome(&events, it)), [refused, Outcome::Succeeded, refused]);
}

#[test]
fn an_agent_refuses_if_its_head_is_busy_or_the_rules_say_so() {
    let rules = rules().accepts_talk(|facts| facts[0] == 0);
    let mut sim = Sim::new(rules, open_ground(4, 4), Settings::default()).unwrap();
    sim.create_all((0..3).map(|n| AgentSpec::new(id(n), PUPPET).at(cell(n as u16, 0)))).unwrap();
    sim.order(id(1), probe(0, 100, Slots::HEAD)).unwrap();
    sim.set_facts(id(2), [1, 0, 0, 0]).unwrap();
    for guest in [1, 2] {
        let order = talk(&mut sim, 0, guest, seconds(1));
        assert_eq!(outcome(&run(&mut sim, 3), order), Outcome::Failed(Failure::Refused));
    }
}

#[test]
fn an_interruption_at_any_stage_ends_both_sides_in_one_tick() {
    type Interruption = fn(&mut Sim);
    fn alarm(sim: &mut Sim, number: u32) {
        sim.order(id(number), probe(0, 99, Slots::ALL).priority(Priority::EMERGENCY)).unwrap();
    }
    let cases: [(Interruption, Outcome); 8] = [
        (|sim| sim.cancel_orders(id(0)).unwrap(), Outcome::Cancelled),
        (|sim| sim.remove(id(0)).unwrap(), Outcome::Failed(Failure::Removed)),
        (|sim| sim.withdraw(id(0)).unwrap(), Outcome::Failed(Failure::Withdrawn)),
        (|sim| alarm(sim, 0), Outcome::Failed(Failure::Preempted)),
        (|sim| sim.remove(id(1)).unwrap(), Outcome::Failed(Failure::PartnerGone)),
        (|sim| sim.withdraw(id(1)).unwrap(), Outcome::Failed(Failure::PartnerGone)),
        (|sim| alarm(sim, 1), Outcome::Failed(Failure::PartnerLeft)),
        (|sim| sim.teleport(id(1), cell(7, 0)).unwrap(), Outcome::Failed(Failure::Unreachable)),
    ];
    // Just agreed, on the way, and talking. Only a teleport is noticed differently at the last.
    for (ticks, cases) in [(1, &cases[..]), (5, &cases[..]), (30, &cases[..7])] {
        for &(interrupt, expected) in cases {
            let mut sim = puppets(grid(&["......#."]), &[(0, 0), (3, 0)]);
            let order = talk(&mut sim, 0, 1, Duration::MAX);
            run(&mut sim, ticks);
            interrupt(&mut sim);
            assert_eq!(outcome(&run(&mut sim, 1), order), expected, "after {ticks} ticks");
            assert!(!is_busy(&sim, 0) && !is_busy(&sim, 1));
            assert_eq!(sim.counters().conversations, 0);
        }
    }
}

#[test]
fn a_conversation_ends_out_of_earshot_or_when_the_guest_cancels() {
    for is_cancelled in [false, true] {
        let mut sim = puppets(open_ground(9, 1), &[(0, 0), (1, 0)]);
        let order = talk(&mut sim, 0, 1, Duration::MAX);
        run(&mut sim, 5);
        if is_cancelled { sim.cancel(id(1), order) } else { sim.teleport(id(1), cell(8, 0)) }
            .unwrap();
        assert_eq!(outcome(&run(&mut sim, 1), order), Outcome::Failed(Failure::PartnerLeft));
        assert!(!is_busy(&sim, 1));
    }
}

#[test]
fn a_talker_keeps_up_with_a_partner_who_walks() {
    let mut sim = puppets(open_ground(30, 12), &[(0, 0), (1, 0)]);
    let walk = sim.order(id(1), Request::go_to(cell(28, 10))).unwrap();
    let chat = talk(&mut sim, 0, 1, seconds(8));
    let mut events = run(&mut sim, 100);
    let statuses: Vec<_> = sim.intents(id(1)).unwrap().map(|intent| intent.status).collect();
    assert_eq!((statuses, agent(&sim, 1).animation), (vec![Status::Active; 2], Animation::WALK));
    events.extend(run(&mut sim, 250));
    assert_eq!([walk, chat].map(|it| outcome(&events, it)), [Outcome::Succeeded; 2]);
    assert!(cell_of(&sim, 0).x > 15);
}

#[test]
fn the_guest_comes_to_a_seated_host_who_stays_seated() {
    let mut sim = puppets(open_ground(6, 1), &[(0, 0), (5, 0)]);
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell(0, 0))).unwrap();
    sim.order(id(0), Request::sit(seat, Duration::MAX)).unwrap();
    talk(&mut sim, 0, 1, Duration::MAX);
    assert_eq!(meetings(&run(&mut sim, 60)).len(), 1);
    assert_eq!([0, 1].map(|it| agent(&sim, it).animation), [Animation::SIT, Animation::TALK]);
    assert_eq!(cell_of(&sim, 1), cell(1, 0));
}

#[test]
fn two_whose_legs_are_busy_time_out_unless_the_request_takes_the_legs() {
    let cases =
        [(Slots::NONE, Outcome::Failed(Failure::TimedOut)), (Slots::LEGS, Outcome::Succeeded)];
    for (slots, expected) in cases {
        let mut sim = puppets(open_ground(6, 1), &[(0, 0), (5, 0)]);
        let mut settings = sim.settings();
        settings.ticks_per_second = 2;
        sim.set_settings(settings).unwrap();
        for number in 0..2 {
            let stand = Request::idle(Duration::MAX).priority(Priority::ROUTINE);
            sim.order(id(number), stand).unwrap();
        }
        let order = sim.order(id(0), Request::talk(id(1), seconds(1)).taking(slots)).unwrap();
        assert_eq!(outcome(&run(&mut sim, 61), order), expected);
        assert!(!is_busy(&sim, 1));
    }
}
