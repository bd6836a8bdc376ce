//! What a plan does to its agent's facts lets no other plan pre-empt it.

use npc_sim::htn::{Compound, Method};
use npc_sim::*;
use serde::{Deserialize, Serialize};

use crate::harness::*;
use crate::thinkers::*;

const EAT: u32 = 1;
const PAY: u32 = 2;
const WORK: u32 = 3;
const FLEE: u32 = 4;

/// Restores food bit by bit, for this many ticks.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
struct Nibble(u32);

impl Action<Lab> for Nibble {
    const NAME: &'static str = "nibble";
    const SLOTS: Slots = Slots::LEGS;

    fn tick(&mut self, _: &Situation<Lab>, _: &Numbers, effects: &mut Effects<Lab>) -> Progress {
        effects.change_need(FOOD, 1000);
        self.0 -= 1;
        if self.0 == 0 { Progress::Succeeded } else { Progress::Running }
    }
}

/// Each makes fact 0, "fed", true in its own way.
fn meals() -> [Step; 4] {
    [
        task("eat", probe(EAT, 9, Slots::LEGS).restoring(FOOD, Need::FULL)),
        task("eat", Request::new(Nibble(9))),
        step("eat", EAT, 9).effect(|facts| facts[0] = 1),
        step("eat", EAT, 9).permanent_effect(|facts| facts[0] = 1),
    ]
}

/// Fact 1 is an alarm, fact 2 is noise, and fact 3 counts payments.
fn diner(eat: Step, dine: Method<Numbers, u8>, is_noisy: bool) -> Sim {
    let urge = Compound::new("urge")
        .method(when("alarm", 1).subtasks(["flee"]))
        .method(when("fed", 0).subtasks(["work"]));
    let tasks = [eat, step("work", WORK, 999), step("flee", FLEE, 999)].into_iter();
    let tasks = tasks
        .fold(domain(), Builder::primitive)
        .primitive(step("pay", PAY, 3).effect(|facts| facts[3] += 1))
        .compound(urge)
        .compound(
            Compound::new("pay on")
                .method(always("again").subtasks(["pay"]).pause().subtasks(["pay on"])),
        );
    let rules = rules_of(tasks, [always("urge").subtasks(["urge"]), dine]);
    let mut sim = thinker(rules.sensor(move |it, facts| {
        facts[0] |= i32::from(it.me().need(FOOD) > Need::FULL / 2);
        facts[1] = it.globals()[1];
        facts[2] += i32::from(is_noisy);
    }));
    let mut settings = sim.settings();
    settings.sensing_period = 1;
    sim.set_settings(settings).unwrap();
    sim.set_need(id(0), FOOD, 0).unwrap();
    sim
}

#[test]
fn a_plan_is_finished_before_the_higher_method_that_it_has_made_possible() {
    let eat = || always("dine").subtasks(["eat"]);
    let plans = [
        (eat().subtasks(["pay"]), 1),
        (eat().pause().subtasks(["pay"]), 1),
        (eat().subtasks(["pay"; 30]), 30),
        (eat().subtasks(["pay", "wait"]), 1),
    ];
    for (dine, payments) in plans {
        for is_noisy in [false, true] {
            for (number, meal) in meals().into_iter().enumerate() {
                let mut sim = diner(meal, dine.clone(), is_noisy);
                let last = starts(&run(&mut sim, 30 + 5 * payments as u32)).pop();
                let paid = agent(&sim, 0).facts[3];
                assert_eq!((paid, last), (payments, Some(WORK)), "meal {number}, {is_noisy}");
            }
        }
    }
}

#[test]
fn the_world_still_pre_empts_it_at_every_moment() {
    for ticks in 1..24 {
        for meal in meals() {
            let dine = always("dine").subtasks(["eat", "pay"]).pause().subtasks(["pay"; 9]);
            let mut sim = diner(meal, dine, true);
            run(&mut sim, ticks);
            sim.globals_mut()[1] = 1;
            assert_eq!(starts(&run(&mut sim, 2)).pop(), Some(FLEE), "after {ticks} ticks");
        }
    }
}

#[test]
fn a_plan_that_loops_gives_way_at_its_pause() {
    for meal in meals() {
        let mut sim = diner(meal, always("dine").subtasks(["eat", "pay on"]), false);
        assert_eq!(starts(&run(&mut sim, 60)).pop(), Some(WORK));
        assert_eq!(agent(&sim, 0).facts[3], 1);
    }
}
