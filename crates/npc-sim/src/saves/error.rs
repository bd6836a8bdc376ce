//! Why a save is refused.

use crate::SetupError;

/// Why a save was not loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It cannot be read or decoded.
    #[error(transparent)]
    Unreadable(throng::LoadError),
    /// It holds a type with this name, which the simulation does not have.
    #[error(
        "it holds the unknown type `{0}`, so it is a save of another program or a later release"
    )]
    UnknownType(String),
    /// It lacks the resource with this name.
    #[error("it lacks the resource `{0}`, so it is no save of a crowd")]
    MissingResource(&'static str),
    /// No simulation could have been set up with its map and settings.
    #[error("its settings are impossible: {0}")]
    Settings(SetupError),
    /// An agent is in a state that no run leads to.
    #[error("agent {id} {fault}")]
    Agent {
        /// The agent's number.
        id: u32,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// Its parts do not fit together, as described.
    #[error("it contradicts itself: {0}")]
    Inconsistent(&'static str),
}

impl From<throng::LoadError> for LoadError {
    fn from(error: throng::LoadError) -> Self {
        match error {
            // The ECS's advice, to extend the schema, is of no use to our callers.
            throng::LoadError::UnknownType { name, .. } => Self::UnknownType(name),
            other => Self::Unreadable(other),
        }
    }
}
