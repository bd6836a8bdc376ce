//! Why a scene could not be made, written or read.

use std::fmt;

use crate::tools::template::Refusal;
use crate::{Entity, EntityError, LoadError, PrefabError, SaveError};

/// Why a [`Scene`](crate::Scene) could not be made, written or read.
#[derive(Debug)]
#[non_exhaustive]
pub enum SceneError {
    /// A chosen entity is not alive.
    NotAlive(Entity),
    /// A member has a transient component, given by its Rust name, that has no `Default`.
    NotDefault(Entity, &'static str),
    /// Its entities have more than this many different sets of components.
    TooVaried(usize),
    /// A value cannot be serialized, or writing failed.
    Save(SaveError),
    /// The bytes do not begin with a scene's magic number.
    NotAScene,
    /// The bytes have this format version, which a later release wrote.
    NewerFormat(u32),
    /// The bytes are refused for a reason that a save could be refused for.
    Load(LoadError),
    /// The text has a mistake.
    #[non_exhaustive]
    Text {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            &Self::NotAlive(entity) => EntityError::NotAlive(entity).fmt(f),
            &Self::NotDefault(entity, name) => PrefabError::NotDefault(entity, name).fmt(f),
            Self::TooVaried(limit) => write!(
                f,
                "the scene's entities have more than {limit} different sets of components; split it"
            ),
            Self::Save(error) => error.fmt(f),
            Self::NotAScene => f.write_str(
                "it is not a binary Throng scene; text is read by `Scene::from_toml`, and a save \
                 by `World::load`",
            ),
            Self::NewerFormat(version) => {
                write!(
                    f,
                    "the scene has format version {version}, which only a newer release reads"
                )
            }
            Self::Load(error) => match error.to_string().strip_prefix("the save ") {
                Some(rest) => write!(f, "the scene {rest}"),
                None => error.fmt(f),
            },
            Self::Text { line, cause } => write!(f, "line {line}: {cause}"),
        }
    }
}

impl std::error::Error for SceneError {}

impl From<Refusal> for SceneError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::NotAlive(entity) => Self::NotAlive(entity),
            Refusal::NotDefault(entity, name) => Self::NotDefault(entity, name),
        }
    }
}

impl From<SaveError> for SceneError {
    fn from(error: SaveError) -> Self {
        Self::Save(error)
    }
}

impl From<LoadError> for SceneError {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::NotASave => Self::NotAScene,
            LoadError::NewerFormat(version) => Self::NewerFormat(version),
            other => Self::Load(other),
        }
    }
}
