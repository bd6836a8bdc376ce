//! Changing every entity that a filter selects.

use std::cell::Cell;
use std::panic::Location;

use super::batch::open::Batch;
use crate::layout::ids::ChunkId;
use crate::layout::mask::RowMask;
use crate::parts::journal::Origin;
use crate::types::component::require_enable_bits;
use crate::types::info::BundleType;
use crate::{Bundle, Enableable, Entity, EntityError, QueryFilter, Shared, SharedComponent, World};

/// The entities that passed a filter, from [`World::all`], and one change to make to them all.
///
/// The outcome is that of changing them one by one, by ascending index. Tags and shared values are
/// changed by relabelling whole chunks, which copies at most one partly filled chunk per group.
/// (Chunks that enable bits select in part, and tracked tags, are still handled row by row.)
///
/// ```
/// # use throng::prelude::*;
/// #[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
/// struct Team(u8);
/// #[derive(Component, Clone)]
/// struct Routed;
///
/// let mut world = World::new();
/// world.spawn_batch((0..1000).map(|soldier| Shared(Team((soldier % 2) as u8))));
/// world.all::<()>().sharing(&Team(1)).insert(Routed);
/// assert_eq!(world.all::<With<Routed>>().despawn(), 500);
/// ```
#[must_use = "a selection changes nothing until one of its methods is called"]
pub struct Selection<'w> {
    world: &'w mut World,
    chunks: Vec<(ChunkId, RowMask)>,
    origin: Origin,
}

impl World {
    /// Selects every entity that passes the filter, for a change to all of them.
    #[track_caller]
    pub fn all<F: QueryFilter + 'static>(&mut self) -> Selection<'_> {
        let origin = self.journal.origin(Location::caller());
        Selection::new::<F>(self, 0, origin)
    }
}

impl<'w> Selection<'w> {
    /// `World::all` for a system that last ran at the version `last_run`.
    #[doc(hidden)]
    pub fn new<F: QueryFilter + 'static>(
        world: &'w mut World,
        last_run: u64,
        origin: Origin,
    ) -> Self {
        if F::READS_VERSIONS {
            world.watch_for_simulation(&crate::query::access::QueryAccess::of::<F>());
        }
        let query = world.query_since::<(), F>(last_run);
        let chunks = query.selected_rows().filter(|(_, rows)| *rows != RowMask::NONE).collect();
        Self { world, chunks, origin }
    }

    /// Keeps only the entities that have this shared value.
    pub fn sharing<T: SharedComponent>(mut self, value: &T) -> Self {
        let storage = &self.world.storage;
        let component = storage.registry.component_id(std::any::TypeId::of::<Shared<T>>());
        self.chunks.retain(|&(chunk, _)| {
            component.and_then(|it| storage.shared_as(chunk, it)) == Some(value)
        });
        self
    }

    /// Inserts a clone of the bundle into each. Returns the refusals, which only a
    /// [`ChildOf`](crate::ChildOf) in the bundle can cause.
    #[track_caller]
    pub fn insert<B: Bundle + Clone>(self, bundle: B) -> Vec<EntityError> {
        let mut memory = std::mem::MaybeUninit::uninit();
        let labels = crate::types::payload::Payload::new(&mut memory, bundle.clone());
        self.change(
            |batch, chunk| batch.insert_by_relabelling(chunk, &labels),
            |batch, entity| batch.insert(entity, batch.stage(bundle.clone())),
        )
    }

    /// Removes from each those of the bundle's components that it has.
    #[track_caller]
    pub fn remove<B: Bundle>(self) {
        let bundle = BundleType::of::<B>();
        self.change(
            |batch, chunk| batch.remove_by_relabelling(chunk, bundle),
            |batch, entity| batch.remove(entity, bundle),
        );
    }

    /// Despawns each as [`World::despawn`] does, and returns how many entities went.
    pub fn despawn(self) -> usize {
        let count = Cell::new(0);
        // An entity that went with its ancestor is refused, and that is as it should be.
        self.change(
            |_, _| false,
            |batch, entity| {
                let before = batch.world.len();
                batch.despawn(entity).map(|()| count.set(count.get() + before - batch.world.len()))
            },
        );
        count.get()
    }

    /// Switches the component on or off in each that has it.
    pub fn set_enabled<T: Enableable>(self, enabled: bool) {
        require_enable_bits::<T>();
        let storage = &mut self.world.storage;
        let version = *storage.version.get_mut();
        let Some(component) = storage.registry.component_id(std::any::TypeId::of::<T>()) else {
            return;
        };
        for (chunk, rows) in self.chunks {
            let column = storage.pages.column(chunk.page(), component);
            if column.is_in(chunk) {
                column.enable_bits[chunk.window()].set_rows(rows, enabled);
                column.mark_each(chunk, rows, version);
            }
        }
    }

    /// Offers each wholly selected chunk to `relabel`, and passes the other entities to `one`.
    fn change(
        self,
        relabel: impl Fn(&mut Batch<'_, '_>, ChunkId) -> bool,
        one: impl Fn(&mut Batch<'_, '_>, Entity) -> Result<(), EntityError>,
    ) -> Vec<EntityError> {
        Batch::run(self.world, |batch| {
            batch.origin = self.origin;
            let mut entities = Vec::new();
            for (chunk, rows) in self.chunks {
                let is_whole = rows.count() == batch.world.storage.chunks[chunk].len();
                if !(is_whole && relabel(batch, chunk)) {
                    let of_chunk = batch.world.storage.entities_in(chunk);
                    entities.extend(rows.rows().map(|row| of_chunk[row]));
                }
            }
            entities.sort_unstable();
            entities.into_iter().filter_map(|entity| one(batch, entity).err()).collect()
        })
    }
}
