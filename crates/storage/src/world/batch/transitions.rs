//! Finding the group that an entity belongs in after an insertion or a removal.

use hashbrown::{HashMap, HashSet};

use super::open::Batch;
use super::values::shared_parts;
use crate::layout::archetype::{Change, Edge};
use crate::layout::ids::{GroupId, PAGES_FOR_NEW_GROUPS};
use crate::layout::storage::Storage;
use crate::layout::transition::{Transition, TransitionKey};
use crate::types::info::BundleType;
use crate::types::payload::Payload;
use crate::types::registry::BundleId;

impl Batch<'_, '_> {
    /// Registers the payload's types and interns its shared values: all of an insertion that can panic.
    pub(crate) fn prepare(&mut self, payload: &Payload<'_>) {
        self.insertion_transition(Storage::EMPTY_GROUP, payload);
    }

    /// May run the user's code and panic, but changes no entity.
    #[inline(always)]
    pub(super) fn insertion_transition(
        &mut self,
        from: GroupId,
        payload: &Payload<'_>,
    ) -> Transition {
        self.transition(from, payload.bundle_type(), Some(payload))
    }

    #[inline(always)]
    pub(super) fn removal_transition(
        &mut self,
        from: GroupId,
        bundle: &'static BundleType,
    ) -> Transition {
        self.transition(from, bundle, None)
    }

    #[inline(always)]
    fn transition(
        &mut self,
        from: GroupId,
        bundle_type: &'static BundleType,
        inserted: Option<&Payload<'_>>,
    ) -> Transition {
        let change = if inserted.is_some() { Change::Insert } else { Change::Remove };
        let key = TransitionKey::new(from, change, bundle_type);
        if let Some((last_key, transition)) = self.last_transition
            && last_key == key
        {
            return transition;
        }
        let Some(&transition) = self.world.storage.groups.transitions.get(&key) else {
            return self.work_out_transition(key, bundle_type, inserted);
        };
        self.last_transition = Some((key, transition));
        transition
    }

    fn work_out_transition(
        &mut self,
        key: TransitionKey,
        bundle_type: &'static BundleType,
        inserted: Option<&Payload<'_>>,
    ) -> Transition {
        let (from, change) = (key.from, key.change());
        let storage = &mut self.world.storage;
        let bundle = storage.registry.bundle_id(bundle_type, &mut self.world.parts.events);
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
        let Edge { has_effects, only_drops, .. } = edge;
        let transition = Transition { bundle, to, has_effects, only_drops };
        if !edge.sets_shared {
            self.last_transition = Some((key, transition));
        }
        let groups = &mut self.world.storage.groups;
        if groups.list[from].values.is_empty() && groups.list[to].values.is_empty() {
            groups.transitions.insert(key, transition);
        }
        transition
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
        // A known transition to an empty group would let an entity in without being counted.
        storage.groups.transitions.clear();
        self.last_transition = None;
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
            for (part, value) in shared_parts(payload, &storage.registry, bundle) {
                values.push(storage.shared.intern(part.component, part.info, value));
            }
        }
        values.sort_unstable_by_key(|&value| storage.shared.get(value).component);
        storage.find_or_add_group(edge.to, values)
    }
}
