//! Tasks as a game writes them, with names that are not resolved yet.

mod closure;
mod compound;
mod primitive;

#[cfg(feature = "toml")]
pub(crate) use closure::Closure;
pub(crate) use closure::{Condition, Getter, Watch, first_unmet};
pub use compound::{Compound, Method};
pub(crate) use compound::{Selector, Subtask};
pub(crate) use primitive::EffectKind;
pub use primitive::Primitive;
#[cfg(feature = "toml")]
pub(crate) use primitive::{Change, Effect};
