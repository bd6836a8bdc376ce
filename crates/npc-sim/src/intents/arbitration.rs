//! New intents bid for their agent's slots, and agents whose intents have changed decide anew.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::{Awake, Body, Entry, Intent, Interrupt, Notice, Phase, Requester};
use crate::RequestId;
use crate::agent::OnMap;
use crate::behaviour::TaskState;
use crate::clock::Clock;
use crate::counters::{Counters, sum};
use crate::movement::{Goal, Legs, LegsData, Position};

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

pub(crate) fn receive_bids(
    mut bids: EventReader<Bid>,
    mut agents: Query<(&mut Body, &TaskState, Option<&OnMap>, Toggle<NeedsArbitration>)>,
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
        } else if is_of_task && !task.awaits(request) {
            body.interrupt(Interrupt::Cancel, is_new);
        }
        needs_arbitration.set_enabled(true);
    });
}

pub(crate) fn arbitrate(
    mut agents: Query<
        (&mut Body, &mut TaskState, &Position, LegsData, Toggle<NeedsArbitration>),
        With<NeedsArbitration>,
    >,
    (intents, clock): (Query<&Intent>, Res<Clock>),
    mut notices: EventWriter<Notice>,
    mut counters: ResMut<Counters>,
) {
    let mut preempted = Reduction::new(0);
    agents.par_for_each_with(
        (&mut notices, &mut preempted),
        |(notices, preempted), (body, task, position, legs, mut needs_arbitration)| {
            needs_arbitration.set_enabled(false);
            if task.awaited.is_none() {
                let is_abandoned = |it: &Entry| it.requester == Requester::Task && !it.is_doomed();
                body.interrupt(Interrupt::Cancel, is_abandoned);
            }
            task.pose = body.abandoned_animation().unwrap_or(task.pose);
            let mut notify = |intent, notice| _ = notices.send_to(intent, notice);
            let restarts = body.enforce(&mut notify);
            *preempted += body.share_out(&mut notify);

            let (mut legs, mover) = (Legs::of(legs), body.mover().map(|entry| entry.intent));
            if restarts || mover != legs.journey.intent {
                legs.release(position.0);
                if let Some((mover, intent)) =
                    mover.and_then(|it| Some((it, intents.get(it).ok()?)))
                {
                    legs.lend_to(mover, intent, position.0, &clock);
                    if let Some(site_cell) = intent.site_cell.filter(|_| intent.claim().is_some()) {
                        legs.set_out(position.0, Goal::Cell, site_cell.cell, &clock);
                    }
                }
            }
        },
    );
    counters.preemptions += sum(&mut preempted);
}
