//! Tasks as a game writes them, with names that are not resolved yet.

mod closure;
mod compound;
mod primitive;

pub(crate) use closure::{Closure, Condition, Getter, Watch, first_unmet};
pub use compound::{Compound, Method};
pub(crate) use compound::{Selector, Subtask};
pub(crate) use primitive::EffectKind;
pub use primitive::Primitive;
