//! Domains that are written in TOML, as `docs/behaviour-files.md` specifies.
//!
//! From the bottom up: the `file`, a `node` of its tree, and the game's `vocabulary`; the readers of
//! `tasks`; `blame`, which finds the line of a mistake that only the builder sees; and `domains`.

mod blame;
mod domains;
mod file;
mod node;
mod tasks;
mod vocabulary;

pub use file::{DomainFile, FileError};
pub use vocabulary::Vocabulary;
