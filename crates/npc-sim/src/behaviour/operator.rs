//! What the primitive tasks of a game's domains do.

use crate::actions::{Action, ActionType, Request, Situation};
use crate::intents::Requester;
use crate::movement::Gait;
use crate::prelude::*;

/// The behaviour of one kind of agent: a [planner's domain](throng_htn::Domain) over the game's
/// facts.
///
/// When the world changes a fact, a plan of higher priority replaces the running one. A plan ends
/// when the world breaks a condition of a method around its current step, or an executing condition
/// fails.
///
/// What a plan's own tasks do to facts and needs causes neither, so `hungry` can guard `[eat, wash
/// up]`. After that, the world pre-empts the plan only by altering which plan is best. Own effects
/// do count at a [`wait`](Operator::wait), and at a `pause` with another ahead, as such a plan may
/// never end. Give any other endless task an `executing_condition`. For anything else that a step
/// brings about, give it an `expected_effect`, or make the condition a `start_condition`.
pub type Domain<G> = throng_htn::Domain<<G as Game>::Facts, Operator<G>, <G as Game>::Argument>;

/// The names by which a [file](throng_htn::DomainFile) refers to the game's conditions, effects and
/// operators: a [planner's vocabulary](throng_htn::Vocabulary) over the game's facts.
pub type Vocabulary<G> =
    throng_htn::Vocabulary<<G as Game>::Facts, Operator<G>, <G as Game>::Argument>;

type Start<G> = dyn Fn(&Situation<'_, G>, &<G as Game>::Facts, <G as Game>::Argument, &mut Recorder) -> Started
    + Send
    + Sync;
type OnFailure<G> = dyn Fn(&mut <G as Game>::Facts, Failure) + Send + Sync;

/// What a primitive task does when its turn comes.
#[derive(derive_more::Debug)]
#[debug("Operator({:?})", action.map(|action| action.name))]
#[must_use]
pub struct Operator<G: Game> {
    pub(crate) start: Arc<Start<G>>,
    pub(crate) on_failure: Option<Arc<OnFailure<G>>>,
    pub(crate) action: Option<ActionType>,
}

impl<G: Game> Clone for Operator<G> {
    fn clone(&self) -> Self {
        Self { start: self.start.clone(), on_failure: self.on_failure.clone(), ..*self }
    }
}

pub(crate) enum Started {
    /// With its gait, if it goes somewhere.
    Requested(RequestId, Option<Gait>),
    Waiting,
    Done(Result<(), Failure>),
}

impl<G: Game> Operator<G> {
    /// The task sends the request that `ask` makes of the agent's situation, its facts and the task's
    /// argument, and ends as that does. With no request, it fails as [`Failure::Declined`].
    pub fn request<A: Action<G>>(
        ask: impl Fn(&Situation<'_, G>, &G::Facts, G::Argument) -> Option<Request<A>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let start =
            move |situation: &Situation<'_, G>, facts: &_, argument, commands: &mut Recorder| {
                let Some(request) = ask(situation, facts, argument) else {
                    return Started::Done(Err(Failure::Declined));
                };
                let (agent, context) = (situation.agent, situation.context);
                let id = RequestId::of_task(agent, context.clock.tick);
                let world = (context.sites, context.directory, context.clock.stamp());
                match request.resolve((agent, id, Requester::Task), world) {
                    Ok(parts) => {
                        if let Some((need, _)) = parts.intent.restores {
                            context.decay.require(need);
                        }
                        let gait = parts.intent.needs_legs().then_some(parts.intent.gait);
                        parts.spawn::<G, _>(commands);
                        Started::Requested(id, gait)
                    }
                    Err(Error::UnknownSite(_)) => Started::Done(Err(Failure::SiteGone)),
                    Err(_) => Started::Done(Err(Failure::PartnerGone)),
                }
            };
        Self { start: Arc::new(start), on_failure: None, action: Some(ActionType::of::<G, A>()) }
    }

    /// The task holds no slot, costs nothing, and lasts until a better plan or a broken condition
    /// ends it.
    pub fn wait() -> Self {
        Self { start: Arc::new(|_, _, _, _| Started::Waiting), on_failure: None, action: None }
    }

    /// The task succeeds at once. It is there for its effects.
    pub fn succeed() -> Self {
        Self { start: Arc::new(|_, _, _, _| Started::Done(Ok(()))), ..Self::wait() }
    }

    /// Lets the agent learn from a failure of the task, before it plans again.
    ///
    /// After plans that fail in a row, or finding none, an agent rests for 1, 2, 4 and up to 1,024
    /// ticks. If `learn` changed the facts, or a step's condition did not hold, the first three
    /// tries follow at once. A plan that is carried through, is interrupted or reaches a `wait`
    /// ends the row, but a fallback does not.
    ///
    /// The longest rest is 32 ticks if the failure changed the facts, was caused by another agent
    /// or request, or came from an operator that looked at agents, needs, claims or the time. It is
    /// also 32 once a change has woken the agent in vain, and another comes.
    ///
    /// A rest ends early when a watched fact changes, the agent is teleported, one of its orders
    /// ends or its turn in a queue comes. A failure about a site or a path, and `Declined`, also
    /// wait for sites to change. So does `Blocked` for any cell to open, `Unreachable` for two
    /// regions to join, and `Declined` for that or for the globals to change.
    pub fn on_failure(
        self,
        learn: impl Fn(&mut G::Facts, Failure) + Send + Sync + 'static,
    ) -> Self {
        Self { on_failure: Some(Arc::new(learn)), ..self }
    }
}
