//! Archetypes, the tables that they share, and the edges between them.

use std::alloc::Layout;

use hashbrown::HashMap;

use super::ids::{ArchetypeId, GroupId, TableId};
use super::table::Table;
use crate::base::ids::IdVec;
use crate::base::memory::DropFn;
use crate::types::reactions::Occasion;
use crate::types::registry::{BundleId, ComponentId, Registry};

/// However small a world is, it may keep this many archetypes, and as many groups.
pub(crate) const SPARE_ARCHETYPES: usize = 1024;

#[derive(Default)]
pub(crate) struct Archetypes {
    pub(crate) list: IdVec<ArchetypeId, Archetype>,
    pub(crate) tables: IdVec<TableId, Table>,
    ids: HashMap<Box<[ComponentId]>, ArchetypeId>,
    table_ids: HashMap<Box<[ComponentId]>, TableId>,
    edges: HashMap<(ArchetypeId, BundleId, Change), Edge>,
}

/// A set of component types.
pub(crate) struct Archetype {
    /// Sorted.
    pub(crate) components: Box<[ComponentId]>,
    /// A bit for each of them, since a search is slow in the loop of a playback.
    bits: Box<[u64]>,
    /// Those with a reaction to their loss, by name: the order of drops.
    pub(crate) retiring: Box<[ComponentId]>,
    /// Those of them that have a drop, in the same order.
    pub(crate) owning: Box<[OwningComponent]>,
    /// Whether any goes to a hook or an event. If not, a despawn has only `owning` to see to.
    pub(crate) is_loss_reported: bool,
    pub(crate) table: TableId,
    pub(crate) has_shared: bool,
    pub(crate) groups: Vec<GroupId>,
    /// The storage's layout version when this archetype last gained or lost a chunk.
    pub(crate) layout_version: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct OwningComponent {
    pub(crate) component: ComponentId,
    pub(crate) layout: Layout,
    pub(crate) drop: DropFn,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Change {
    Insert,
    Remove,
}

/// What inserting or removing a bundle does to an entity of some archetype.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) to: ArchetypeId,
    /// Whether more is needed than copying bytes: a drop, a log entry or a change of parent.
    pub(crate) has_effects: bool,
    /// Whether it is a removal that needs nothing more than drops.
    pub(crate) only_drops: bool,
    /// Whether the outcome depends on shared values in the bundle.
    pub(crate) sets_shared: bool,
}

impl Archetypes {
    /// The archetype of these sorted components.
    pub(crate) fn find_or_add(
        &mut self,
        components: &[ComponentId],
        registry: &Registry,
    ) -> ArchetypeId {
        if let Some(&id) = self.ids.get(components) {
            return id;
        }
        let those = |keep: &dyn Fn(ComponentId) -> bool| -> Box<[ComponentId]> {
            components.iter().copied().filter(|&component| keep(component)).collect()
        };
        let columns = those(&|component| registry[component].stride() > 0);
        let table = *self
            .table_ids
            .entry(columns.clone())
            .or_insert_with(|| self.tables.add(Table::new(columns, registry)));
        let retiring =
            registry.by_name(&those(&|it| registry[it].reactions.any_on(Occasion::Loss)));
        let owning = retiring.iter().filter_map(|&component| {
            let info = &registry[component];
            Some(OwningComponent {
                component,
                layout: info.layout,
                drop: info.reactions.row_drop()?,
            })
        });
        let mut bits = vec![0; components.last().map_or(0, |it| it.index() / 64 + 1)];
        components.iter().for_each(|it| bits[it.index() / 64] |= 1 << (it.index() % 64));
        let id = self.list.add(Archetype {
            bits: bits.into(),
            components: components.into(),
            owning: owning.collect(),
            is_loss_reported: retiring.iter().any(|&it| registry[it].reactions.is_loss_reported()),
            retiring: retiring.into(),
            table,
            has_shared: components.iter().any(|&component| registry[component].is_shared()),
            groups: Vec::new(),
            layout_version: 0,
        });
        self.ids.insert(components.into(), id);
        id
    }

    /// Takes on the archetypes and tables of `source`, under the same ids. A few more of its own may
    /// stay, with the edges that it knows, as a rollback is likely to need them again.
    ///
    /// Returns true if its own had to go, so that their ids now mean other archetypes.
    pub(crate) fn copy_from(&mut self, source: &Self, registry: &Registry) -> bool {
        let mut pairs = self.list.iter().zip(source.list.iter());
        let is_renumbered = self.list.len() > source.list.len() + SPARE_ARCHETYPES
            || pairs.any(|(ours, theirs)| ours.components != theirs.components);
        if is_renumbered {
            *self = Self::default();
        }
        // Tables are numbered in the order of their first archetypes, so they agree too.
        for archetype in source.list.iter().skip(self.list.len()) {
            self.find_or_add(&archetype.components, registry);
        }
        for (index, archetype) in self.list.iter_mut().enumerate() {
            archetype.groups.clear();
            archetype.groups.extend(source.list.get(index).into_iter().flat_map(|it| &it.groups));
        }
        let none = Default::default();
        for (index, table) in self.tables.iter_mut().enumerate() {
            let open = source.tables.get(index).map_or(&none, |it| &it.open_sections);
            table.open_sections.copy_from(open);
        }
        is_renumbered
    }

    #[inline]
    pub(crate) fn edge(
        &mut self,
        from: ArchetypeId,
        bundle: BundleId,
        change: Change,
        registry: &Registry,
    ) -> Edge {
        match self.edges.get(&(from, bundle, change)) {
            Some(&edge) => edge,
            None => self.add_edge(from, bundle, change, registry),
        }
    }

    #[cold]
    fn add_edge(
        &mut self,
        from: ArchetypeId,
        bundle: BundleId,
        change: Change,
        registry: &Registry,
    ) -> Edge {
        let mut components = self.list[from].components.to_vec();
        let (mut has_effects, mut sets_shared) = (false, false);
        let mut only_drops = change == Change::Remove;
        for part in registry.parts(bundle) {
            let occasion = match (change, components.binary_search(&part.component)) {
                (Change::Insert, Ok(_)) => Occasion::Overwrite,
                (Change::Insert, Err(position)) => {
                    components.insert(position, part.component);
                    Occasion::Gain
                }
                (Change::Remove, Ok(position)) => {
                    components.remove(position);
                    Occasion::Loss
                }
                (Change::Remove, Err(_)) => continue,
            };
            let reactions = &part.info.reactions;
            has_effects |= reactions.any_on(occasion);
            only_drops &= !reactions.is_loss_reported() && !reactions.sets_parent();
            sets_shared |= change == Change::Insert && part.info.is_shared();
        }
        let to = self.find_or_add(&components, registry);
        let edge = Edge { to, has_effects, only_drops, sets_shared };
        self.edges.insert((from, bundle, change), edge);
        edge
    }
}

impl Archetype {
    #[inline]
    pub(crate) fn contains(&self, component: ComponentId) -> bool {
        let index = component.index();
        self.bits.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }
}
