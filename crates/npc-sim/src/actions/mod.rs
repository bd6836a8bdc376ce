//! Actions: what an active intent does. Ours and a game's own implement the same trait.

mod action;
mod basic;
mod conversations;
mod effects;
mod invitations;
mod reserve;
mod runner;
mod talk;

pub use self::action::{Action, ActionKind, Progress};
pub use self::basic::{GoTo, Idle, Sit, UseObject};
pub(crate) use self::conversations::run_conversations;
pub use self::effects::Effects;
pub(crate) use self::effects::{Effect, NeedChanges, apply_effects};
pub(crate) use self::invitations::answer_invitations;
pub use self::reserve::Reserve;
pub(crate) use self::runner::{ActionType, Payload};
pub use self::talk::Talk;
