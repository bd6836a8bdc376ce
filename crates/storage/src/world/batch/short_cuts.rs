//! The rule for short cuts, and the immediate changes that take one in place of a batch.
//!
//! A short cut only copies or forgets bytes, and sets values aside to be dropped. It is open where the
//! journal is off, no component has another reaction to the change, and a despawned entity is in no
//! pair. Otherwise each function here changes nothing and says so.

use crate::layout::archetype::Change;
use crate::layout::ids::{GroupId, Location};
use crate::layout::storage::Storage;
use crate::layout::transition::{Transition, TransitionKey};
use crate::moves::direct;
use crate::types::info::BundleType;
use crate::types::payload::Payload;
use crate::{Bundle, Entity, World};

/// Whether an entity can follow the transition with nothing dropped, logged, linked or noted.
#[inline(always)]
pub(super) fn is_plain(world: &World, transition: &Transition) -> bool {
    !transition.has_effects && !world.journal.is_on()
}

/// The row of a living entity with no edit, if despawning it only takes giving that row up.
#[inline(always)]
pub(super) fn forgettable_row(world: &World, entity: Entity) -> Option<Location> {
    let (storage, location) = (&world.storage, world.storage.entities.location(entity)?);
    let is_plain = !storage.archetype_of(storage.chunks[location.chunk()].group).is_loss_reported
        && !storage.relations.involve(entity)
        && !world.journal.is_on();
    is_plain.then_some(location)
}

/// The transition of a spawn, if it may take [`direct::spawn`].
#[inline(always)]
pub(crate) fn spawning(world: &World, bundle: &'static BundleType) -> Option<Transition> {
    transition(world, Storage::EMPTY_GROUP, Change::Insert, bundle)
}

pub(crate) fn spawn_all<B: Bundle>(
    world: &mut World,
    bundles: &mut impl Iterator<Item = B>,
    spawned: &mut Vec<Entity>,
) -> bool {
    let Some(transition) = spawning(world, BundleType::of::<B>()) else { return false };
    direct::spawn_all(&mut world.storage, &mut world.buffers, transition, bundles, spawned);
    true
}

pub(crate) fn insert<'a>(
    world: &mut World,
    entity: Entity,
    payload: Payload<'a>,
) -> Result<(), Payload<'a>> {
    let Some(way) = transition_of(world, entity, Change::Insert, payload.bundle_type()) else {
        return Err(payload);
    };
    direct::insert(&mut world.storage, entity, way, payload);
    Ok(())
}

pub(crate) fn remove(world: &mut World, entity: Entity, bundle: &'static BundleType) -> bool {
    let Some(way) = transition_of(world, entity, Change::Remove, bundle) else { return false };
    direct::remove(&mut world.storage, entity, way);
    true
}

pub(crate) fn despawn(world: &mut World, entity: Entity) -> bool {
    let Some(location) = forgettable_row(world, entity) else { return false };
    direct::despawn(&mut world.storage, entity, location);
    true
}

#[inline(always)]
fn transition(
    world: &World,
    from: GroupId,
    change: Change,
    bundle: &'static BundleType,
) -> Option<Transition> {
    let transition =
        world.storage.groups.transitions.get(&TransitionKey::new(from, change, bundle))?;
    is_plain(world, transition).then_some(*transition)
}

#[inline(always)]
fn transition_of(
    world: &World,
    entity: Entity,
    change: Change,
    bundle: &'static BundleType,
) -> Option<(Location, Transition)> {
    let location = world.storage.entities.location(entity)?;
    Some((
        location,
        transition(world, world.storage.chunks[location.chunk()].group, change, bundle)?,
    ))
}
