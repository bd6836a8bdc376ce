//! What an inspector and a profiler can ask.

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::*;

use crate::harness::*;
use crate::saves::sight::assert_same;
use crate::saves::village::*;

#[test]
fn timing_is_off_at_first_outlasts_a_restore_and_changes_no_result() {
    let (mut timed, mut plain) = (village(12), village(12));
    [&mut timed, &mut plain].into_iter().for_each(|sim| play_until(sim, 5, 1));
    assert_eq!(timed.system_times(), []);

    let snapshot = timed.snapshot();
    timed.enable_timing();
    timed.restore(&snapshot).unwrap();
    [&mut timed, &mut plain].into_iter().for_each(|sim| play_until(sim, 40, 1));
    assert_same(&timed, &plain);

    let names: Vec<_> = timed.system_times().iter().map(|system| system.name).collect();
    let (last, systems) = names.split_last().unwrap();
    assert!(*last == "sync point" && systems.iter().all(|name| name.starts_with("npc.")));
    for name in ["npc.walk", "npc.action.idle", "npc.action.probe"] {
        assert_eq!(names.iter().filter(|&&it| it == name).count(), 1, "{name} in {names:?}");
    }
}

#[test]
fn the_systems_of_all_plugins_run_in_the_order_that_they_rely_on() {
    let expected = "advance_clock forget_removed_agents avoid_new_walls follow_moved_sites \
        update_social_zones wake_resting_agents sense forget_changes send_bids receive_bids \
        arbitrate pursue find_paths run_searches grow_fields walk move_bodies receive_notices \
        run_conversations stop.idle stop.sit action.idle action.sit sense_before_need_changes \
        apply_effects answer_invitations review_intents conclude_requests \
        sense_after_need_changes settle_claims plan start_tasks record_failures interpolate \
        log_events forget_nearby";
    let expected: Vec<_> = expected.split(' ').collect();
    let mut sim = village(1);
    sim.enable_timing();
    sim.tick();
    let names = sim.system_times().iter().filter_map(|system| system.name.strip_prefix("npc."));
    assert_eq!(names.filter(|name| expected.contains(name)).collect::<Vec<_>>(), expected);
}

#[test]
fn a_plan_shows_its_steps_how_far_it_has_come_and_its_methods() {
    let live = Compound::new("live").method(Method::new("as usual").subtasks(["nod", "wait"]));
    let domain = domain().compound(live).primitive(Primitive::new("nod", Operator::succeed()));
    let rules = rules().kind(THINKER, "thinker", domain.build("live").unwrap());
    let mut sim = Sim::new(rules, open_ground(1, 1), Settings::default()).unwrap();
    sim.create(AgentSpec::new(id(0), THINKER).at(cell(0, 0))).unwrap();
    assert_eq!(sim.plan(id(0)), Ok(PlanView::default()));
    assert_eq!(sim.plan(id(1)), Err(Error::UnknownAgent(id(1))));

    run(&mut sim, 3);
    let plan = sim.plan(id(0)).unwrap();
    assert_eq!((&plan.steps[..], plan.steps_done), (&["nod", "wait"][..], 1));
    assert!(plan.reasons.iter().map(|it| (it.task, it.method)).eq([("live", "as usual")]));
}

#[test]
fn the_rules_list_their_needs_and_each_animation_once() {
    let rules = rules().animation(Animation::USE, "work");
    assert!(rules.needs().eq([(FOOD, "food")]));
    let names: Vec<_> = rules.animations().map(|(_, name)| name).collect();
    assert_eq!(names, ["idle", "walk", "run", "sit", "talk", "wave", "work"]);
}

#[test]
fn looking_at_the_events_leaves_them_to_be_drained() {
    let mut sim = puppets(open_ground(1, 1), &[(0, 0)]);
    sim.order(id(0), probe(1, 2, Slots::NONE)).unwrap();
    (0..4).for_each(|_| sim.tick());
    let seen: Vec<_> = sim.events().cloned().collect();
    assert!(seen.len() == 5 && sim.drain_events().eq(seen));
    assert_eq!(sim.events().len(), 0);
}
