//! Sequences: orders that an agent carries out one after another.
//!
//! Only the current order has an entry in the agent's `Body`, and it holds the list of the others. So
//! the length of a sequence costs a tick nothing.
//!
//! Invariant: between ticks an agent has at most one current order, and each order that waits is on the
//! list of exactly one.

use std::collections::VecDeque;

use super::arbitration::NeedsArbitration;
use super::body::{Body, Entry};
use super::intent::Intent;
use crate::prelude::*;

/// Where in an agent's sequence a [new order](crate::Simulation::order_in_sequence) goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Turn {
    /// In the place of all the agent's orders, which are cancelled.
    Replace,
    /// After the last.
    Append,
    /// Before the first, which is pre-empted and resumes afterwards.
    First,
}

/// Every order of a sequence has it.
#[derive(Component, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[component(name = "npc.Sequence")]
pub(crate) struct Sequence {
    pub(crate) is_current: bool,
    /// Empty but for the current order. One whose site was removed has ended, and is still listed.
    pub(crate) later: Waiting,
}

/// The order was put on the list of a sequence, and has not had its turn since. Passes skip it by this.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.AwaitsTurn", enableable)]
pub(crate) struct AwaitsTurn;

pub(crate) type Waiting = VecDeque<(RequestId, Entity)>;

impl Sequence {
    /// The agent's current order, and those after it.
    pub(crate) fn of(world: &World, agent: Entity) -> Option<(Entity, &Waiting)> {
        let current = world.get::<Body>(agent)?.current_order()?;
        Some((current, &world.get::<Self>(current)?.later))
    }

    fn waiting_mut(world: &mut World, agent: Entity) -> Option<&mut Waiting> {
        let (current, _) = Self::of(world, agent)?;
        Some(&mut world.get_mut::<Self>(current)?.later)
    }

    /// Takes in an order that was just spawned. For `Replace`, the others must have been cancelled.
    pub(crate) fn add(world: &mut World, agent: Entity, order: (RequestId, Entity), turn: Turn) {
        world.insert(order.1, (Self::default(), AwaitsTurn)).expect("the order was just spawned");
        if let (Turn::Append, Some(waiting)) = (turn, Self::waiting_mut(world, agent)) {
            return waiting.push_back(order);
        }
        let later = set_aside(world, agent);
        make_current(world, agent, order.1, later, turn);
    }

    /// Ends the orders after the current one, in the next tick.
    pub(crate) fn end_waiting(world: &mut World, agent: Entity, outcome: Outcome) {
        if let Some(waiting) = Self::waiting_mut(world, agent).map(std::mem::take) {
            end_all(world, waiting, outcome);
        }
    }

    /// Ends an order that waits, in the next tick, and returns whether there was one.
    pub(crate) fn cancel_waiting(world: &mut World, agent: Entity, request: RequestId) -> bool {
        let remove = |waiting: &mut Waiting| {
            // The latest orders are at the two ends.
            let mut inwards = (0..waiting.len()).flat_map(|at| [at, waiting.len() - 1 - at]);
            let index = inwards.find(|&at| waiting[at].0 == request)?;
            waiting.remove(index)
        };
        let order = Self::waiting_mut(world, agent).and_then(remove);
        let order = order.filter(|&(_, intent)| world.contains(intent));
        end_all(world, order, Outcome::Cancelled);
        order.is_some()
    }

    /// The agent's current order has ended and left its body. The next has an entry before the next
    /// arbitration, so a suspended task does not get a tick in between.
    pub(super) fn advance(world: &mut World, agent: Entity, mut later: Waiting) {
        if !world.has::<Body>(agent) {
            return end_all(world, later, Outcome::Failed(Failure::Removed));
        }
        while let Some((_, next)) = later.pop_front() {
            if world.has::<Self>(next) {
                return make_current(world, agent, next, later, Turn::Append);
            }
        }
    }
}

/// Takes the current order out of the agent's body, and returns all that are left to do.
fn set_aside(world: &mut World, agent: Entity) -> Waiting {
    let entry = world.get_mut::<Body>(agent).and_then(Body::take_current_order);
    let Some(entry) = entry else { return Waiting::new() };
    let sequence = world.get_mut::<Sequence>(entry.intent).map(std::mem::take);
    let mut later = sequence.unwrap_or_default().later;
    let (notice, is_preempted) = (entry.postponed(), entry.is_active() && !entry.is_ending());
    world.resource_mut::<Counters>().preemptions += u64::from(is_preempted);
    if let Some(notice) = notice {
        world.outbox().send_to(entry.intent, notice);
    }
    if let Some(intent) = world.get::<Intent>(entry.intent)
        && !matches!(notice, Some(Notice::Ended(_)))
    {
        later.push_front((intent.request, entry.intent));
        _ = world.set_enabled::<AwaitsTurn>(entry.intent, true);
    }
    later
}

fn make_current(world: &mut World, agent: Entity, order: Entity, later: Waiting, turn: Turn) {
    let now = world.resource::<Clock>().stamp();
    let mut orders = world.query_mut::<(&mut Intent, &mut Sequence, Toggle<AwaitsTurn>)>();
    let Ok((intent, sequence, mut awaits_turn)) = orders.get_mut(order) else { return };
    awaits_turn.set_enabled(false);
    (*sequence, intent.since) = (Sequence { is_current: true, later }, now);
    let entry = Entry::of(order, intent).in_sequence();
    let mut agents = world.query_mut::<(&mut Body, Toggle<NeedsArbitration>)>();
    if let Ok((body, mut needs_arbitration)) = agents.get_mut(agent) {
        if turn == Turn::Append {
            body.add(entry)
        } else {
            body.add_first(entry)
        }
        needs_arbitration.set_enabled(true);
    }
}

fn end_all(
    world: &mut World,
    orders: impl IntoIterator<Item = (RequestId, Entity)>,
    outcome: Outcome,
) {
    for (_, intent) in orders {
        world.outbox().send_to(intent, Notice::Ended(outcome));
    }
}
