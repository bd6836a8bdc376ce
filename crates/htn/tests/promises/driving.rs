//! An agent that runs its plans tick by tick, as the manual describes.

use throng_htn::{Compound, Domain, Plan, Planner, Step};

use crate::{doing, step, when};

const ALARM: u32 = 1;
const RAIN: u32 = 2;
const FED: u32 = 4;

fn gardener() -> Domain<u32, ()> {
    let live = Compound::new("live")
        .method(when(ALARM, "flee", &["run"]))
        .method(when(FED, "doze", &["nap"]))
        .method(doing("garden", &["eat", "dig", "|", "rake"]))
        .method(doing("shelter", &["wait"]));
    let dry = |state: &u32| state & RAIN == 0;
    crate::with_steps(&["run", "nap", "wait"])
        .primitive(step("eat").effect(|state| *state |= FED))
        .primitive(step("dig").executing_condition("dry", dry))
        .primitive(step("rake").condition("dry", dry))
        .compound(live)
        .build("live")
        .unwrap()
}

struct Agent {
    domain: Domain<u32, ()>,
    planner: Planner<u32>,
    state: u32,
    /// The state as the previous tick left it.
    seen: u32,
    plan: Plan,
    /// The running step, and the ticks that it has run for. Every action takes two.
    running: Option<(Step, u8)>,
    log: Vec<String>,
}

impl Agent {
    fn new() -> Self {
        let (domain, planner, plan) = (gardener(), Planner::new(), Plan::default());
        Self { domain, planner, state: 0, seen: 0, plan, running: None, log: Vec::new() }
    }

    /// Runs one tick after the world has toggled `changes`, and gives what happened.
    fn tick(&mut self, changes: u32) -> String {
        self.state ^= changes;
        self.think();
        self.act();
        self.seen = self.state;
        std::mem::take(&mut self.log).join(", ")
    }

    fn think(&mut self) {
        let Self { domain, state, .. } = self;
        let is_unfit = match (self.running, self.plan.current()) {
            (Some((step, _)), _) => domain.unmet_executing_condition(step, state).is_some(),
            (None, Some(step)) => (domain.unmet_condition(step, state))
                .or(domain.unmet_executing_condition(step, state))
                .is_some(),
            (None, None) => false,
        };
        let is_unfit = is_unfit
            || domain.broken_condition(&self.plan, &self.seen, state).is_some()
            || self.running.is_none() && domain.unmet_method_condition(&self.plan, state).is_some();
        if is_unfit {
            self.adopt(Plan::default());
        } else if domain.relevant_change(&self.seen, state).is_some()
            && !self.plan.is_finished()
            && let Some(better) = self.planner.replan(domain, state, 0, &self.plan).unwrap()
        {
            self.adopt(better);
        }
        if self.plan.is_paused() {
            let rest = self.planner.resume(&self.domain, &self.state, 0, &self.plan);
            self.adopt(rest.unwrap_or_default());
        }
        if self.plan.is_finished() {
            let plan = self.planner.plan(&self.domain, &self.state, 0).unwrap();
            self.adopt(plan);
        }
    }

    fn adopt(&mut self, plan: Plan) {
        self.stop();
        self.domain.commit(&plan, &mut self.state);
        self.plan = plan;
    }

    fn act(&mut self) {
        let Some(step) = self.plan.current() else { return };
        if self.running.is_none() {
            self.note("start", step);
        }
        self.note("run", step);
        let (_, ticks) = self.running.get_or_insert((step, 0));
        *ticks += 1;
        if *ticks == 2 {
            self.stop();
            self.domain.apply_effects(step, &mut self.state);
            self.plan.advance();
        }
    }

    fn stop(&mut self) {
        if let Some((step, _)) = self.running.take() {
            self.note("stop", step);
        }
    }

    fn note(&mut self, what: &str, step: Step) {
        self.log.push(format!("{what} {}", self.domain.name(step)));
    }
}

fn last_tick(changes: &[u32]) -> String {
    let mut agent = Agent::new();
    changes.iter().fold(String::new(), |_, &changes| agent.tick(changes))
}

#[test]
fn an_agents_own_effects_cause_no_replan() {
    // Eating makes the higher method `doze` apply, as a replan for another reason shows.
    assert_eq!(last_tick(&[0, 0, 0]), "start dig, run dig");
    assert_eq!(last_tick(&[0, 0, 8]), "start nap, run nap");
}

#[test]
fn a_failed_executing_condition_stops_the_step_in_that_tick() {
    assert_eq!(last_tick(&[0, 0, 0, 0]), "run dig, stop dig");
    assert_eq!(last_tick(&[0, 0, 0, RAIN | FED]), "stop dig, start wait, run wait");
}

#[test]
fn an_agent_stops_fleeing_in_the_tick_that_the_alarm_ends() {
    assert_eq!(last_tick(&[ALARM, ALARM]), "stop run, start eat, run eat");
}

#[test]
fn every_started_step_gets_one_stop_and_none_runs_twice_in_a_tick() {
    // Every sequence of six ticks, in each of which one fact or none changes.
    for script in 0..4_usize.pow(6) {
        let mut agent = Agent::new();
        let mut started = None;
        for tick in 0..6 {
            let log = agent.tick([0, ALARM, RAIN, FED][script >> (2 * tick) & 3]);
            let events: Vec<_> = log.split(", ").filter_map(|it| it.split_once(' ')).collect();
            assert_eq!(events.iter().filter(|(what, _)| *what == "run").count(), 1, "{log}");
            for (what, name) in events {
                match what {
                    "start" => assert_eq!(started.replace(name.to_owned()), None),
                    "stop" => assert_eq!(started.take().as_deref(), Some(name)),
                    _ => assert_eq!(started.as_deref(), Some(name)),
                }
                assert!(name != "dig" || what == "stop" || agent.state & RAIN == 0, "dug in rain");
            }
        }
    }
}
