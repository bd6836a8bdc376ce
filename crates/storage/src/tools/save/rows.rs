//! Building a storage from the rows of a save.
//!
//! A chunk gets back the rank that it had, if the present types allow it, and then the world
//! continues exactly. Otherwise its rows are appended to their group like those of any spawn.
//! Either way chunks are packed into their pages, so memory follows the rows in the file.

use std::sync::atomic::Ordering::Relaxed;

use super::footprint::Footprint;
use super::format::{Body, SavedChunk, SavedColumn, SavedIds, SavedValues};
use crate::base::erased::AnyBox;
use crate::base::panics::AbortOnUnwind;
use crate::encoding::save_error::corrupt;
use crate::layout::entities::{Entities, Place};
use crate::layout::free_list::IdRun;
use crate::layout::ids::{CHUNK_ROWS, ChunkId, GroupId, MAX_PAGES, Rank};
use crate::layout::mask::RowMask;
use crate::layout::storage::Storage;
use crate::parts::events::queues::Events;
use crate::types::catalog::Loader;
use crate::types::info::Kind;
use crate::types::input::{SavedType, unreadable};
use crate::types::registry::ComponentId;
use crate::{Entity, LoadError};

pub(super) struct RowLoader<'a> {
    storage: Storage,
    loader: &'a Loader<'a>,
    /// By position in the save; `None` if it is discarded.
    types: Vec<Option<(&'a SavedType, ComponentId)>>,
    budget: u64,
    spent: u64,
}

struct LoadedColumn<'a> {
    component: ComponentId,
    saved: &'a SavedColumn,
    /// One for each row, or the one that they share; `None` for a chunk component that is not set.
    values: Option<AnyBox>,
}

impl<'a> RowLoader<'a> {
    /// `budget` is the most bytes that the rows may take.
    pub(super) fn load(
        body: &'a Body,
        loader: &'a Loader<'a>,
        budget: u64,
        events: &mut Events,
    ) -> Result<Storage, LoadError> {
        let mut storage = Storage::new();
        let mut types = Vec::new();
        for saved in &body.components {
            let info = loader.catalog.find(&loader.catalog.components, saved)?;
            types.push(info.map(|it| (saved, storage.registry.add_component(it, events))));
        }
        let mut loader = Self { storage, loader, types, budget, spent: 0 };
        let windows = loader.claim_windows(&body.chunks, body.ids.indices)?;
        loader.storage.entities = Entities::loading(body.ids.indices);
        for (chunk, window) in body.chunks.iter().zip(windows) {
            loader.add_chunk(chunk, window)?;
        }

        let mut storage = loader.storage;
        load_dead_ids(&body.ids, &mut storage.entities).map_err(corrupt)?;
        storage.anchors.lock().extend(body.anchors.iter().cloned());
        *storage.version.get_mut() = body.change_version.max(1);
        storage.sweep_groups();
        Ok(storage)
    }

    fn saved_type(&self, position: u32) -> Result<Option<(&'a SavedType, ComponentId)>, LoadError> {
        self.types
            .get(position as usize)
            .copied()
            .ok_or_else(|| corrupt(format!("there is no component {position}")))
    }

    /// The present components of a chunk, sorted.
    fn components_of(&self, chunk: &SavedChunk) -> Result<Vec<ComponentId>, LoadError> {
        let mut components = Vec::new();
        for column in &chunk.columns {
            components.extend(self.saved_type(column.component)?.map(|(_, id)| id));
        }
        components.sort_unstable();
        if let Some(pair) = components.windows(2).find(|pair| pair[0] == pair[1]) {
            let name = self.storage.registry.name(pair[0]);
            return Err(corrupt(format!("a chunk has `{name}` twice")));
        }
        Ok(components)
    }

    /// Pays for all chunks before any takes memory, and then gives each a window, by rank.
    fn claim_windows(
        &mut self,
        chunks: &[SavedChunk],
        indices: u32,
    ) -> Result<Vec<ChunkId>, LoadError> {
        let mut footprint = Footprint::new(&self.storage.registry, indices as usize);
        let mut ranked = Vec::new();
        for (position, chunk) in chunks.iter().enumerate() {
            let (rows, components) = (chunk.entities.len(), self.components_of(chunk)?);
            if !(1..=CHUNK_ROWS).contains(&rows) {
                return Err(corrupt(format!("a chunk has {rows} rows")));
            }
            footprint.add_chunk(&components, rows);
            ranked.push((chunk.rank, position, components));
        }
        let (bytes, pages) = (footprint.bytes(), footprint.pages());
        self.spend(bytes)?;
        if pages > MAX_PAGES {
            return Err(too_many_pages());
        }
        ranked.sort_unstable();
        let (storage, mut windows) = (&mut self.storage, vec![ChunkId::default(); chunks.len()]);
        for (_, position, components) in ranked {
            let archetype = storage.archetypes.find_or_add(&components, &storage.registry);
            windows[position] = storage.claim_window(storage.archetypes.list[archetype].table);
        }
        Ok(windows)
    }

    /// `window` has been claimed for the chunk.
    fn add_chunk(&mut self, saved: &SavedChunk, window: ChunkId) -> Result<(), LoadError> {
        let versions = saved.columns.iter().map(|column| column.change_version);
        if saved.rows_version == 0
            || versions.fold(saved.rows_version, u64::max) >= self.loader.change_version
        {
            return Err(corrupt("a chunk has an impossible change version"));
        }
        let mut columns = self.decode_columns(saved)?;
        let group = self.group_of(&columns);
        let rank = Rank::new(saved.rank as usize);
        let is_in_place = self.fits_in_place(group, rank);
        if !is_in_place && self.storage.sections.count() == MAX_PAGES {
            return Err(too_many_pages());
        }
        let entities = &mut self.storage.entities;
        saved
            .entities
            .iter()
            .try_for_each(|&entity| entities.load_living(entity))
            .map_err(corrupt)?;

        let guard = AbortOnUnwind;
        if is_in_place {
            self.storage.begin_chunk(window, group, rank);
        } else {
            self.storage.free_window(window);
        }
        // Rows that join a chunk must not make its earlier ones look older than they are.
        let last = self.storage.groups.list[group].chunks.last();
        let earlier =
            last.filter(|_| !is_in_place).map_or(0, |&it| self.storage.chunks[it].rows_version);
        *self.storage.version.get_mut() = saved.rows_version.max(earlier);
        for (row, &entity) in saved.entities.iter().enumerate() {
            self.place_row(group, entity, row, &mut columns);
        }
        std::mem::forget(guard);

        for LoadedColumn { component, values, .. } in columns.into_iter().filter(|_| is_in_place) {
            let Storage { pages, drops, .. } = &mut self.storage;
            let column = pages.column_id(window.page(), component);
            if let Some(all) = &mut pages.columns[column].chunk_values {
                all.set(window.window(), values, drops);
            }
        }
        Ok(())
    }

    /// Sorted by component.
    fn decode_columns<'s>(
        &mut self,
        chunk: &'s SavedChunk,
    ) -> Result<Vec<LoadedColumn<'s>>, LoadError> {
        let (mut columns, rows) = (Vec::new(), chunk.entities.len());
        for saved in &chunk.columns {
            let Some((of_type, component)) = self.saved_type(saved.component)? else { continue };
            let (loader, info) = (self.loader, self.storage.registry.info(component));
            let load =
                |run, count, repeats| loader.values(info.descriptor, of_type, run, count, repeats);
            let refuse = |cause| Err(unreadable(of_type, cause));
            let values = match (info.kind, &saved.values) {
                (Kind::Row, SavedValues::EachRow(run)) if !info.transient => {
                    Some(load(run, rows, false)?)
                }
                (Kind::Row, SavedValues::One(run)) if !info.transient => {
                    // A value that was shared is decoded once for each row, and may own memory.
                    self.spend(run.0.len() as u64 * rows as u64)?;
                    Some(load(run, rows, true)?)
                }
                (Kind::Row, _) if info.descriptor.traits.has_default() => {
                    info.descriptor.defaults(rows).ok()
                }
                (Kind::Row, _) => refuse("it has no saved values, and its type has no `Default`")?,
                (_, SavedValues::One(run)) if !info.transient => Some(load(run, 1, false)?),
                (Kind::Shared(_), _) => refuse("it was not saved as a shared component")?,
                (_, SavedValues::EachRow(_)) => refuse("it was not saved as a chunk component")?,
                _ => None,
            };
            columns.push(LoadedColumn { component, saved, values });
        }
        columns.sort_unstable_by_key(|column| column.component);
        Ok(columns)
    }

    fn group_of(&mut self, columns: &[LoadedColumn<'_>]) -> GroupId {
        let storage = &mut self.storage;
        let components: Vec<_> = columns.iter().map(|column| column.component).collect();
        let archetype = storage.archetypes.find_or_add(&components, &storage.registry);
        let shared = columns.iter().filter_map(|LoadedColumn { component, values, .. }| {
            let info = Some(&storage.registry[*component]).filter(|it| it.is_shared())?;
            Some(storage.shared.intern(*component, info, values.as_ref()?.as_slice()))
        });
        let shared: Vec<_> = shared.collect();
        storage.find_or_add_group(archetype, &shared)
    }

    /// Whether the group's next chunk can have this rank.
    fn fits_in_place(&self, group: GroupId, rank: Rank) -> bool {
        let storage = &self.storage;
        let table = &storage.archetypes.tables[storage.archetype_of(group).table];
        let last = storage.groups.list[group].chunks.last();
        storage.sections.is_free(&table.open_sections, rank)
            && last.is_none_or(|&last| storage.chunks[last].len() == CHUNK_ROWS)
    }

    fn spend(&mut self, bytes: u64) -> Result<(), LoadError> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > self.budget { Err(LoadError::TooLarge(self.budget)) } else { Ok(()) }
    }

    fn place_row(
        &mut self,
        group: GroupId,
        entity: Entity,
        row: usize,
        columns: &mut [LoadedColumn<'_>],
    ) {
        let location = self.storage.push_row(group, entity);
        self.storage.entities.set_place(entity, Place::Row(location));
        for LoadedColumn { component, saved, values, .. } in columns {
            let column = self.storage.pages.column(location.page(), *component);
            if row == 0 || location.row() == 0 {
                column.version(location.chunk()).fetch_max(saved.change_version, Relaxed);
            }
            column.set_enabled(location, !RowMask(saved.disabled).contains(row));
            if let Some(values) =
                values.as_mut().filter(|_| self.storage.registry[*component].is_row())
            {
                self.storage.fill(location, *component, values);
            }
        }
    }
}

fn load_dead_ids(ids: &SavedIds, entities: &mut Entities) -> Result<(), String> {
    let mut runs = Vec::new();
    for &(first, step) in &ids.free {
        let last = step.saturating_add(first.index.into());
        let last_index =
            last.try_into().map_err(|_| format!("free entity id {last} is out of range"))?;
        runs.push(IdRun { first, last_index });
    }
    entities.load_dead(runs.into_iter().flat_map(IdRun::ids), &ids.retired)
}

fn too_many_pages() -> LoadError {
    corrupt("it has more pages than a world can")
}
