//! Exports.

pub use crate::errors::SystemError;
pub use crate::system::cosmetic::Cosmetic;
pub use crate::system::output::SystemOutput;
pub use crate::system::param_set::ParamSet;
pub use crate::system::resources::resource_changed;
pub use crate::system::single::Single;

/// What `#[derive(SystemParam)]` needs. It can change in any release.
#[doc(hidden)]
pub mod __params {
    pub use crate::system::derived::{FieldTypes, Fields, ParamStruct, require};
}
