//! The rule for short cuts, and the immediate changes that take one in place of a batch.
//!
//! A short cut only copies or forgets bytes. It is open where the journal is off, no component has
//! a reaction to the change, and a despawned entity has no children. Otherwise each function here
//! changes nothing and says so.

use crate::layout::archetype::Change;
use crate::layout::ids::{GroupId, Slot};
use crate::layout::route::{Route, RouteKey};
use crate::layout::storage::Storage;
use crate::moves::direct;
use crate::types::info::BundleType;
use crate::types::payload::Payload;
use crate::{Bundle, Entity, World};

/// Whether an entity can follow the route with nothing dropped, logged, linked or noted.
#[inline(always)]
pub(super) fn is_plain(world: &World, route: &Route) -> bool {
    !route.has_effects && !world.journal.is_on()
}

/// The row of a living entity with no edit, if despawning it only takes forgetting that row.
#[inline(always)]
pub(super) fn forgettable_row(world: &World, entity: Entity) -> Option<Slot> {
    let (storage, slot) = (&world.storage, world.storage.entities.slot(entity)?);
    let is_plain = storage.archetype_of(storage.chunks[slot.chunk()].group).retiring.is_empty()
        && world.hierarchy.first_child(entity).is_none()
        && !world.journal.is_on();
    is_plain.then_some(slot)
}

pub(crate) fn spawn<'a>(world: &mut World, payload: Payload<'a>) -> Result<Entity, Payload<'a>> {
    match route(world, Storage::EMPTY_GROUP, Change::Insert, payload.bundle_type()) {
        Some(route) => Ok(direct::spawn(&mut world.storage, route, payload)),
        None => Err(payload),
    }
}

pub(crate) fn spawn_all<B: Bundle>(
    world: &mut World,
    bundles: &mut impl Iterator<Item = B>,
    spawned: &mut Vec<Entity>,
) -> bool {
    let route = route(world, Storage::EMPTY_GROUP, Change::Insert, BundleType::of::<B>());
    let Some(route) = route else { return false };
    direct::spawn_all(&mut world.storage, &mut world.buffers, route, bundles, spawned);
    true
}

pub(crate) fn insert<'a>(
    world: &mut World,
    entity: Entity,
    payload: Payload<'a>,
) -> Result<(), Payload<'a>> {
    let Some(way) = route_of(world, entity, Change::Insert, payload.bundle_type()) else {
        return Err(payload);
    };
    direct::insert(&mut world.storage, entity, way, payload);
    Ok(())
}

pub(crate) fn remove(world: &mut World, entity: Entity, bundle: &'static BundleType) -> bool {
    let Some(way) = route_of(world, entity, Change::Remove, bundle) else { return false };
    direct::remove(&mut world.storage, entity, way);
    true
}

pub(crate) fn despawn(world: &mut World, entity: Entity) -> bool {
    let Some(slot) = forgettable_row(world, entity) else { return false };
    direct::despawn(&mut world.storage, entity, slot);
    true
}

#[inline(always)]
fn route(
    world: &World,
    from: GroupId,
    change: Change,
    bundle: &'static BundleType,
) -> Option<Route> {
    let route = world.storage.groups.routes.get(&RouteKey::new(from, change, bundle))?;
    is_plain(world, route).then_some(*route)
}

#[inline(always)]
fn route_of(
    world: &World,
    entity: Entity,
    change: Change,
    bundle: &'static BundleType,
) -> Option<(Slot, Route)> {
    let slot = world.storage.entities.slot(entity)?;
    Some((slot, route(world, world.storage.chunks[slot.chunk()].group, change, bundle)?))
}
