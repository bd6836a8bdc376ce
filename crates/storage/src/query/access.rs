//! What a query borrows, and which archetypes it can match.

use crate::base::type_key::TypeKey;
use crate::types::info::{ComponentInfo, Kind};
use crate::types::relation::{Relation, RelationInfo};

/// A type that is borrowed, as the schedule compares and names it.
#[derive(Clone, Copy, Debug)]
pub struct Borrow {
    /// What borrows are compared by.
    pub type_id: TypeKey,
    /// The Rust name, for messages.
    pub name: &'static str,
    /// Whether the borrow is mutable.
    pub writes: bool,
    /// Whether the type is outside the simulation's state.
    pub transient: bool,
}

impl Borrow {
    /// Whether the two cannot be held at once.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.type_id == other.type_id && (self.writes || other.writes)
    }
}

/// All that one query touches.
#[derive(Clone, Default)]
pub struct QueryAccess {
    /// Borrows that are handed to the user.
    data: Vec<Borrow>,
    /// Enable bits and versions that are read before any row of the chunk is handed out, and so do
    /// not conflict with the same query's writes.
    filters: Vec<Borrow>,
    /// The data of relations. Whoever writes that matches every archetype.
    relations: Vec<Borrow>,
    /// All that it names, whether or not it borrows them.
    pub(crate) components: Vec<&'static ComponentInfo>,
    /// The same for relations.
    pub(crate) named_relations: Vec<&'static RelationInfo>,
    /// The components that a `Changed` names.
    watched: Vec<&'static ComponentInfo>,
    pub(crate) archetypes: ArchetypeFilter,
    /// Whether what it selects depends on when it last ran.
    pub reads_versions: bool,
}

impl QueryAccess {
    pub(crate) fn read(&mut self, info: &'static ComponentInfo) {
        self.components.push(info);
        self.data.push(borrow(info, false));
    }

    pub(crate) fn write(&mut self, info: &'static ComponentInfo) {
        self.components.push(info);
        self.data.push(borrow(info, true));
    }

    pub(crate) fn inspect(&mut self, info: &'static ComponentInfo) {
        self.components.push(info);
        self.filters.push(borrow(info, false));
    }

    pub(crate) fn watch(&mut self, info: &'static ComponentInfo) {
        self.inspect(info);
        self.watched.push(info);
    }

    /// The stable names of the components whose row marks it reads.
    pub(crate) fn watched(&self) -> impl Iterator<Item = String> {
        self.watched.iter().map(|info| info.descriptor.stable_name())
    }

    pub(crate) fn writes_chunk_values(&self) -> bool {
        let mut of_chunks = self.components.iter().filter(|it| matches!(it.kind, Kind::Chunk(..)));
        of_chunks.any(|info| self.data.iter().any(|it| it.writes && it.type_id == info.type_id))
    }

    pub(crate) fn inspect_enable_bits(&mut self, info: &'static ComponentInfo) {
        if info.enableable { self.inspect(info) } else { self.components.push(info) }
    }

    /// Borrows the data of a relation's pairs.
    pub fn borrow_relation<R: Relation>(&mut self, writes: bool) {
        self.named_relations.push(RelationInfo::of::<R>());
        // A type may be a component too, and its pairs are something else.
        let (type_id, name) = (TypeKey::of::<[R]>(), std::any::type_name::<R>());
        self.relations.push(Borrow { type_id, name, writes, transient: false });
    }

    /// A relation whose data one of the two writes and the other uses.
    pub fn relation_conflict_with(&self, other: &Self) -> Option<&'static str> {
        let mut ours = self.relations.iter();
        ours.find(|it| other.relations.iter().any(|b| b.conflicts_with(it))).map(|it| it.name)
    }

    /// The borrows of the data and of the filters.
    pub fn borrows(&self) -> impl Iterator<Item = &Borrow> {
        self.data.iter().chain(&self.filters).chain(&self.relations)
    }

    /// A component that the query would hand out mutably and once more.
    pub fn inner_conflict(&self) -> Option<&'static str> {
        let mut pairs = self.data.iter().enumerate();
        let clash =
            pairs.find(|&(index, it)| self.data[..index].iter().any(|b| b.conflicts_with(it)));
        clash.map(|(_, borrow)| borrow.name)
    }

    /// A component that one query writes and the other uses, on entities that could match both.
    pub fn conflict_with(&self, other: &Self) -> Option<&'static str> {
        let clash = self.borrows().find(|it| other.borrows().any(|b| b.conflicts_with(it)))?;
        self.archetypes.can_overlap(&other.archetypes).then_some(clash.name)
    }
}

fn borrow(info: &ComponentInfo, writes: bool) -> Borrow {
    Borrow { type_id: info.type_id, name: info.type_name(), writes, transient: info.transient }
}

/// A condition on archetypes: alternatives, each a list of components that must or must not be there.
#[derive(Clone)]
pub struct ArchetypeFilter(Vec<Vec<(TypeKey, bool)>>);

impl Default for ArchetypeFilter {
    fn default() -> Self {
        Self::any()
    }
}

impl ArchetypeFilter {
    pub(crate) fn any() -> Self {
        Self(vec![Vec::new()])
    }

    pub(crate) fn none() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn has(info: &ComponentInfo, is_present: bool) -> Self {
        Self(vec![vec![(info.type_id, is_present)]])
    }

    pub(crate) fn and(self, other: Self) -> Self {
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| [&a[..], b].concat()));
        Self(pairs.collect())
    }

    pub(crate) fn or(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(crate) fn accepts(&self, contains: impl Fn(TypeKey) -> bool) -> bool {
        self.0.iter().any(|all| all.iter().all(|&(id, is_present)| contains(id) == is_present))
    }

    fn can_overlap(&self, other: &Self) -> bool {
        let both = self.clone().and(other.clone());
        both.0
            .iter()
            .any(|all| all.iter().all(|&(id, is_present)| !all.contains(&(id, !is_present))))
    }
}
