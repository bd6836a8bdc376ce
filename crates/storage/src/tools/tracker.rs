//! Keeping something outside the simulation in step with a world.
//!
//! A version is never used twice in a lineage, and the tracker ends the present one each time it
//! looks. So an entity whose row has the version that the tracker saw has the values that it saw,
//! however often the world has been restored since. The same holds for a chunk.

use std::sync::atomic::Ordering::Relaxed;

use crate::layout::ids::{ChunkId, Rank};
use crate::layout::mask::RowMask;
use crate::layout::page::Column;
use crate::layout::storage::{Storage, WorldId};
use crate::query::access::QueryAccess;
use crate::query::cache::{Cache, MaybeOwned};
use crate::query::pass::Columns;
use crate::query::term::Versions;
use crate::types::info::ComponentInfo;
use crate::{Entity, Query, QueryFilter, ReadOnlyData, World};

/// Remembers which entities match a query, and tells which have entered it, changed or left it
/// since. It is for what lives outside the simulation, such as a physics world or a scene graph.
///
/// The cause does not matter: commands, an overwrite, an enable bit, a restore, a load, or even
/// another world in the place of the last. In a read-only schedule, take [`Changes`] as a parameter.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component, Clone, Debug, PartialEq)]
/// struct Radius(u8);
///
/// let mut world = World::new();
/// let [ball, rock] = [world.spawn(Radius(1)), world.spawn(Radius(2))];
/// let snapshot = world.snapshot()?;
/// let mut tracker = throng::Tracker::<&Radius>::new();
/// assert_eq!(tracker.changes(&world).entered().count(), 2);
///
/// world.insert(ball, Radius(5))?;
/// world.despawn(rock)?;
/// assert!(tracker.changes(&world).left().eq([rock]));
///
/// world.restore(&snapshot)?;
/// let changes = tracker.changes(&world);
/// assert!(changes.entered().eq([(rock, &Radius(2))]));
/// assert!(changes.changed().eq([(ball, &Radius(1))]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Each call reads a few words for each matching chunk, and otherwise only chunks that have changed.
/// It keeps 16 bytes for each row of those chunks. No hash or result of the simulation depends on it.
pub struct Tracker<D: ReadOnlyData, F: QueryFilter = ()> {
    cache: Cache<Columns<D, F>>,
    memory: Memory,
}

/// What a [`Tracker`] has found, and a parameter for the systems of a read-only schedule, each of
/// which then has a tracker of its own.
///
/// An entity is in at most one of the three lists, which are sorted by entity. One that came and
/// went between two looks is in none.
pub struct Changes<'w, D: ReadOnlyData, F: QueryFilter = ()> {
    query: Query<'w, D, F>,
    news: &'w News,
}

impl<D: ReadOnlyData, F: QueryFilter> Tracker<D, F> {
    /// A tracker that has seen nothing. This does not build if `F` has a `Changed`.
    pub fn new() -> Self {
        const {
            assert!(
                !F::READS_VERSIONS,
                "a tracker finds changes itself; take `Changed` out of its filter, and fetch the component"
            );
        }
        let components = QueryAccess::of::<D>().components;
        Self { cache: Cache::new::<(D, F)>(), memory: Memory { components, ..Memory::default() } }
    }

    /// What has happened since the last call. At the first, every match has entered.
    pub fn changes<'w>(&'w mut self, world: &'w World) -> Changes<'w, D, F> {
        let storage = &world.storage;
        if !self.cache.matches.is_for(storage) {
            self.cache = Cache::new::<(D, F)>();
        }
        let versions = Versions { last_run: 0, now: storage.version.fetch_add(1, Relaxed) };
        let query = Query::new(storage, MaybeOwned::Borrowed(&mut self.cache), versions);
        self.memory.update(storage, &mut query.selected_rows());
        Changes { query, news: &self.memory.news }
    }
}

impl<D: ReadOnlyData, F: QueryFilter> Default for Tracker<D, F> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'w, D: ReadOnlyData, F: QueryFilter> Changes<'w, D, F> {
    /// The entities that match now and did not before, with their items.
    pub fn entered(&self) -> impl ExactSizeIterator<Item = (Entity, D::Item<'_>)> {
        self.items(&self.news.entered)
    }

    /// The entities that still match, and for which a component that `D` names may have changed, as
    /// [`Changed`](crate::Changed) counts that. After a load, all of them have.
    ///
    /// After a restore, an id may belong to something else than before. It is then listed here, so
    /// apply the whole item.
    pub fn changed(&self) -> impl ExactSizeIterator<Item = (Entity, D::Item<'_>)> {
        self.items(&self.news.changed)
    }

    /// The entities that matched before and do not now. They may be dead.
    pub fn left(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.news.left.iter().copied()
    }

    /// Whether no entity has entered, changed or left.
    pub fn is_empty(&self) -> bool {
        self.news.entered.is_empty() && self.news.changed.is_empty() && self.news.left.is_empty()
    }

    /// All the entities that match now.
    pub fn query(&self) -> &Query<'w, D, F> {
        &self.query
    }

    fn items(&self, entities: &[Entity]) -> impl ExactSizeIterator<Item = (Entity, D::Item<'_>)> {
        entities.iter().map(|&it| (it, self.query.get(it).expect("the query selected it")))
    }
}

crate::debug_by_name! {
    [D: ReadOnlyData, F: QueryFilter] Tracker<D, F>;
    [D: ReadOnlyData, F: QueryFilter] Changes<'_, D, F>;
}

/// The part of a tracker that is the same for all query types.
#[derive(Default)]
struct Memory {
    components: Vec<&'static ComponentInfo>,
    /// The lineage and the timeline of the last look.
    history: Option<(WorldId, u64)>,
    /// By rank, which unlike a chunk's id outlasts a compaction.
    chunks: Vec<SeenChunk>,
    spare: Vec<SeenChunk>,
    news: News,
}

/// An entity, and the latest version of its tracked components.
type Row = (Entity, u64);

/// No chunk or row has this version.
const UNKNOWN: u64 = u64::MAX;

struct SeenChunk {
    rank: Rank,
    rows_version: u64,
    /// The latest version of its rows and its tracked components.
    version: u64,
    selected: RowMask,
    /// Only the selected ones mean anything.
    rows: Vec<Row>,
}

#[derive(Default)]
struct News {
    /// What the rows that differ held before, and what they hold now.
    before: Vec<Row>,
    after: Vec<Row>,
    entered: Vec<Entity>,
    changed: Vec<Entity>,
    left: Vec<Entity>,
}

impl Memory {
    /// `matches` are the query's chunks by rank, each with its selected rows.
    fn update(&mut self, storage: &Storage, matches: &mut dyn Iterator<Item = (ChunkId, RowMask)>) {
        let is_restored = self.follow_history(storage);
        let ids = self.components.iter().filter_map(|it| storage.registry.component_id(it.type_id));
        let (ids, mut columns): (Vec<_>, _) = (ids.collect(), Vec::new());
        std::mem::swap(&mut self.chunks, &mut self.spare);
        let mut earlier = self.spare.drain(..).peekable();
        for (chunk, selected) in matches {
            let rank = storage.chunks[chunk].rank;
            while let Some(gone) = earlier.next_if(|it| it.rank < rank) {
                self.news.before.extend(gone.selected_rows());
            }
            let mut seen = earlier.next_if(|it| it.rank == rank).unwrap_or(SeenChunk::new(rank));
            columns.clear();
            let of_page = ids.iter().map(|&id| storage.pages.column(chunk.page(), id));
            columns.extend(of_page.filter(|column| column.is_in(chunk)));
            seen.update(storage, (chunk, selected), &columns, is_restored, &mut self.news);
            self.chunks.push(seen);
        }
        earlier.for_each(|gone| self.news.before.extend(gone.selected_rows()));
        self.news.pair_up();
    }

    /// Returns whether versions may have gone back since the last look.
    fn follow_history(&mut self, storage: &Storage) -> bool {
        let history = (storage.lineage.clone(), storage.timeline);
        let last = self.history.replace(history);
        if last == self.history {
            return false;
        }
        self.components.iter().for_each(|info| storage.watch(info.descriptor.stable_name()));
        // A restore brings back the versions of a transient component, but not its values.
        let is_transient = self.components.iter().any(|info| info.transient);
        if is_transient || last.is_some_and(|(lineage, _)| lineage != storage.lineage) {
            for chunk in &mut self.chunks {
                chunk.rows_version = UNKNOWN;
                chunk.rows.iter_mut().for_each(|row| row.1 = UNKNOWN);
            }
        }
        true
    }
}

impl SeenChunk {
    fn new(rank: Rank) -> Self {
        let (selected, rows) = (RowMask::NONE, Vec::new());
        Self { rank, rows_version: UNKNOWN, version: UNKNOWN, selected, rows }
    }

    fn selected_rows(&self) -> impl Iterator<Item = Row> {
        self.selected.rows().map(|row| self.rows[row])
    }

    fn update(
        &mut self,
        storage: &Storage,
        (chunk, selected): (ChunkId, RowMask),
        columns: &[&Column],
        is_restored: bool,
        news: &mut News,
    ) {
        let rows_version = storage.chunks[chunk].rows_version;
        let version = columns.iter().map(|it| it.written(chunk)).fold(rows_version, u64::max);
        let written = if rows_version != self.rows_version || is_restored && version != self.version
        {
            RowMask::ALL
        } else {
            let each = columns.iter().map(|it| storage.changed_rows(it, chunk, self.version));
            each.fold(RowMask::NONE, |all, rows| all | rows)
        };
        let unchanged = self.selected & selected & !written;
        let entities = storage.entities_in(chunk);
        self.rows.resize(self.rows.len().max(entities.len()), (Entity::DANGLING, UNKNOWN));
        for row in ((self.selected | selected) & !unchanged).rows() {
            let before = self.selected.contains(row).then(|| self.rows[row]);
            let after = selected.contains(row).then(|| {
                let each = columns.iter().map(|it| storage.row_version(it, chunk.location(row)));
                self.rows[row] = (entities[row], each.max().unwrap_or(0));
                self.rows[row]
            });
            if before != after {
                news.before.extend(before);
                news.after.extend(after);
            }
        }
        (self.rows_version, self.version, self.selected) = (rows_version, version, selected);
    }
}

impl News {
    /// An entity that is on both sides with one version has only gone to another row.
    fn pair_up(&mut self) {
        [&mut self.entered, &mut self.changed, &mut self.left].into_iter().for_each(Vec::clear);
        self.before.sort_unstable();
        self.after.sort_unstable();
        let mut before = self.before.drain(..).peekable();
        for (entity, version) in self.after.drain(..) {
            self.left
                .extend(std::iter::from_fn(|| before.next_if(|it| it.0 < entity)).map(|it| it.0));
            match before.next_if(|it| it.0 == entity) {
                None => self.entered.push(entity),
                Some((_, seen)) if seen != version => self.changed.push(entity),
                Some(_) => {}
            }
        }
        self.left.extend(before.map(|it| it.0));
    }
}
