//! Turning a storage into the rows of a save.

use super::format::{SavedChunk, SavedColumn, SavedIds, SavedValues};
use crate::SaveError;
use crate::encoding::values::ValueWriter;
use crate::layout::entities::Outline;
use crate::layout::ids::ChunkId;
use crate::layout::mask::RowMask;
use crate::layout::storage::Storage;
use crate::types::input::SavedType;
use crate::types::registry::ComponentId;

pub(super) fn saved_ids(storage: &Storage) -> SavedIds {
    let Outline { indices, free, mut retired } = storage.entities.outline();
    retired.sort_unstable();
    let runs = free.runs_above(0);
    let free = runs.map(|run| (run.first, i64::from(run.last_index) - i64::from(run.first.index)));
    SavedIds { indices: indices as u32, free: free.collect(), retired }
}

/// The chunks, with the component types that they refer to.
pub(super) fn saved_chunks(
    storage: &Storage,
    writer: &mut ValueWriter,
) -> Result<(Vec<SavedType>, Vec<SavedChunk>), SaveError> {
    let mut types = Types { storage, listed: Vec::new() };
    let mut chunks: Vec<_> = storage.live_chunks().collect();
    chunks.sort_unstable_by_key(|(_, header)| (header.position, header.rank));
    let chunks = chunks.into_iter().map(|(chunk, _)| save_chunk(chunk, &mut types, writer));
    let chunks = chunks.collect::<Result<_, _>>()?;
    Ok((types.into_saved(), chunks))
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
        self.listed.into_iter().map(|it| registry[it].descriptor.saved_type()).collect()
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
        let (info, column) =
            (&storage.registry[component], storage.pages.column(chunk.page(), component));
        let is_one = info.stride() == 0;
        let values = storage.values(chunk, 0..if is_one { 1 } else { header.len() }, component);
        let values = match values.filter(|_| !info.transient) {
            None => SavedValues::Absent,
            Some(values) => {
                info.descriptor.save(values, writer)?;
                (if is_one { SavedValues::One } else { SavedValues::EachRow })(writer.end_run())
            }
        };
        columns.push(SavedColumn {
            component: types.position(component),
            change_version: column.written(chunk),
            disabled: (RowMask::first(header.len()) & !column.enabled_rows(chunk)).0,
            values,
        });
    }
    Ok(SavedChunk {
        rank: header.rank.index() as u32,
        rows_version: header.rows_version,
        entities: storage.entities_in(chunk).to_vec(),
        columns,
    })
}
