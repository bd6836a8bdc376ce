//! A scene as a TOML file, with a table for each entity.

mod fault;
mod read;
mod syntax;
mod write;
