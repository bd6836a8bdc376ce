//! Building a storage from the rows of a save.
//!
//! A chunk goes back to the window that it had, if the present types allow it, and then the world
//! continues exactly. Otherwise its rows are appended to their group like those of any spawn.
#![allow(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;

use super::error::corrupt;
use super::format::{Body, SavedChunk, SavedColumn, SavedType, SavedValues};
use super::input::Loading;
use super::schema::{ComponentLoader, Loaded};
use crate::batch::commit::AbortOnUnwind;
use crate::events::Events;
use crate::layout::Storage;
use crate::layout::chunk::Chunk;
use crate::layout::entities::{Entities, Place};
use crate::layout::ids::{
    CHUNK_ROWS, ChunkId, ComponentId, GroupId, MAX_PAGES, TableId, TrackId, WINDOWS,
};
use crate::layout::mask::RowMask;
use crate::{Entity, LoadError};

const PAGE_HEADERS: usize = WINDOWS * size_of::<Chunk>();

pub(super) struct RowLoader<'a> {
    storage: Storage,
    schema: &'a Loading<'a>,
    /// By position in the save; `None` if it is discarded.
    types: Vec<Option<(&'a SavedType, ComponentId, ComponentLoader)>>,
    change_version: u64,
    budget: u64,
    spent: u64,
}

struct Column<'a> {
    component: ComponentId,
    track_bytes: usize,
    saved: &'a SavedColumn,
    values: Loaded,
}

impl<'a> RowLoader<'a> {
    /// `budget` is the most bytes that the pages may take.
    pub(super) fn load(
        body: &'a mut Body,
        schema: &'a Loading<'a>,
        budget: u64,
        events: &mut Events,
    ) -> Result<Storage, LoadError> {
        let mut storage = Storage::new();
        storage.entities = Entities::loading(&body.generations, std::mem::take(&mut body.free));
        let mut types = Vec::new();
        for saved in &body.components {
            let loader = schema.loader(&schema.components, saved)?;
            types.push(
                loader.map(|it| (saved, storage.registry.add_component(it.info, events), it)),
            );
        }
        let change_version = body.change_version;
        let mut loader = Self { storage, schema, types, change_version, budget, spent: 0 };
        body.pages.iter().try_for_each(|columns| loader.add_page(columns))?;
        body.chunks.iter().try_for_each(|chunk| loader.add_chunk(chunk))?;

        let mut storage = loader.storage;
        storage.entities.check_loaded().map_err(corrupt)?;
        *storage.version.get_mut() = change_version.max(1);
        storage.sweep_groups();
        Ok(storage)
    }

    fn saved_type(
        &self,
        position: u32,
    ) -> Result<Option<(&'a SavedType, ComponentId, ComponentLoader)>, LoadError> {
        self.types
            .get(position as usize)
            .copied()
            .ok_or_else(|| corrupt(format!("there is no component {position}")))
    }

    fn add_page(&mut self, columns: &[u32]) -> Result<(), LoadError> {
        let mut tracks = Vec::new();
        for &position in columns {
            tracks.extend(self.saved_type(position)?.map(|(_, id, it)| (id, it.track_bytes)));
        }
        tracks.sort_unstable();
        tracks.dedup();
        let (components, track_bytes): (Vec<_>, Vec<_>) = tracks.into_iter().unzip();
        self.spend(1, PAGE_HEADERS + track_bytes.iter().sum::<usize>())?;
        let archetype = self.storage.archetypes.find_or_add(&components, &self.storage.registry);
        self.storage.add_page(self.storage.archetypes.list[archetype].table);
        Ok(())
    }

    fn add_chunk(&mut self, saved: &SavedChunk) -> Result<(), LoadError> {
        let rows = saved.entities.len();
        if !(1..=CHUNK_ROWS).contains(&rows) {
            return Err(corrupt(format!("a chunk has {rows} rows")));
        }
        let versions = saved.columns.iter().map(|column| column.change_version);
        if saved.rows_version == 0
            || versions.fold(saved.rows_version, u64::max) >= self.change_version
        {
            return Err(corrupt("a chunk has an impossible change version"));
        }
        let mut columns = self.decode_columns(saved)?;
        let group = self.group_of(&columns);
        let table = self.storage.archetype_of(group).table;
        let is_in_place = self.fits_in_place(saved, group, table);
        let window = is_in_place.then_some(ChunkId::new(saved.id as usize));
        self.pay_for_chunk(table, rows, &columns, window)?;
        let entities = saved.entities.iter().map(|&index| self.storage.entities.revive(index));
        let entities: Vec<_> = entities.collect::<Result<_, _>>().map_err(corrupt)?;

        let guard = AbortOnUnwind;
        if is_in_place {
            self.storage.occupy(ChunkId::new(saved.id as usize));
            self.storage.join_group(ChunkId::new(saved.id as usize), group);
        }
        // Rows that join a chunk must not make its earlier ones look older than they are.
        let last = self.storage.groups.list[group].chunks.last();
        let earlier =
            last.filter(|_| !is_in_place).map_or(0, |&it| self.storage.chunks[it].rows_version);
        *self.storage.version.get_mut() = saved.rows_version.max(earlier);
        for (row, entity) in entities.into_iter().enumerate() {
            self.place_row(group, entity, row, &mut columns);
        }
        std::mem::forget(guard);

        let chunk = ChunkId::new(saved.id as usize);
        for Column { component, values, .. } in columns.into_iter().filter(|_| is_in_place) {
            let track = self.storage.pages.track_id(chunk.page(), component);
            if let (Loaded::Chunk(Some(value)), Some(values)) =
                (values, &mut self.storage.pages.tracks[track].chunk_values)
            {
                values.set(chunk.window(), value);
            }
        }
        Ok(())
    }

    /// Sorted by component.
    fn decode_columns<'s>(&mut self, chunk: &'s SavedChunk) -> Result<Vec<Column<'s>>, LoadError> {
        let mut columns: Vec<Column<'s>> = Vec::new();
        for saved in &chunk.columns {
            let Some((of_type, component, loader)) = self.saved_type(saved.component)? else {
                continue;
            };
            if columns.iter().any(|column| column.component == component) {
                return Err(corrupt(format!(
                    "a chunk has `{}` twice",
                    self.storage.registry.name(component)
                )));
            }
            // A value that was shared is decoded once for each row, and may own memory.
            if let (SavedValues::One(bytes), true) = (&saved.values, loader.info.is_row()) {
                self.spend(0, bytes.len().saturating_mul(chunk.entities.len()))?;
            }
            let values = (loader.load)(self.schema, of_type, &saved.values, chunk.entities.len())?;
            columns.push(Column { component, track_bytes: loader.track_bytes, saved, values });
        }
        columns.sort_unstable_by_key(|column| column.component);
        Ok(columns)
    }

    fn group_of(&mut self, columns: &[Column<'_>]) -> GroupId {
        let storage = &mut self.storage;
        let components: Vec<_> = columns.iter().map(|column| column.component).collect();
        let archetype = storage.archetypes.find_or_add(&components, &storage.registry);
        let shared = columns.iter().filter_map(|column| match &column.values {
            Loaded::Shared(value) => Some(storage.shared.intern(column.component, &**value)),
            _ => None,
        });
        let shared: Vec<_> = shared.collect();
        storage.find_or_add_group(archetype, &shared)
    }

    /// Whether the chunk's old window is free and of the right table, and can be the group's next.
    fn fits_in_place(&self, saved: &SavedChunk, group: GroupId, table: TableId) -> bool {
        let (storage, chunk) = (&self.storage, ChunkId::new(saved.id as usize));
        let group = &storage.groups.list[group];
        storage.pages.pages.get(chunk.page().index()).is_some_and(|page| page.table == table)
            && chunk.window() < storage.archetypes.tables[table].windows_per_page
            && storage.chunks[chunk].len() == 0
            && saved.entities.len() <= group.chunk_rows
            && group
                .chunks
                .last()
                .is_none_or(|&last| storage.chunks[last].len() == group.chunk_rows)
    }

    /// Counts the memory that the chunk is about to take, before it does.
    fn pay_for_chunk(
        &mut self,
        table: TableId,
        rows: usize,
        columns: &[Column<'_>],
        window: Option<ChunkId>,
    ) -> Result<(), LoadError> {
        let (storage, table) = (&self.storage, &self.storage.archetypes.tables[table]);
        let values: usize = table.columns.iter().map(|&it| storage.registry[it].stride()).sum();
        let chunks = rows.div_ceil(table.chunk_rows);
        let new_rows = match window {
            Some(chunk) => {
                let needed = table.rows_for(chunk.page(), chunk.slot(0).row_in_page() + rows);
                needed.saturating_sub(storage.pages.pages[chunk.page()].rows())
            }
            // The first page doubles, and a later one is only added when the others are full.
            None => 2 * chunks * table.chunk_rows,
        };
        let new_pages = if window.is_some() { 0 } else { chunks };
        let is_new = |column: &&Column<'_>| {
            window.is_none_or(|chunk| {
                storage.pages.track_id(chunk.page(), column.component) == TrackId::default()
            })
        };
        let tracks: usize = columns.iter().filter(is_new).map(|it| it.track_bytes).sum();
        self.spend(new_pages, new_rows * (values + size_of::<Entity>()) + tracks)
    }

    fn spend(&mut self, pages: usize, bytes: usize) -> Result<(), LoadError> {
        self.spent = self.spent.saturating_add(bytes as u64);
        if self.spent > self.budget {
            return Err(LoadError::TooLarge(self.budget));
        }
        if self.storage.pages.pages.len() + pages > MAX_PAGES {
            return Err(corrupt("it has more pages than a world can"));
        }
        Ok(())
    }

    fn place_row(
        &mut self,
        group: GroupId,
        entity: Entity,
        row: usize,
        columns: &mut [Column<'_>],
    ) {
        let slot = self.storage.push_row(group, entity);
        self.storage.entities.set_place(entity, Place::Row(slot));
        for Column { component, saved, values, .. } in columns {
            let track = self.storage.pages.track(slot.page(), *component);
            track.version(slot.chunk()).fetch_max(saved.change_version, Relaxed);
            track.set_enabled(slot, !RowMask(saved.disabled).contains(row));
            if let Loaded::Rows(staged) = values {
                // SAFETY: The row is new, and a component's loader gives values of its own type.
                unsafe { staged.move_to(track.address(slot), 1) };
            }
        }
    }
}
