//! A mistake in a game's code panics, and says what to change.

use npc_sim::htn::Primitive;
use npc_sim::*;
use serde::{Deserialize, Serialize};

use crate::harness::*;

const UNDECLARED: Need = Need::new(5);

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
struct Drink;

impl Action<Lab> for Drink {
    const NAME: &'static str = "drink";
    const SLOTS: Slots = Slots::HANDS;

    fn tick(&mut self, _: &Situation<Lab>, _: &Numbers, effects: &mut Effects<Lab>) -> Progress {
        effects.change_need(UNDECLARED, 1);
        Progress::Succeeded
    }
}

fn run_thinker(rules: Rules<Lab>, operator: Operator<Lab>) {
    let tasks = domain().primitive(Primitive::new("try", operator)).build("try").unwrap();
    let rules = rules.kind(THINKER, "thinker", tasks);
    let mut sim = Sim::new(rules, open_ground(1, 1), Settings::default()).unwrap();
    sim.create(AgentSpec::new(id(0), THINKER).at(cell(0, 0))).unwrap();
    run(&mut sim, 5);
}

#[test]
#[should_panic = "the rules have no Need(5); add it with `Rules::need`"]
fn a_sensor_reads_a_need_that_the_rules_lack() {
    let rules =
        rules().sensor(|situation, facts| facts[0] = situation.me().need(UNDECLARED).into());
    run_thinker(rules, Operator::wait());
}

#[test]
#[should_panic = "the rules have no Need(5); add it with `Rules::need`"]
fn a_task_restores_a_need_that_the_rules_lack() {
    let rest = Request::idle(seconds(9)).restoring(UNDECLARED, 1);
    run_thinker(rules(), Operator::request(move |_, _, _| Some(rest.clone())));
}

#[test]
#[should_panic = "the rules have no Need(5); add it with `Rules::need`"]
fn an_action_changes_a_need_that_the_rules_lack() {
    run_thinker(rules(), Operator::request(|_, _, _| Some(Request::new(Drink))));
}

#[test]
#[should_panic = "the action `sit` is retired, but `npc_sim::"]
fn an_action_that_is_in_use_is_retired() {
    drop(rules().retired_action("sit"));
}

#[test]
#[should_panic = "the action `drink` is retired, but `sim::mistakes::Drink` has that name"]
fn an_action_takes_a_retired_name() {
    drop(rules().retired_action("drink").action::<Drink>());
}

#[test]
#[should_panic = "the animations `wave` and `bow` are the same"]
fn two_animations_share_a_number() {
    drop(rules().animation(WAVE, "bow"));
}

#[test]
#[should_panic = "a talk is where the partner is"]
fn a_talk_is_given_a_destination() {
    drop(Request::talk(id(1), seconds(1)).at(cell(0, 0)));
}
