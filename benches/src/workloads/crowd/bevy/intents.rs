//! Each request becomes an entity, which competes for the slots of its agent's body.

use bevy_ecs::prelude::*;
use bevy_utils::Parallel;
use throng_nav::Cell;

use super::route::Route;
use super::scene::Due;

pub(super) const LEGS: u8 = 1;

#[derive(Component)]
pub(super) struct Intent {
    pub(super) agent: Entity,
    pub(super) request: u32,
    /// A bit for each slot that it needs.
    pub(super) slots: u8,
    pub(super) priority: u8,
}

#[derive(Component)]
pub(super) struct GoTo(pub(super) Cell);

/// For each slot, the intent that holds it, with its priority.
#[derive(Component, Default)]
pub(super) struct Body([Option<(Entity, u8)>; 3]);

#[derive(Message)]
pub(super) struct Outcome {
    pub(super) agent: Entity,
    pub(super) request: u32,
    pub(super) has_arrived: bool,
}

#[derive(Resource, Default)]
pub(super) struct Queues {
    pub(super) requests: Parallel<Vec<(Intent, GoTo)>>,
    /// Intents that have yet to bid. `Added<Intent>` would scan them all.
    opened: Vec<Entity>,
    /// Intents that are over, each with whether its agent has arrived.
    pub(super) ended: Parallel<Vec<(Entity, bool)>>,
}

pub(super) fn open(world: &mut World) {
    world.resource_scope(|world, mut queues: Mut<Queues>| {
        let Queues { requests, opened, .. } = &mut *queues;
        for requests in requests.iter_mut() {
            opened.extend(world.spawn_batch(requests.drain(..)));
        }
    });
}

/// A new intent takes its slots, unless one of higher priority holds any. The loser ends.
pub(super) fn arbitrate(
    intents: Query<(&Intent, &GoTo)>,
    mut agents: Query<(&mut Body, &mut Route, &mut Due)>,
    mut queues: ResMut<Queues>,
) {
    let Queues { opened, ended, .. } = &mut *queues;
    let mut ended = ended.borrow_local_mut();
    for entity in opened.drain(..) {
        let Ok((intent, &GoTo(goal))) = intents.get(entity) else { continue };
        let Ok((mut body, mut route, mut due)) = agents.get_mut(intent.agent) else {
            ended.push((entity, false));
            continue;
        };
        let mut slots = (0..body.0.len()).filter(|slot| intent.slots >> slot & 1 == 1);
        let granted = slots.clone();
        if slots.any(|slot| body.0[slot].is_some_and(|(_, rival)| rival > intent.priority)) {
            ended.push((entity, false));
            continue;
        }
        for slot in granted {
            let loser = body.0[slot].replace((entity, intent.priority));
            ended.extend(loser.map(|(loser, _)| (loser, false)));
        }
        (route.intent, route.goal, *due) = (entity, goal, Due::Path);
    }
}

pub(super) fn retire(
    (intents, mut bodies): (Query<&Intent>, Query<&mut Body>),
    mut queues: ResMut<Queues>,
    mut outcomes: MessageWriter<Outcome>,
    mut commands: Commands,
) {
    for (entity, has_arrived) in queues.ended.iter_mut().flat_map(|ended| ended.drain(..)) {
        let Ok(&Intent { agent, request, .. }) = intents.get(entity) else { continue };
        if let Ok(mut body) = bodies.get_mut(agent) {
            body.0.iter_mut().for_each(|slot| _ = slot.take_if(|(holder, _)| *holder == entity));
        }
        outcomes.write(Outcome { agent, request, has_arrived });
        commands.entity(entity).despawn();
    }
}
