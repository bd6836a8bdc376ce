//! Archetypes, the tables that they share, and the edges between them.

use hashbrown::HashMap;

use crate::layout::ids::{
    ArchetypeId, BundleId, CHUNK_ROWS, ComponentId, GroupId, IdVec, PageId, TableId, WINDOWS,
};
use crate::types::registry::Registry;

/// Pages of wide rows have fewer rows, to stay near this size.
const PAGE_BYTES: usize = 4 << 20;

/// The rows that a first page starts with.
const LEAST_ROWS: usize = 16;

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
    /// Those for which `ComponentInfo::needs_retiring` holds, by name: the order of drops.
    pub(crate) retiring: Box<[ComponentId]>,
    pub(crate) table: TableId,
    pub(crate) has_shared: bool,
    pub(crate) groups: Vec<GroupId>,
    /// The storage's layout version when this archetype last gained or lost a chunk.
    pub(crate) layout_version: u64,
}

/// The pages of all archetypes that have the same components of non-zero size.
pub(crate) struct Table {
    pub(crate) columns: Box<[ComponentId]>,
    pub(crate) chunk_rows: usize,
    pub(crate) windows_per_page: usize,
    pub(crate) pages: Vec<PageId>,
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
        let id = self.list.add(Archetype {
            components: components.into(),
            retiring: registry
                .by_name(&those(&|component| registry[component].needs_retiring()))
                .into(),
            table,
            has_shared: components.iter().any(|&component| registry[component].is_shared()),
            groups: Vec::new(),
            layout_version: 0,
        });
        self.ids.insert(components.into(), id);
        id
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
        for part in registry.parts(bundle) {
            let info = part.info;
            match (change, components.binary_search(&part.component)) {
                (Change::Insert, Ok(_)) => has_effects |= info.drop.is_some() || info.is_child_of(),
                (Change::Insert, Err(position)) => {
                    components.insert(position, part.component);
                    has_effects |= info.logs.added.is_some() || info.is_child_of();
                }
                (Change::Remove, Ok(position)) => {
                    components.remove(position);
                    has_effects |= info.needs_retiring();
                }
                (Change::Remove, Err(_)) => {}
            }
            if change == Change::Insert && info.is_shared() {
                sets_shared = true;
                has_effects |= info.drop.is_some();
            }
        }
        let edge = Edge { to: self.find_or_add(&components, registry), has_effects, sets_shared };
        self.edges.insert((from, bundle, change), edge);
        edge
    }
}

impl Archetype {
    #[inline]
    pub(crate) fn contains(&self, component: ComponentId) -> bool {
        self.components.binary_search(&component).is_ok()
    }
}

impl Table {
    fn new(columns: Box<[ComponentId]>, registry: &Registry) -> Self {
        let row_bytes: usize = columns.iter().map(|&column| registry[column].stride()).sum();
        let fitting = (PAGE_BYTES / row_bytes.max(1)).clamp(1, CHUNK_ROWS * WINDOWS);
        let page_rows = 1 << fitting.ilog2();
        let chunk_rows = CHUNK_ROWS.min(page_rows);
        Self { columns, chunk_rows, windows_per_page: page_rows / chunk_rows, pages: Vec::new() }
    }

    /// How many rows a page of this table gets when it has to hold `rows`. Most tables stay small,
    /// so only the first page grows step by step.
    pub(crate) fn rows_for(&self, page: PageId, rows: usize) -> usize {
        let most = self.windows_per_page * self.chunk_rows;
        if page == self.pages[0] {
            rows.max(LEAST_ROWS).min(most).next_power_of_two()
        } else {
            most
        }
    }
}
