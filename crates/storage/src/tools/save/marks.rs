//! The row marks of the components that the simulation watches, on their way to and from a save.

use hashbrown::HashMap;

use super::format::{Body, SavedChunk};
use crate::encoding::save_error::corrupt;
use crate::layout::ids::Location;
use crate::layout::storage::Storage;
use crate::layout::watches::{SavedMarks, Watcher};
use crate::types::catalog::Catalog;
use crate::types::registry::ComponentId;
use crate::{Entity, LoadError};

pub(super) fn saved_marks(storage: &Storage, body: &Body) -> Vec<SavedMarks> {
    let ids = components_by_name(storage);
    let of_component = |component: String| {
        let chunks = (0..).zip(&body.chunks).filter_map(|(position, chunk)| {
            Some((position, runs_of(storage, chunk, *ids.get(&*component)?)?))
        });
        SavedMarks { chunks: chunks.collect(), component }
    };
    storage.pages.watches.of_simulation().into_iter().map(of_component).collect()
}

/// `None` if the chunk's own version says it all.
fn runs_of(storage: &Storage, saved: &SavedChunk, id: ComponentId) -> Option<Vec<(u64, u16)>> {
    let chunk = location(storage, saved.entities[0]).chunk();
    let column = Some(storage.pages.column(chunk.page(), id)).filter(|it| it.is_in(chunk))?;
    let rows = (0..saved.entities.len()).map(|row| chunk.location(row));
    let versions: Vec<_> = rows.map(|row| storage.row_version(column, row)).collect();
    let runs = versions.chunk_by(u64::eq).map(|run| (run[0], run.len() as u16));
    versions.iter().any(|&it| it != storage.chunk_version(column, chunk)).then(|| runs.collect())
}

/// `storage` holds the rows of `body`, though perhaps in other chunks.
pub(super) fn load_marks(
    storage: &mut Storage,
    body: &Body,
    saved: &[SavedMarks],
    catalog: &Catalog,
) -> Result<(), LoadError> {
    let kept = saved.iter().filter_map(|it| Some((catalog.current_name(&it.component)?, it)));
    storage.set_watched(kept.clone().map(|it| (it.0.to_owned(), Watcher::Simulation)).collect());
    let ids = components_by_name(storage);
    if kept.clone().next().is_some() {
        keep_chunk_versions(storage, body, &|saved| ids.get(catalog.current_name(saved)?).copied());
    }
    for (name, marks) in kept {
        let misfit = || corrupt(format!("the change marks of `{name}` do not fit its rows"));
        for (position, runs) in &marks.chunks {
            let (&id, saved) =
                ids.get(name).zip(body.chunks.get(*position as usize)).ok_or_else(misfit)?;
            if runs.iter().map(|it| u64::from(it.1)).sum::<u64>() != saved.entities.len() as u64 {
                return Err(misfit());
            }
            for (&entity, version) in saved.entities.iter().zip(row_versions(runs)) {
                let row = location(storage, entity);
                let (column, chunk) = (storage.pages.column(row.page(), id), row.chunk());
                let possible = 1..=storage.chunk_version(column, chunk);
                if !column.is_in(chunk) || !possible.contains(&version) {
                    return Err(misfit());
                }
                column.set_row_version(row, version);
            }
        }
    }
    Ok(())
}

/// Gives each row the version of the chunk that it was saved in, as it may have joined a newer one.
fn keep_chunk_versions(storage: &Storage, body: &Body, id: &dyn Fn(&str) -> Option<ComponentId>) {
    for chunk in &body.chunks {
        for saved in &chunk.columns {
            let Some(id) = id(&body.components[saved.component as usize].name) else { continue };
            let version = saved.change_version.max(chunk.rows_version);
            let rows = chunk.entities.iter().map(|&entity| location(storage, entity));
            let rows = rows.map(|row| (storage.pages.column(row.page(), id), row));
            for (column, row) in rows.take_while(|it| it.0.marks.get().is_some()) {
                column.set_row_version(row, version);
            }
        }
    }
}

/// The version of each row of a saved chunk.
pub(super) fn row_versions(runs: &[(u64, u16)]) -> impl Iterator<Item = u64> {
    runs.iter().flat_map(|&(version, rows)| std::iter::repeat_n(version, rows.into()))
}

fn location(storage: &Storage, entity: Entity) -> Location {
    storage.entities.location(entity).expect("the entities in the save's chunks are alive")
}

fn components_by_name(storage: &Storage) -> HashMap<&str, ComponentId> {
    let ids = (0..storage.registry.infos().len()).map(ComponentId::new);
    ids.map(|id| (storage.registry.name(id), id)).collect()
}
