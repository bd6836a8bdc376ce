//! What a panel can ask for. Panels only read, and these are carried out after they are drawn.

use std::sync::Arc;

use throng::Entity;

use crate::data::Save;
use crate::subject::Edit;
use crate::time::Command;

pub(crate) enum Action {
    Command(Command),
    Edit(Edit),
    /// Shows an entity's details.
    Open(Entity),
    /// The same, but a narrow window stays as it is.
    #[cfg(feature = "npc-sim")]
    Select(Option<Entity>),
    /// Lists the entities that match.
    Search(String),
    /// Shows a save in place of the game, or the game again.
    Browse(Option<Arc<Save>>),
    /// Has the game go on from a save.
    Play(Arc<Save>),
    Notify(String),
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}
