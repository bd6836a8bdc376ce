//! Whether a plan belongs to a domain, and whether the conditions of its methods still hold.

use super::definition::Domain;
use crate::network::foreign_plan;
use crate::plan::{Ending, Event, OpenMethod, OpenMethods, Plan, Replay, Waiver, WaiverKind};

impl<State, Action, Argument: Copy + Default> Domain<State, Action, Argument> {
    /// The name of a [condition](crate::Method::condition) that held in `before` and fails in
    /// `after`, of any method around the plan's current step or pause. The plan should then be
    /// dropped. A condition that a step's effect ends counts only until that step has succeeded,
    /// and one that its expected effect ends, until it begins. Start conditions never count, nor do
    /// those of an earlier round of a loop.
    ///
    /// Call it for every change that the world makes to the state, and not for the plan's own.
    ///
    /// ```
    /// use throng_htn::{Compound, Domain, Method, Planner, Primitive};
    ///
    /// let hide = Method::new("hide").condition("alarm", |alarm: &bool| *alarm).subtasks(["cower"]);
    /// let domain: Domain<bool, ()> = Domain::builder()
    ///     .compound(Compound::new("live").method(hide))
    ///     .primitive(Primitive::new("cower", ()))
    ///     .build("live")?;
    ///
    /// let plan = Planner::new().plan(&domain, &true, 0)?;
    /// assert_eq!(domain.broken_condition(&plan, &true, &false), Some("alarm"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn broken_condition(
        &self,
        plan: &Plan<Argument>,
        before: &State,
        after: &State,
    ) -> Option<&str> {
        let now = plan.steps_done();
        self.find_condition(plan, |method, condition, holds| {
            let is_waived = |waiver: Waiver| match waiver.kind {
                _ if waiver.condition != condition => false,
                WaiverKind::OnEntry => false,
                WaiverKind::During => (method.first_step..=now).contains(&waiver.step),
                WaiverKind::After => (method.first_step..now).contains(&waiver.step),
            };
            !Waiver::read(plan.waivers()).any(is_waived) && !holds(after) && holds(before)
        })
    }

    /// The name of a [condition](crate::Method::condition) that fails in `state`, of a method that
    /// begins at the plan's current step or pause. The world has made it false during the steps
    /// before, so the plan should be dropped. A condition that held only by an expected effect, or
    /// that a permanent one ends, does not count.
    ///
    /// Call it before a step starts, and before the plan is resumed.
    #[inline]
    pub fn unmet_method_condition(&self, plan: &Plan<Argument>, state: &State) -> Option<&str> {
        // The methods that a plan begins with were tested in the real state.
        let step = Some(plan.steps_done()).filter(|&step| step > 0)?;
        self.find_condition(plan, |method, condition, holds| {
            let waiver = Waiver { kind: WaiverKind::OnEntry, step, condition };
            method.first_step == step
                && !Waiver::read(plan.waivers()).any(|it| it == waiver)
                && !holds(state)
        })
    }

    /// Looks through the lasting conditions around the current step, from the outside in.
    #[inline]
    fn find_condition(
        &self,
        plan: &Plan<Argument>,
        is_wanted: impl Fn(&OpenMethod<Argument>, u16, &dyn Fn(&State) -> bool) -> bool,
    ) -> Option<&str> {
        let network = &self.network;
        if !network.has_lasting_conditions || plan.is_finished() || plan.ending == Ending::Format1 {
            return None;
        }
        let mut open = OpenMethods::new();
        Replay::new(network, plan, &mut open)
            .and_then(|mut replay| replay.seek(plan.steps_done()))
            .unwrap_or_else(|| foreign_plan());
        open.iter().find_map(|method| {
            let argument = method.frame().argument;
            let (_, found) = network.lasting_conditions(method.next).find(|(number, it)| {
                is_wanted(method, *number, &|state| (it.holds)(state, argument))
            })?;
            Some(&*found.name)
        })
    }
}

impl<Argument: Copy + Default> Plan<Argument> {
    /// Whether `domain` could have made this plan: its steps, record and pauses all agree with the
    /// domain's structure. Check this of a deserialized plan, and no later call panics over it.
    /// The values of arguments are the game's to check.
    ///
    /// ```
    /// use throng_htn::{Domain, Planner, Primitive};
    ///
    /// let bowing = || Domain::<(), ()>::builder().primitive(Primitive::new("bow", ()));
    /// let small = bowing().build("bow")?;
    /// let large = bowing().primitive(Primitive::new("wave", ())).build("wave")?;
    ///
    /// let plan = Planner::new().plan(&large, &(), 0)?;
    /// assert!(plan.fits(&large) && !plan.fits(&small));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fits<State, Action>(&self, domain: &Domain<State, Action, Argument>) -> bool {
        let mut open = OpenMethods::new();
        let Some(mut replay) = Replay::new(&domain.network, self, &mut open) else {
            return self.record().is_none();
        };
        if !self.steps().all(|step| replay.next_step_or_end() == Some(Event::Step(step.task))) {
            return false;
        }
        let Some(Event::End(ending)) = replay.next_step_or_end() else { return false };
        let ends_alike = if self.ending == Ending::Format1 {
            let listed = self.bindings().map(|(next, _)| next);
            replay.open_methods().iter().map(|method| method.next).eq(listed)
        } else {
            ending == self.ending
        };
        ends_alike && Some(replay.record.bits) == self.record()
    }
}
