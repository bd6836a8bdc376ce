//! Finding the group that an entity belongs in after an insertion or a removal.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

use hashbrown::{HashMap, HashSet};

use super::Batch;
use crate::layout::Storage;
use crate::layout::archetype::{Change, Edge};
use crate::layout::ids::{BundleId, GroupId, PAGES_FOR_NEW_GROUPS};
use crate::types::bundle::BundleType;
use crate::types::payload::Payload;

/// What an insertion or a removal does to the entities of one group.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub(super) bundle: BundleId,
    pub(super) to: GroupId,
    pub(super) has_effects: bool,
}

/// Where a route starts, and with what.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RouteKey {
    pub(super) from: GroupId,
    change: Change,
    bundle: TypeId,
}

impl RouteKey {
    #[inline(always)]
    pub(super) fn new(from: GroupId, change: Change, bundle: &'static BundleType) -> Self {
        Self { from, change, bundle: bundle.type_id }
    }

    #[inline(always)]
    pub(super) fn is_for(self, change: Change, bundle: &'static BundleType) -> bool {
        self == Self::new(self.from, change, bundle)
    }
}

impl Hash for RouteKey {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_usize(self.from.index() << 1 | self.change as usize);
        self.bundle.hash(hasher);
    }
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
        let key = RouteKey::new(from, change, bundle_type);
        if let Some((last_key, route)) = self.last_route
            && last_key == key
        {
            return route;
        }
        let Some(&route) = self.world.storage.groups.routes.get(&key) else {
            return self.work_out_route(key, bundle_type, inserted);
        };
        self.last_route = Some((key, route));
        route
    }

    fn work_out_route(
        &mut self,
        key: RouteKey,
        bundle_type: &'static BundleType,
        inserted: Option<&Payload<'_>>,
    ) -> Route {
        let RouteKey { from, change, .. } = key;
        let storage = &mut self.world.storage;
        let bundle = storage.registry.bundle_id(bundle_type, &mut self.world.events);
        let archetype = storage.groups.list[from].archetype;
        let edge = storage.archetypes.edge(archetype, bundle, change, &storage.registry);
        let to = if storage.archetypes.list[edge.to].has_shared {
            self.shared_group(from, edge, bundle, inserted)
        } else {
            storage.find_or_add_group(edge.to, &[])
        };
        if self.world.storage.groups.list[to].chunks.is_empty() {
            self.admit_empty_group(to);
        }
        let route = Route { bundle, to, has_effects: edge.has_effects };
        if !edge.sets_shared {
            self.last_route = Some((key, route));
        }
        let groups = &mut self.world.storage.groups;
        if groups.list[from].values.is_empty() && groups.list[to].values.is_empty() {
            groups.routes.insert(key, route);
        }
        route
    }

    /// Panics if an entity that entered this empty group might find no page. The commit cannot.
    fn admit_empty_group(&mut self, group: GroupId) {
        if self.world.storage.groups.allowance == 0 {
            self.count_pages(group);
        }
        self.world.storage.groups.allowance -= 1;
    }

    #[cold]
    fn count_pages(&mut self, entered: GroupId) {
        let storage = &mut self.world.storage;
        let groups = self.world.buffers.edits.iter().filter_map(|edit| edit.group());
        let is_waiting = |&it: &GroupId| it != entered && storage.groups.list[it].chunks.is_empty();
        let mut chunks = HashMap::new();
        for group in groups.filter(is_waiting).collect::<HashSet<_>>() {
            *chunks.entry(storage.archetype_of(group).table).or_insert(0usize) += 1;
        }
        let windows = |table| storage.archetypes.tables[table].shape.windows;
        let awaited = chunks.into_iter().map(|(table, count)| count.div_ceil(windows(table))).sum();
        storage.renew_group_allowance(awaited);
        // A known route to an empty group would let an entity in without being counted.
        storage.groups.routes.clear();
        self.last_route = None;
        assert!(
            storage.groups.allowance > 0,
            "the world has {PAGES_FOR_NEW_GROUPS} pages in use, and takes no entity with a new \
             combination of components or shared values; each combination of components with \
             fields needs a page, so use fewer of them, as with enableable components"
        );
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
