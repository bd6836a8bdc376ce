//! The world, queries and command buffers, without a schedule.

mod changes;
mod chunk_components;
mod columns;
mod commands;
mod derives;
mod drops;
mod enabling;
mod hash;
mod hierarchy;
mod ids;
mod large_playbacks;
mod layout;
mod memory;
mod prefabs;
mod queries;
mod row_width;
mod selection;
mod shared;
mod support;
