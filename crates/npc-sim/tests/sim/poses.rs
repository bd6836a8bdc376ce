//! An agent is not drawn idle between two tasks.

use std::time::Duration;

use npc_sim::htn::Primitive;
use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

const MOMENT: Duration = Duration::from_millis(200);
const STOVE: SiteKind = SiteKind::custom(0);

/// The animations of agent 0 over so many ticks, without repeats and without the idling at first.
fn shown(sim: &mut Sim, ticks: u32) -> Vec<Animation> {
    let (mut shown, mut instances) = (Vec::new(), Vec::new());
    for _ in 0..ticks {
        run(sim, 1);
        sim.fill_instances(1.0, &mut instances);
        assert_eq!(instances[0].animation, agent(sim, 0).animation);
        shown.push(instances[0].animation);
    }
    shown.dedup();
    shown.into_iter().skip_while(|&it| it == Animation::IDLE).collect()
}

fn kitchen<const N: usize>(names: [&'static str; N]) -> Sim {
    let tasks = [
        task("sit", Request::sit(ANY_SEAT, MOMENT)),
        task("cook", Request::use_object(SiteChoice::AnyNear(STOVE, 9), MOMENT)),
        task("walk", Request::go_to(cell(0, 2))),
        task("chat", Request::talk(id(1), MOMENT)),
        task("wave", probe(1, 5, Slots::HANDS)),
        Primitive::new("nod", Operator::succeed()),
    ];
    let mut sim = thinker(routine(tasks, names));
    seat(&mut sim, 0, 0);
    sim.add_site(Site::new(STOVE, cell(2, 0))).unwrap();
    create(&mut sim, 1, PUPPET, (1, 0));
    sim
}

#[test]
fn each_task_is_shown_until_the_next_is() {
    let [idle, walk, sit] = [Animation::IDLE, Animation::WALK, Animation::SIT];
    let mut sim =
        kitchen(["wave", "wave", "sit", "nod", "sit", "cook", "walk", "sit", "wave", "wait"]);
    assert_eq!(shown(&mut sim, 180), [WAVE, sit, walk, Animation::USE, walk, sit, WAVE, idle]);
    assert_eq!(shown(&mut kitchen(["sit", "walk", "wait"]), 50), [sit, walk, idle]);
    assert_eq!(shown(&mut kitchen(["chat", "walk", "wait"]), 50), [Animation::TALK, walk, idle]);
}

#[test]
fn an_agent_stays_seated_from_one_plan_to_the_next_unless_another_is_waiting() {
    let [idle, walk, sit] = [Animation::IDLE, Animation::WALK, Animation::SIT];
    // A solid agent then steps off the seat.
    let cases: [(_, &[_]); 2] = [
        (without_bodies(kitchen(["sit"])), &[sit, idle]),
        (kitchen(["sit"]), &[sit, idle, walk, idle]),
    ];
    for (mut sim, expected) in cases {
        assert_eq!(shown(&mut sim, 40), [sit]);
        sim.order(id(1), Request::sit(ANY_SEAT, Duration::MAX).patience(seconds(1))).unwrap();
        assert_eq!(shown(&mut sim, 40), expected);
    }
}

#[test]
fn an_agent_stays_seated_when_a_better_plan_wants_the_same_seat() {
    let sit = |name| task(name, Request::sit(ANY_SEAT, Duration::MAX));
    let methods = [when("lesson", 0).subtasks(["listen"]), always("break").subtasks(["doze"])];
    let tasks = domain().primitive(sit("listen")).primitive(sit("doze"));
    let mut sim = thinker(informed(rules_of(tasks, methods)));
    seat(&mut sim, 0, 0);
    run(&mut sim, 5);
    for bell in [1, 0] {
        sim.globals_mut()[0] = bell;
        for _ in 0..5 {
            run(&mut sim, 1);
            assert_eq!(agent(&sim, 0).animation, Animation::SIT, "in tick {}", sim.ticks());
        }
    }
    assert_eq!(sim.counters().cancellations, 2);
}

#[test]
fn a_pose_does_not_outlast_plans_that_request_nothing() {
    let wave = task("wave", probe(1, 5, Slots::HANDS)).effect(|facts| facts[0] = 1);
    let tasks = domain().primitive(wave).primitive(Primitive::new("nod", Operator::succeed()));
    let methods = [when("done", 0).subtasks(["nod"]), always("greet").subtasks(["wave"])];
    assert_eq!(shown(&mut thinker(rules_of(tasks, methods)), 12), [WAVE, Animation::IDLE]);
}
