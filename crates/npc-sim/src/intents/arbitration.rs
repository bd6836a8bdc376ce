//! New intents bid for their agent's slots, and agents whose intents have changed decide anew.

use super::body::{Body, Entry, Interrupt};
use super::intent::{Awake, Intent, Phase, Requester, Target};
use crate::agents::{OnMap, Position};
use crate::movement::{Goal, Walker, WalkerData};
use crate::prelude::*;
use crate::sites::SiteCell;

/// The intent was spawned at the last sync point, and its agent has no entry for it yet.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.NewIntent", enableable)]
pub(crate) struct NewIntent;

/// The agent's entries or their interrupts have changed.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.NeedsArbitration", enableable)]
pub(crate) struct NeedsArbitration;

/// Addressed to the intent's agent.
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.Bid")]
pub(crate) struct Bid(Entry, RequestId);

/// The component in which a higher layer keeps an agent's task.
pub(crate) trait CurrentTask: Component {
    /// The request that the task waits for. Any other from the agent's tasks is cancelled.
    fn awaited(&self) -> Option<ShortRequestId>;

    /// An intent of a task is being cancelled while it shows `animation`.
    fn note_cancelled(&mut self, animation: Animation);
}

pub(crate) fn send_bids(
    mut intents: Query<(Entity, &mut Intent, Toggle<NewIntent>, Toggle<Awake>), With<NewIntent>>,
    mut bids: EventWriter<Bid>,
) {
    intents.par_for_each_with(&mut bids, |bids, (entity, intent, mut new, mut awake)| {
        new.set_enabled(false);
        if intent.outcome().is_none() {
            // A refusal arrives before any action runs, so a granted bid needs no reply.
            intent.activate();
            awake.set_enabled(intent.phase != Phase::Approaching);
            bids.send_to(intent.agent, Bid(Entry::of(entity, intent), intent.request));
        }
    });
}

pub(crate) fn receive_bids<T: CurrentTask>(
    mut bids: EventReader<Bid>,
    mut agents: Query<(&mut Body, &T, Option<&OnMap>, Toggle<NeedsArbitration>)>,
) {
    bids.par_deliver(&mut agents, |(body, task, on_map, mut needs_arbitration), bid| {
        let Bid(entry, request) = **bid;
        let is_of_task = entry.requester == Requester::Task;
        if is_of_task {
            body.interrupt(Interrupt::Cancel, |earlier| earlier.requester == Requester::Task);
        }
        body.add(entry);
        let is_new = |other: &Entry| other.intent == entry.intent;
        if on_map.is_none() {
            body.interrupt(Interrupt::Withdraw, is_new);
        } else if is_of_task && task.awaited() != Some(request.shortened()) {
            body.interrupt(Interrupt::Cancel, is_new);
        }
        needs_arbitration.set_enabled(true);
    });
}

pub(crate) fn arbitrate<T: CurrentTask>(
    mut agents: Query<
        (&mut Body, &mut T, &Position, WalkerData, Toggle<NeedsArbitration>),
        With<NeedsArbitration>,
    >,
    (intents, clock): (Query<&Intent>, Res<Clock>),
    mut notices: EventWriter<Notice>,
    mut counters: ResMut<Counters>,
) {
    let mut preempted = Reduction::new(0);
    agents.par_for_each_with(
        (&mut notices, &mut preempted),
        |(notices, preempted), (body, task, position, walker, mut needs_arbitration)| {
            needs_arbitration.set_enabled(false);
            if task.awaited().is_none() {
                let is_abandoned = |it: &Entry| it.requester == Requester::Task && !it.is_ending();
                body.interrupt(Interrupt::Cancel, is_abandoned);
            }
            body.abandoned_animation().into_iter().for_each(|it| task.note_cancelled(it));
            let mut notify = |intent, notice| _ = notices.send_to(intent, notice);
            let restarts = body.apply_interrupts(&mut notify);
            *preempted += body.assign_slots(&mut notify);

            let (mut walker, mover) = (Walker::of(walker), body.mover().map(|entry| entry.intent));
            if restarts || mover != walker.journey.intent {
                walker.release(position.0);
                if let Some(intent) = mover.and_then(|it| intents.get(it).ok()) {
                    walker.journey.intent = mover;
                    start_moving(&mut walker, intent, position.0, &clock);
                }
            }
        },
    );
    counters.preemptions += sum(&mut preempted);
}

/// Sets off for the target of the intent that has just got the legs.
#[inline]
fn start_moving(walker: &mut Walker<'_>, intent: &Intent, here: Cell, clock: &Clock) {
    (walker.journey.priority, walker.journey.gait) = (intent.priority, intent.gait);
    match (intent.target, intent.site_cell) {
        (Target::Cell(cell), _)
        | (Target::Site | Target::Claim(_), Some(SiteCell { cell, .. })) => {
            walker.set_goal(here, Goal::Cell, cell, clock);
        }
        (Target::Nearest(kind), _) => walker.set_goal(here, Goal::Nearest(kind), here, clock),
        (Target::Agent(_) | Target::Partner(_), _) => walker.pursuing.set_enabled(true),
        // A claim gets its goal once it is granted.
        (Target::Here | Target::Site | Target::Claim(_), _) => {}
    }
}
