//! Reading and writing the pairs of one relation: by entity, and as terms of a query.

use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

use super::access::{ArchetypeFilter, QueryAccess};
use super::data::{RelationView, StorageView};
use super::term::{ChunkView, PageView, Term};
use crate::layout::mask::RowMask;
use crate::layout::relations::graph::{Graph, Pairs};
use crate::layout::relations::stamp::Stamp;
use crate::layout::relations::store::Values;
use crate::layout::relations::walk::walk;
use crate::layout::storage::Storage;
use crate::types::relation::{End, Relation, RelationInfo, require_no_component};
use crate::{Entity, MAX_CHUNK_ROWS, ReadOnlyData, With, Without, par_jobs};

/// Reads the pairs of one relation: a system parameter, and what
/// [`World::relations`](crate::World::relations) returns. A dead entity has no pairs.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(throng::Relation)]
/// struct Likes(u8);
///
/// let mut world = World::new();
/// let [ann, bob, eve] = [(); 3].map(|()| world.spawn(()));
/// world.relate(ann, Likes(9), eve)?;
/// world.relate(bob, Likes(2), eve)?;
///
/// let likes = world.relations::<Likes>();
/// assert!(likes.sources(eve).eq([ann, bob]));
/// assert_eq!(likes.sources(eve).with_data().map(|(_, it)| it.0).sum::<u8>(), 11);
/// assert_eq!(likes.target(ann), Some(eve));
/// # Ok::<(), EntityError>(())
/// ```
pub struct Relations<'w, R: Relation> {
    graph: Option<&'w Graph>,
    values: &'w [R],
}

impl<'w, R: Relation> Relations<'w, R> {
    #[inline]
    pub(crate) fn of(storage: &'w Storage) -> Self {
        let store = storage.relations.get::<R>();
        let values = store.map_or(&[][..], |it| it.values.get().as_slice());
        Self { graph: store.map(|it| &it.graph), values }
    }

    /// The source's targets, in order.
    #[inline]
    pub fn targets(self, source: Entity) -> Related<'w, R> {
        Related { pairs: Pairs::of(self.graph, source, End::Source), values: self.values }
    }

    /// The target's sources, in order.
    #[inline]
    pub fn sources(self, target: Entity) -> Related<'w, R> {
        Related { pairs: Pairs::of(self.graph, target, End::Target), values: self.values }
    }

    /// The source's first target, which in an `exclusive` relation is its only one.
    #[inline]
    pub fn target(self, source: Entity) -> Option<Entity> {
        self.targets(source).next()
    }

    /// The data of a pair.
    #[inline]
    pub fn get(self, source: Entity, target: Entity) -> Option<&'w R> {
        Some(&self.values[self.graph?.find(source, target)?])
    }

    /// Whether there is such a pair.
    #[inline]
    pub fn contains(self, source: Entity, target: Entity) -> bool {
        self.get(source, target).is_some()
    }

    /// The entity's targets, their targets and so on, depth first. Each other entity comes once.
    pub fn ancestors(self, entity: Entity) -> impl Iterator<Item = Entity> + use<'w, R> {
        self.graph.into_iter().flat_map(move |it| walk(it, entity, End::Source).flatten())
    }

    /// The entity's sources, their sources and so on, depth first. Each other entity comes once.
    pub fn descendants(self, entity: Entity) -> impl Iterator<Item = Entity> + use<'w, R> {
        self.graph.into_iter().flat_map(move |it| walk(it, entity, End::Target).flatten())
    }

    /// The number of pairs.
    pub fn len(self) -> usize {
        self.values.len()
    }

    /// Whether there is no pair.
    pub fn is_empty(self) -> bool {
        self.values.is_empty()
    }
}

impl<R: Relation> Clone for Relations<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Relation> Copy for Relations<'_, R> {}

/// Writes the data of one relation's pairs: a system parameter, and what
/// [`World::relations_mut`](crate::World::relations_mut) returns. Commands add and remove pairs.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(throng::Relation)]
/// struct Hates(u8);
///
/// fn forgive(mut grudges: throng::RelationsMut<Hates>) {
///     grudges.par_for_each(|_source, grudge, _target| grudge.0 /= 2);
/// }
///
/// let mut world = World::new();
/// let [cat, dog] = [(); 2].map(|()| world.spawn(()));
/// world.relate(cat, Hates(8), dog)?;
/// Schedule::new().add(forgive).tick(&mut world);
/// assert_eq!(world.relations::<Hates>().get(cat, dog).unwrap().0, 4);
/// # Ok::<(), EntityError>(())
/// ```
pub struct RelationsMut<'w, R: Relation> {
    graph: Option<&'w Graph>,
    values: &'w mut [R],
    /// That of the values, until one has been lent mutably.
    stamp: Option<&'w mut Stamp>,
}

impl<'w, R: Relation> RelationsMut<'w, R> {
    #[inline]
    pub(crate) fn new(store: Option<(&'w Graph, &'w mut Values)>) -> Self {
        require_no_component::<R>();
        let (graph, values) = store.unzip();
        let (values, stamp) = values.map(Values::as_mut).unzip();
        Self { graph, values: values.map_or(&mut [], |it| it), stamp }
    }

    /// All that can be read.
    #[inline]
    pub fn as_readonly(&self) -> Relations<'_, R> {
        Relations { graph: self.graph, values: self.values }
    }

    /// The source's targets, in order. Data can be written while the iterator lives.
    #[inline]
    pub fn targets(&self, source: Entity) -> impl Iterator<Item = Entity> + use<'w, R> {
        Pairs::of(self.graph, source, End::Source).map(|it| it.1)
    }

    /// The target's sources, in order. Data can be written while the iterator lives.
    #[inline]
    pub fn sources(&self, target: Entity) -> impl Iterator<Item = Entity> + use<'w, R> {
        Pairs::of(self.graph, target, End::Target).map(|it| it.1)
    }

    /// The data of a pair.
    #[inline]
    pub fn get_mut(&mut self, source: Entity, target: Entity) -> Option<&mut R> {
        let pair = self.graph?.find(source, target)?;
        Some(&mut self.lend()[pair])
    }

    /// Calls `visit` with the source, the data and the target of every pair, on the current rayon
    /// pool and in no fixed order.
    pub fn par_for_each(&mut self, visit: impl Fn(Entity, &mut R, Entity) + Sync) {
        let Some(graph) = self.graph.filter(|it| it.len() > 0) else { return };
        let mut jobs: Vec<_> = self.lend().chunks_mut(MAX_CHUNK_ROWS).enumerate().collect();
        par_jobs(&mut jobs, (), |(), (job, values)| {
            for (pair, value) in (*job * MAX_CHUNK_ROWS..).zip(values.iter_mut()) {
                let [source, target] = graph.ends(pair);
                visit(source, value, target);
            }
        });
    }

    #[inline]
    fn lend(&mut self) -> &mut [R] {
        self.stamp.take().into_iter().for_each(Stamp::clear);
        self.values
    }
}

/// The targets of one source, or the sources of one target, in order.
#[must_use = "an iterator does nothing until it is consumed"]
pub struct Related<'w, R: Relation> {
    pairs: Pairs<'w>,
    values: &'w [R],
}

impl<'w, R: Relation> Related<'w, R> {
    /// Yields each entity with the data of its pair.
    #[inline]
    pub fn with_data(
        self,
    ) -> impl DoubleEndedIterator<Item = (Entity, &'w R)> + ExactSizeIterator + Clone {
        self.pairs.map(|(pair, entity)| (entity, &self.values[pair]))
    }

    /// Whether no entity is left.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<R: Relation> Iterator for Related<'_, R> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.pairs.next().map(|it| it.1)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.pairs.size_hint()
    }
}

impl<R: Relation> DoubleEndedIterator for Related<'_, R> {
    #[inline]
    fn next_back(&mut self) -> Option<Entity> {
        self.pairs.next_back().map(|it| it.1)
    }
}

impl<R: Relation> ExactSizeIterator for Related<'_, R> {}
impl<R: Relation> FusedIterator for Related<'_, R> {}

impl<R: Relation> Clone for Related<'_, R> {
    fn clone(&self) -> Self {
        Self { pairs: self.pairs.clone(), values: self.values }
    }
}

impl<R: Relation> fmt::Debug for Related<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<R: Relation> fmt::Debug for Relations<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Relations").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<R: Relation> fmt::Debug for RelationsMut<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RelationsMut").field(&self.as_readonly()).finish()
    }
}

/// Query data that yields an entity's targets, as a [`Related`] that may be empty. A chunk yields
/// the [`Relations`].
///
/// The filter `With<Targets<R>>` selects the entities that have a target, and `Without<Targets<R>>`
/// the others. Such filters look each entity up, and do not keep two queries apart.
///
/// ```
/// # use throng::prelude::*;
/// use throng::{Relation, Sources, Targets};
///
/// #[derive(Relation)]
/// struct Hunts;
///
/// let mut world = World::new();
/// let [fox, hare] = [(); 2].map(|()| world.spawn(()));
/// world.relate(fox, Hunts, hare)?;
///
/// assert!(world.query::<Targets<Hunts>>().get(fox)?.eq([hare]));
/// assert!(world.query_filtered::<Entity, Without<Sources<Hunts>>>().iter().eq([fox]));
/// # Ok::<(), EntityError>(())
/// ```
pub struct Targets<R>(PhantomData<fn() -> R>);

/// Like [`Targets`], for the entities of which this one is a target. `Sources<ChildOf>` are its
/// children.
pub struct Sources<R>(PhantomData<fn() -> R>);

macro_rules! terms {
    ($($term:ident: $list:ident, $end:expr;)*) => {$(
        impl<R: Relation> ReadOnlyData for $term<R> {}

        crate::delegate_query_data! {
            #[allow(unsafe_code)]
            impl[R: Relation] $term<R> where [] {
                parts: (Entity, RelationView<R>),
                read_only: $term<R>,
                item<'w>: Related<'w, R> =
                    |(entity, StorageView(storage))| Relations::of(storage).$list(entity),
                slices<'w>: Relations<'w, R> = |(_, StorageView(storage))| Relations::of(storage),
            }
        }

        terms!(@filter With<$term<R>>, $end, true);
        terms!(@filter Without<$term<R>>, $end, false);
    )*};
    // Pairs come and go only in a batch, so a filter borrows nothing.
    (@filter $filter:ty, $end:expr, $wanted:literal) => {
        impl<R: Relation> Term for $filter {
            type Columns = ();
            const MASKED: bool = true;

            fn declare(access: &mut QueryAccess) -> ArchetypeFilter {
                access.named_relations.push(RelationInfo::of::<R>());
                ArchetypeFilter::any()
            }

            fn locate(_page: PageView<'_>) {}

            fn rows((): (), view: ChunkView<'_>) -> RowMask {
                let rows = related_rows(view.storage.relations.graph::<R>(), view, $end);
                if $wanted { rows } else { !rows }
            }

            #[inline]
            fn holds((): (), view: ChunkView<'_>, row: usize) -> bool {
                let entity = view.storage.entities_in(view.chunk)[row];
                view.storage.relations.related::<R>(entity, $end).next().is_some() == $wanted
            }
        }
    };
}

terms! {
    Targets: targets, End::Source;
    Sources: sources, End::Target;
}

/// The rows whose entities are the given end of a pair.
fn related_rows(graph: Option<&Graph>, view: ChunkView<'_>, end: End) -> RowMask {
    let mut rows = RowMask::NONE;
    let Some(graph) = graph.filter(|it| it.len() > 0) else { return rows };
    for (row, &entity) in view.storage.entities_in(view.chunk).iter().enumerate() {
        if graph.pairs(entity, end).len() > 0 {
            rows.insert(row);
        }
    }
    rows
}
