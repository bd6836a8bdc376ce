//! Why saving or loading failed.

use std::{fmt, io};

/// The format that saves are written in, which is the newest that is read.
pub(crate) const VERSION: u32 = 2;

/// Why a world was not saved.
#[derive(Debug)]
#[non_exhaustive]
pub enum SaveError {
    /// Writing failed.
    Io(io::Error),
    /// The world holds a value of this Rust type, which is neither serializable nor transient.
    NotSerializable(&'static str),
    /// A value of this Rust type could not be written, or not be read back, for this reason.
    Value(&'static str, String),
    /// The save would be longer than this many bytes, which is the most that is loaded.
    TooLarge(u64),
    /// Only the order of adding tells this system's state from another's, so a load could not.
    AmbiguousSystem(&'static str),
    /// The world holds types that the schema lacks, so the save would not load. For each, this has
    /// the line that adds it to an app.
    NotInSchema(Vec<String>),
    /// A tick or a change with hooks is under way, so the world holds only a part of it.
    MidTick,
    /// A panic cut the last tick short, so the world holds only a part of it.
    AfterPanic,
}

/// Why a save was not loaded. The world is as it was.
#[derive(Debug)]
#[non_exhaustive]
pub enum LoadError {
    /// Reading failed.
    Io(io::Error),
    /// It does not begin with the magic number.
    NotASave,
    /// It has this format version, which a later release wrote.
    NewerFormat(u32),
    /// It ends early.
    Truncated,
    /// It is damaged, or contradicts itself, as described.
    Corrupt(String),
    /// Loading it would take more than this many bytes; see [`Schema::memory_limit`](crate::Schema::memory_limit).
    TooLarge(u64),
    /// It holds a type that the schema lacks.
    #[non_exhaustive]
    UnknownType {
        /// `component`, `resource` or `event`.
        kind: &'static str,
        /// The stable name.
        name: String,
    },
    /// It holds a version of a type that the schema has no migration from.
    #[non_exhaustive]
    Version {
        /// The stable name.
        name: String,
        /// The version in the save.
        saved: u32,
        /// The type's version now.
        current: u32,
    },
    /// It is of format 1, whose values cannot be read without the game's types.
    Unnamed,
    /// The values of the type with this stable name could not be read, for this reason.
    Value(String, String),
    /// A tick or a change with hooks is under way, and the rest of it would land in the loaded state.
    MidTick,
    /// What it holds for a system does not suit that system as it is now.
    #[non_exhaustive]
    SystemState {
        /// The name that the system's state goes by.
        system: String,
        /// What is wrong, and what to do about it.
        cause: String,
    },
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::NotSerializable(name) => write!(
                f,
                "`{name}` cannot be saved; derive `Serialize` and `Deserialize` for it, or mark it \
                 as `transient` in its derive if it has no effect on the simulation{}",
                crate::base::bounds::bound_hint(name, "Serialize + DeserializeOwned")
            ),
            Self::AmbiguousSystem(system) => write!(
                f,
                "system `{system}` keeps state under the same name as another, so a load could not \
                 tell whose is whose; give each a name of its own with `named`"
            ),
            Self::NotInSchema(lines) => write!(
                f,
                "the world holds types that the schema lacks, so the save would not load; add to \
                 their plugins:\n    {}",
                lines.join("\n    ")
            ),
            Self::MidTick => crate::SnapshotError::MidTick.fmt(f),
            Self::AfterPanic => crate::SnapshotError::AfterPanic.fmt(f),
            Self::Value(name, cause) => write!(f, "a `{name}` could not be serialized: {cause}"),
            Self::TooLarge(limit) => write!(f, "the save would be longer than {limit} bytes"),
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::NotASave => f.write_str("it is not a Throng save"),
            Self::NewerFormat(version) => write!(
                f,
                "the save has format version {version}, and this release reads up to {}; use a newer one",
                VERSION
            ),
            Self::MidTick => crate::SnapshotError::MidTick.fmt(f),
            Self::SystemState { system, cause } => {
                write!(f, "the saved state of system `{system}` cannot be used: {cause}")
            }
            Self::Unnamed => f.write_str(
                "the save has format 1, whose values only its game can read; load it there and save it again",
            ),
            Self::Truncated => f.write_str("the save is truncated"),
            Self::Corrupt(cause) => write!(f, "the save is corrupt: {cause}"),
            Self::TooLarge(limit) => {
                write!(f, "the save asks for more than the limit of {limit} bytes of memory")
            }
            Self::UnknownType { kind, name } => write!(
                f,
                "the save holds an unknown {kind}, `{name}`; add its type to the schema, or rename or discard it there"
            ),
            Self::Version { name, saved, current } if saved > current => {
                write!(
                    f,
                    "the save holds version {saved} of `{name}`, which is newer than this program's {current}"
                )
            }
            Self::Version { name, saved, current } => write!(
                f,
                "the save holds version {saved} of `{name}`, which is now at {current}; add a migration to the schema"
            ),
            Self::Value(name, cause) => write!(
                f,
                "the saved `{name}` cannot be read: {cause}; if the type has changed, give a new \
                 field `serde(default)` and a renamed one `serde(alias)`, or else raise its \
                 `version` and add a migration"
            ),
        }
    }
}

pub(crate) fn corrupt(cause: impl Into<String>) -> LoadError {
    LoadError::Corrupt(cause.into())
}

impl std::error::Error for SaveError {}

impl std::error::Error for LoadError {}

impl From<io::Error> for SaveError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
