//! Why a save is refused.

use uuid::Uuid;

use super::error::Error;
use super::ids::AgentId;
use super::kinds::ActionKind;

/// Why a save was not loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file cannot be read, is no save, or is damaged.
    #[error(transparent)]
    Unreadable(throng::LoadError),
    /// It holds a type with this name, which neither the library nor the game has.
    #[error(
        "it holds the unknown type `{0}`, so it is of another game, or of another release of this one"
    )]
    UnknownType(String),
    /// It holds an action with this name, which the rules lack.
    #[error(
        "it holds the unknown action `{0}`; if it is a save of this game, add that with \
         `Rules::action`, or drop its requests with `Rules::retired_action`"
    )]
    UnknownAction(String),
    /// It holds an agent of the kind with this name, whose number the rules give to another.
    #[error("it holds an agent of the kind `{0}`, which the rules lack; add it with `Rules::kind`")]
    UnknownKind(String),
    /// It was made under a [`Game::VERSION`](crate::Game::VERSION) that the rules cannot migrate.
    #[error("it is of version {saved} of the game, which is at {current}; {}", remedy(*saved, *current))]
    #[non_exhaustive]
    GameVersion {
        /// The version in the save.
        saved: u32,
        /// The version now.
        current: u32,
    },
    /// The game's values with this name do not fit their type, for this reason.
    #[error(
        "its `{0}` cannot be read: {1}; the save is faulty, or the type's fields have changed, in \
         which case give a new field `#[serde(default)]`, or raise `Game::VERSION` and add a `Rules::migration`, or give an action a new name"
    )]
    Value(String, String),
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

fn remedy(saved: u32, current: u32) -> &'static str {
    if saved < current { "add a `Rules::migration` from it" } else { "use a newer build" }
}

/// The ECS's advice is about schemas, which a game does not see.
impl From<throng::LoadError> for LoadError {
    fn from(error: throng::LoadError) -> Self {
        // Only the types that hold a game's values have a parameter in their names.
        let is_games = |name: &str| name.starts_with("npc.") && name.ends_with('>');
        match error {
            throng::LoadError::UnknownType { name, .. } => match ActionKind::name_in(&name) {
                Some(action) => Self::UnknownAction(action.to_owned()),
                None => Self::UnknownType(name),
            },
            throng::LoadError::Version { name, saved, current, .. } if is_games(&name) => {
                Self::GameVersion { saved, current }
            }
            throng::LoadError::Value(name, cause) if is_games(&name) => Self::Value(name, cause),
            other => Self::Unreadable(other),
        }
    }
}

pub(crate) type LoadResult = Result<(), LoadError>;

/// Refuses a save unless `condition` holds.
pub(crate) fn require(condition: bool, fault: &'static str) -> LoadResult {
    condition.then_some(()).ok_or(LoadError::Inconsistent(fault))
}

/// The same, for a fault of one agent.
pub(crate) fn require_of(agent: &AgentId, condition: bool, fault: &'static str) -> LoadResult {
    condition.then_some(()).ok_or(LoadError::Agent { id: agent.0, fault })
}
