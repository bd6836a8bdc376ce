//! The readers accept files as people save them, and say what is wrong with the rest.

#[path = "../common/mod.rs"]
mod common;
mod damage;
mod dynamic;
mod files;
mod moving_ai;
mod plain;
mod samples;
mod support;
#[cfg(feature = "tiled")]
mod tiled;
mod trial;
