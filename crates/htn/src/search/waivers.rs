//! Finds the conditions of a plan's methods that its own effects change.
//!
//! Effects are only run on the states that the search ran them on, where their conditions hold.

use super::list::List;
use crate::network::Network;
use crate::plan::{CAPACITY, OpenMethod, Step, Waiver, WaiverKind};
use crate::tasks::EffectKind;

/// Follows the planning state through the steps that were found.
pub(super) struct WaiverFinder<'a, State, Action, Argument> {
    network: &'a Network<State, Action, Argument>,
    start: &'a State,
    steps: &'a [Step<Argument>],
    /// The next step, the state before it, and the state before the one before.
    step: usize,
    state: State,
    previous: State,
}

impl<'a, State: Clone, Action, Argument: Copy + Default> WaiverFinder<'a, State, Action, Argument> {
    pub(super) fn new(
        network: &'a Network<State, Action, Argument>,
        start: &'a State,
        steps: &'a [Step<Argument>],
    ) -> Self {
        let steps = &steps[..steps.len().min(CAPACITY)];
        Self { network, start, steps, step: 0, state: start.clone(), previous: start.clone() }
    }

    /// Adds the waivers that the methods around the next step, or around the pause, need there.
    pub(super) fn waive(&mut self, open: &[OpenMethod<Argument>], waivers: &mut List<u16>) {
        let (network, now) = (self.network, self.step);
        let conditions = || {
            open.iter().flat_map(|method| {
                let argument = method.frame().argument;
                network.lasting_conditions(method.next).map(move |(number, condition)| {
                    let holds = move |state: &State| (condition.holds)(state, argument);
                    (method.first_step, number, holds)
                })
            })
        };
        let mut add = |waiver: Waiver, first_step| {
            let covers = |it: Waiver| match waiver.kind {
                WaiverKind::OnEntry => it == waiver,
                _ => {
                    it.kind != WaiverKind::OnEntry
                        && it.condition == waiver.condition
                        && it.step >= first_step
                }
            };
            if !Waiver::read(waivers.items()).any(covers) {
                waiver.write(|number| waivers.push(number));
            }
        };

        for (first_step, condition, holds) in conditions().filter(|_| now > 0) {
            if first_step == now {
                if self.may_fail_on_entry(holds) {
                    add(Waiver { kind: WaiverKind::OnEntry, step: now, condition }, first_step);
                }
            } else if !holds(&self.state) && holds(&self.previous) {
                add(Waiver { kind: WaiverKind::After, step: now - 1, condition }, first_step);
            }
        }

        let Some(step) = self.steps.get(now) else { return };
        self.previous.clone_from(&self.state);
        for effect in &network.primitive(step.task).effects {
            let before = (effect.kind == EffectKind::Expected).then(|| self.state.clone());
            (effect.apply)(&mut self.state, step.argument);
            let Some(before) = before else { continue };
            for (first_step, condition, holds) in conditions() {
                if !holds(&self.state) && holds(&before) {
                    add(Waiver { kind: WaiverKind::During, step: now, condition }, first_step);
                }
            }
        }
        self.step += 1;
    }

    /// Whether the real state may fail a condition at the next step although all went as planned.
    fn may_fail_on_entry(&self, holds: impl Fn(&State) -> bool) -> bool {
        let effects = || {
            self.steps.iter().enumerate().flat_map(|(index, step)| {
                let effects = self.network.primitive(step.task).effects.iter();
                effects.map(move |effect| (index < self.step, effect, step.argument))
            })
        };
        // The real state lacks the expected effects that are past, and has the permanent ones ahead.
        let is_unreal = |is_past, kind| {
            kind == if is_past { EffectKind::Expected } else { EffectKind::Permanent }
        };
        if !effects().any(|(is_past, effect, _)| is_unreal(is_past, effect.kind)) {
            return false;
        }
        let mut state = self.start.clone();
        effects().any(|(is_past, effect, argument)| {
            let held = is_unreal(is_past, effect.kind).then(|| holds(&state));
            (effect.apply)(&mut state, argument);
            held == Some(!is_past) && holds(&state) == is_past
        })
    }
}
