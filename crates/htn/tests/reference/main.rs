//! On random domains, the planner agrees with a simple recursive one as it plans, resumes and
//! replans: same plan, same error, same work, however its scratch was used before.

mod conditions;
mod network;
mod recursive;
mod trace;

use std::cell::RefCell;
use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};

use proptest::collection::vec;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use throng_htn::{Domain, Limits, Plan, PlanError, Planner, Verdict};

use network::{Network, STATE_COUNT, Task, networks};
use recursive::{Outcome, Reference};
use trace::Trace;

#[test]
fn a_reused_planner_agrees_with_the_recursive_reference() {
    let mut seen = Seen::default();
    for (seed, calls, repeats, limits) in [
        (1, 7, 1, Limits::new(4, 20)),
        (2, 4, 1, Limits::new(16, 200)),
        (3, 60, 1, Limits::new(12, 200)),
        (4, 60, 6, Limits::new(12, 150)),
    ] {
        let mut runner = TestRunner::new(Config {
            cases: 800,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            ..Config::default()
        });
        // One planner serves every case, so anything that a search leaves behind would show.
        let shared = RefCell::new((Planner::with_limits(limits), &mut seen));
        let turns = vec((0..STATE_COUNT, 0..1000_u64, 0..4_usize), 16);
        let outcome = runner.run(&(networks(calls), turns), |(network, turns)| {
            let (planner, seen) = &mut *shared.borrow_mut();
            let network = network.repeated(repeats);
            let Some(domain) = &network.build() else { return Ok(()) };
            let mut agent =
                Agent { network: &network, domain, limits, planner, seen, running: None };
            for (state, seed, progress) in turns {
                agent.think(state, seed);
                agent.check_conditions();
                agent.check_that_replanning_settles(state);
                if let Some((plan, _)) = &mut agent.running {
                    (0..progress * repeats).for_each(|_| plan.advance());
                }
            }
            Ok(())
        });
        outcome.unwrap();
    }

    assert!(seen.errors.len() >= 3, "the random domains met only {:?}", seen.errors);
    assert!(seen.lengths.is_superset(&(0..16).collect()), "only met {:?}", seen.lengths);
    assert!(seen.counts.iter().all(|&count| count > 100), "too few of a kind: {:?}", seen.counts);
}

#[derive(Default)]
struct Seen {
    errors: HashSet<Discriminant<PlanError>>,
    lengths: HashSet<usize>,
    /// Resumptions, replacements of fresh plans and of resumed ones, searches that took
    /// exactly a work bound below the step limit, first parts, and for conditions of methods: those
    /// broken, those unmet on entry, and those waived.
    counts: [usize; 8],
}

/// Runs the same plans on both planners, while the state jumps about.
struct Agent<'a> {
    network: &'a Network,
    domain: &'a Domain<usize, usize, usize>,
    limits: Limits,
    planner: &'a mut Planner<usize, usize>,
    seen: &'a mut Seen,
    running: Option<(Plan<usize>, Trace)>,
}

impl Agent<'_> {
    fn think(&mut self, state: usize, seed: u64) {
        let (domain, running) = (self.domain, self.running.take());
        let mut reference = Reference::new(self.network, self.limits, seed);
        match &running {
            Some((plan, trace)) if plan.is_paused() => {
                self.seen.counts[0] += 1;
                let actual = self.planner.resume(domain, &state, seed, plan);
                self.adopt(actual, reference.plan(trace.continuation(), state));
                assert_eq!(self.planner.work(), reference.work);
            }
            Some((plan, trace)) if !plan.is_finished() => {
                let cursor = plan.steps().len() - plan.remaining().len();
                let expected = reference.replan(trace, cursor, state);
                let actual = self.planner.replan(domain, &state, seed, plan).transpose();
                assert!(self.planner.work() <= reference.work);
                if let Some(actual) = actual {
                    self.seen.counts[if trace.origin.is_empty() { 1 } else { 2 }] += 1;
                    self.adopt(actual, expected);
                } else {
                    // The reference may have met a limit in a part of the search that is pruned.
                    assert!(expected.is_err(), "missed {expected:?}");
                    self.running = running;
                }
            }
            _ => {
                let actual = self.planner.plan(domain, &state, seed);
                self.adopt(actual.clone(), reference.plan(&[], state));
                assert_eq!(self.planner.work(), reference.work);
                self.check_explanation(state, seed, &actual);
            }
        }
        let (work, bound) = (self.planner.work(), domain.max_work(self.limits));
        assert!(work <= bound, "{work} steps exceed the bound of {bound}");
        self.seen.counts[3] += usize::from(work == bound && bound < self.limits.steps.into());
    }

    fn adopt(&mut self, actual: Result<Plan<usize>, PlanError>, expected: Outcome) {
        if let (Err(PlanError::PauseTooDeep { .. }), Ok(trace)) = (&actual, &expected) {
            return assert!(trace.most_entries(self.network) >= Plan::CAPACITY, "refused too soon");
        }
        assert_eq!(actual.as_ref().err(), expected.as_ref().err());
        self.seen.errors.extend(actual.as_ref().err().map(discriminant));
        let (Ok(plan), Ok(trace)) = (actual, expected) else { return };

        let (reasons, length) = (self.domain.reasons(&plan), plan.steps().len());
        let choices = reasons.len() - trace.origin.len();
        let is_whole = (length, choices) == (trace.steps.len(), trace.choices.len());
        // A part may also hold all but the pause, for want of room for what only the pause needs.
        let is_cut = !is_whole || format!("{plan:?}").contains("Cut");
        assert!(!is_cut || trace.most_entries(self.network) > Plan::CAPACITY, "cut too soon");
        self.seen.counts[4] += usize::from(is_cut);
        let trace = if is_cut { trace.cut(self.network, length, choices) } else { trace };

        let steps = plan.steps().map(|step| (*self.domain.action(step), step.argument));
        assert_eq!(Vec::from_iter(steps), trace.steps);
        assert!(plan.fits(self.domain));
        let origin = trace.origin.iter().map(|open| (open.task, open.method));
        let chosen = origin.chain(trace.choices.iter().copied());
        assert_eq!(
            Vec::from_iter(reasons.iter().map(|it| (it.task.to_owned(), it.method.to_owned()))),
            Vec::from_iter(chosen.map(|it| (Task::Compound(it.0).name(), it.1.to_string()))),
        );
        assert_eq!(reasons.iter().filter(|it| it.is_current).count(), trace.stacks[0].len());
        self.seen.lengths.insert(trace.steps.len());
        self.running = Some((plan, trace));
    }

    fn check_conditions(&mut self) {
        let Some((plan, trace)) = &self.running else { return };
        let counts = conditions::check(self.network, self.domain, plan, trace);
        self.seen.counts[5..].iter_mut().zip(counts).for_each(|(seen, count)| *seen += count);
    }

    /// While the facts stand still, new seeds cannot keep replacing the plan.
    fn check_that_replanning_settles(&mut self, state: usize) {
        let Some((mut plan, _)) = self.running else { return };
        for seed in 0..8 {
            match self.planner.replan(self.domain, &state, seed, &plan) {
                Ok(Some(better)) => plan = better,
                _ => return,
            }
        }
        panic!("still replanning at {plan:?}");
    }

    fn check_explanation(
        &mut self,
        state: usize,
        seed: u64,
        planned: &Result<Plan<usize>, PlanError>,
    ) {
        let explanation = self.planner.explain(self.domain, &state, seed);
        assert_eq!(&explanation.outcome, planned);
        let chosen = explanation.attempts.iter().filter(|it| it.verdict == Verdict::Chosen);
        let whole = Reference::new(self.network, self.limits, seed).plan(&[], state);
        let expected = whole.iter().map(|it| it.steps.len() + it.choices.len());
        assert_eq!(chosen.count(), expected.sum());
    }
}
