//! Turning a world into a save.

use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;

use super::format::{Body, SavedChunk, SavedColumn, SavedType, SavedValues};
use super::frame::{MAX_LENGTH, write_frame};
use crate::encoding::values::ValueWriter;
use crate::layout::Storage;
use crate::layout::ids::{ChunkId, ComponentId};
use crate::layout::mask::RowMask;
use crate::{SaveError, World};

impl World {
    /// Writes the state, which is all that a [snapshot](Self::snapshot) holds. Nothing is written
    /// if a value cannot be serialized. For a path, [`SaveFile`](crate::SaveFile) is safer.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, serde::Serialize, serde::Deserialize)]
    /// struct Height(f32);
    ///
    /// let mut world = World::new();
    /// let oak = world.spawn(Height(30.5));
    /// let mut save = Vec::new();
    /// world.save(&mut save)?;
    ///
    /// let mut loaded = World::new();
    /// loaded.load(&save[..], &throng::Schema::new().component::<Height>())?;
    /// assert_eq!(loaded.get::<Height>(oak).unwrap().0, 30.5);
    /// assert_eq!(loaded.state_hash()?, world.state_hash()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, writer: impl Write) -> Result<(), SaveError> {
        self.check_can_save()?;
        let values = &mut ValueWriter::default();
        // Values that vary in form, as those with a field that is sometimes left out do, show their
        // whole shape in the first pass and are written in the second.
        for _ in 0..2 {
            let body = self.body(values)?;
            let Some(shapes) = values.shapes() else { continue };
            let bytes = postcard::to_stdvec(&(shapes, body)).expect("a body has known lengths");
            if bytes.len() as u64 > MAX_LENGTH {
                return Err(SaveError::TooLarge(MAX_LENGTH));
            }
            self.resources.end_set_up();
            return Ok(write_frame(&bytes, writer)?);
        }
        Err(SaveError::Value("World", "some `Serialize` gives another form at each call".into()))
    }

    fn body(&self, values: &mut ValueWriter) -> Result<Body, SaveError> {
        let storage = &self.storage;
        let mut types = Types { storage, listed: Vec::new() };
        let columns_of = |page: &crate::layout::page::Page| {
            storage.registry.by_name(&storage.archetypes.tables[page.table].columns)
        };
        let pages = (storage.pages.pages.iter().map(columns_of))
            .map(|columns| columns.into_iter().map(|it| types.position(it)).collect())
            .collect();
        let mut chunks: Vec<_> =
            storage.live_chunks().map(|(chunk, header)| (header.position, chunk)).collect();
        chunks.sort_unstable();
        let chunks = chunks
            .into_iter()
            .map(|(_, chunk)| save_chunk(chunk, &mut types, values))
            .collect::<Result<_, _>>()?;
        let (generations, free) = storage.entities.saved();
        Ok(Body {
            tick: self.tick,
            change_version: storage.version.load(Relaxed) + 1,
            generations,
            free,
            components: types.into_saved(),
            pages,
            chunks,
            children: storage
                .entities
                .iter()
                .flat_map(|it| self.children(it))
                .map(|it| it.index())
                .collect(),
            resources: self
                .resources
                .state()
                .iter()
                .map(|it| it.1.saved(values))
                .collect::<Result<_, _>>()?,
            removed_resources: self.resources.history.removed.iter().cloned().collect(),
            queues: self.saved_queues(values)?,
            last_runs: self.saved_last_runs(),
            locals: self.saved_locals(values)?,
        })
    }
}

/// The component types that the save uses, in the order of their first use in it.
struct Types<'a> {
    storage: &'a Storage,
    listed: Vec<ComponentId>,
}

impl Types<'_> {
    fn position(&mut self, component: ComponentId) -> u32 {
        let found = self.listed.iter().position(|&it| it == component);
        found.unwrap_or_else(|| {
            self.listed.push(component);
            self.listed.len() - 1
        }) as u32
    }

    fn into_saved(self) -> Vec<SavedType> {
        let registry = &self.storage.registry;
        let saved =
            |it| SavedType { name: registry.name(it).to_owned(), version: registry[it].version };
        self.listed.into_iter().map(saved).collect()
    }
}

fn save_chunk(
    chunk: ChunkId,
    types: &mut Types<'_>,
    writer: &mut ValueWriter,
) -> Result<SavedChunk, SaveError> {
    let storage = types.storage;
    let header = &storage.chunks[chunk];
    let mut columns = Vec::new();
    for component in storage.registry.by_name(&storage.archetype_of(header.group).components) {
        let (info, track) =
            (&storage.registry[component], storage.pages.track(chunk.page(), component));
        let encoded = |rows: usize, writer: &mut ValueWriter| {
            let mut values = (0..rows).filter_map(|row| storage.value(chunk.slot(row), component));
            values.try_for_each(|value| value.encode(writer)).map(|()| writer.end_run())
        };
        columns.push(SavedColumn {
            component: types.position(component),
            change_version: track.version(chunk).load(Relaxed),
            disabled: (RowMask::first(header.len()) & !track.enabled_rows(chunk)).0,
            values: match &track.chunk_values {
                _ if info.transient => SavedValues::Absent,
                Some(values) => values
                    .encode(chunk.window(), writer)?
                    .map_or(SavedValues::Absent, SavedValues::One),
                None if info.is_shared() || info.stride() == 0 => {
                    SavedValues::One(encoded(1, writer)?)
                }
                None => SavedValues::EachRow(encoded(header.len(), writer)?),
            },
        });
    }
    let entities = storage.entities_in(chunk).iter().map(|entity| entity.index()).collect();
    Ok(SavedChunk {
        id: chunk.index() as u32,
        rows_version: header.rows_version,
        entities,
        columns,
    })
}
