//! Telling fields and routes of an edit of the map.

use throng_nav::Link;

use super::fields::mend;
use super::long_searches::LongSearches;
use crate::map::Terrain;
use crate::prelude::*;

/// Call it right after each edit of a cell or its door.
pub(crate) fn note_cell_edit(world: &mut World, cell: Cell) {
    mend(world, None, |field, view| field.note_edit(view, cell));
    let map = world.resource::<Terrain>().0.clone();
    world.resource_mut::<LongSearches>().note_edit(&map, cell);
}

/// Call it right after a link has come, gone, or been locked or unlocked.
pub(crate) fn note_link_edit(world: &mut World, link: &Link) {
    mend(world, None, |field, view| field.note_link(view, link));
    let map = world.resource::<Terrain>().0.clone();
    link.stops.iter().for_each(|&stop| world.resource_mut::<LongSearches>().note_edit(&map, stop));
}
