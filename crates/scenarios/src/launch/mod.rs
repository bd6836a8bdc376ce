//! Choosing a scenario at run time: by its name, by a save, or by a command line.

mod crowd;
mod name;
#[cfg(feature = "command-line")]
mod options;

pub use self::crowd::{Crowd, Visitor};
pub use self::name::{ScenarioName, UnknownScenario};
#[cfg(feature = "command-line")]
pub use self::options::{CrowdOptions, InputError, LayerOptions};
