//! Why a save is refused.

use uuid::Uuid;

use crate::Error;

/// Why a save was not loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It cannot be read or decoded.
    #[error(transparent)]
    Unreadable(throng::LoadError),
    /// It holds a type or an action with this name, which neither the library nor the rules have.
    #[error(
        "it holds the unknown type `{0}`, so it is of another game, or of another release of this one"
    )]
    UnknownType(String),
    /// It lacks the resource with this name.
    #[error("it lacks the resource `{0}`, so it is no save of this game")]
    MissingResource(String),
    /// It holds something that the simulation would refuse, such as an agent of an unknown kind.
    #[error("it does not fit the rules: {0}")]
    Refused(#[from] Error),
    /// An agent is in a state that no run leads to.
    #[error("the agent {id} {fault}")]
    Agent {
        /// The agent.
        id: Uuid,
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
