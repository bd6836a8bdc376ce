//! Actions: what an active intent does. Ours and a game's own implement the same trait.

mod action;
mod basic;
mod conversations;
mod effects;
mod invitations;
mod runner;
mod talk;

pub use self::action::{Action, ActionKind, Progress};
pub use self::basic::{GoTo, Idle, Sit, UseObject};
pub(crate) use self::conversations::converse;
pub use self::effects::Effects;
pub(crate) use self::effects::{Effect, apply_effects};
pub(crate) use self::invitations::answer_invitations;
pub(crate) use self::runner::{ActionType, Payload};
pub use self::talk::Talk;
