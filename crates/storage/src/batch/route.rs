//! Finding the group that an entity belongs in after an insertion or a removal.

use super::Batch;
use crate::layout::Storage;
use crate::layout::archetype::{Change, Edge};
use crate::layout::ids::{BundleId, GroupId};
use crate::types::bundle::BundleType;
use crate::types::payload::Payload;

#[derive(Clone, Copy)]
pub(super) struct Route {
    from: GroupId,
    bundle_type: &'static BundleType,
    change: Change,
    pub(super) bundle: BundleId,
    pub(super) to: GroupId,
    pub(super) has_effects: bool,
}

impl Batch<'_, '_> {
    /// Registers the payload's types and interns its shared values: all of an insertion that can panic.
    pub(crate) fn rehearse(&mut self, payload: &Payload<'_>) {
        self.insertion_route(Storage::EMPTY_GROUP, payload);
    }

    /// May run the user's code and panic, but changes no entity.
    #[inline(always)]
    pub(super) fn insertion_route(&mut self, from: GroupId, payload: &Payload<'_>) -> Route {
        self.route(from, payload.bundle_type(), Some(payload))
    }

    #[inline(always)]
    pub(super) fn removal_route(&mut self, from: GroupId, bundle: &'static BundleType) -> Route {
        self.route(from, bundle, None)
    }

    #[inline(always)]
    fn route(
        &mut self,
        from: GroupId,
        bundle_type: &'static BundleType,
        inserted: Option<&Payload<'_>>,
    ) -> Route {
        let change = if inserted.is_some() { Change::Insert } else { Change::Remove };
        match self.last_route {
            Some(last)
                if last.from == from
                    && last.change == change
                    && std::ptr::eq(last.bundle_type, bundle_type) =>
            {
                last
            }
            _ => self.look_up_route(from, bundle_type, change, inserted),
        }
    }

    fn look_up_route(
        &mut self,
        from: GroupId,
        bundle_type: &'static BundleType,
        change: Change,
        inserted: Option<&Payload<'_>>,
    ) -> Route {
        let storage = &mut self.world.storage;
        let bundle = storage.registry.bundle_id(bundle_type, &mut self.world.events);
        let archetype = storage.groups.list[from].archetype;
        let edge = storage.archetypes.edge(archetype, bundle, change, &storage.registry);
        let to = if storage.archetypes.list[edge.to].has_shared {
            self.shared_group(from, edge, bundle, inserted)
        } else {
            storage.find_or_add_group(edge.to, &[])
        };
        let route = Route { from, bundle_type, change, bundle, to, has_effects: edge.has_effects };
        if !edge.sets_shared {
            self.last_route = Some(route);
        }
        route
    }

    /// The group with the bundle's shared values, and with those of `from` that it leaves in place.
    fn shared_group(
        &mut self,
        from: GroupId,
        edge: Edge,
        bundle: BundleId,
        inserted: Option<&Payload<'_>>,
    ) -> GroupId {
        let storage = &mut self.world.storage;
        let values = &mut self.world.buffers.shared_values;
        let parts = storage.registry.parts(bundle);
        values.clear();
        values.extend(storage.groups.list[from].values.iter().filter(|&&value| {
            let component = storage.shared.get(value).component;
            parts.iter().all(|part| part.component != component)
        }));
        if let Some(payload) = inserted {
            for (component, value) in
                super::values::shared_parts(payload, &storage.registry, bundle)
            {
                values.push(storage.shared.intern(component, value));
            }
        }
        values.sort_unstable_by_key(|&value| storage.shared.get(value).component);
        storage.find_or_add_group(edge.to, values)
    }
}
