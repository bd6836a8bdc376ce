//! Why a value could not be written or read, and in which of its fields.

use std::cell::Cell;
use std::fmt::{self, Display};

/// How deep a value may nest. It is four levels for each that `serde_json` accepts, as an `Option`
/// and a newtype count here too, and it fits a thread's default stack in a debug build.
pub(crate) const MAX_DEPTH: u32 = 512;

/// A path of more names than this is shown by its two ends.
const SHOWN_NAMES: usize = 8;

/// Why a value does not suit a type, and in which of its fields.
// It is boxed, so that a `Result` of a small value stays in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    cause: String,
    /// Names of fields and variants, and indices in brackets, the innermost first.
    path: Vec<String>,
}

impl ValueError {
    #[cold]
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(Box::new(Fault { cause: cause.to_string(), path: Vec::new() }))
    }

    #[cold]
    pub(crate) fn too_deep() -> Self {
        Self::new(format_args!("it is nested more than {MAX_DEPTH} levels deep"))
    }

    /// Notes that the fault lies inside this field or variant.
    #[cold]
    pub(crate) fn within(mut self, name: &str) -> Self {
        self.0.path.push(name.to_owned());
        self
    }

    /// Notes that the fault lies inside this item of a list.
    #[cold]
    pub(crate) fn at(self, index: usize) -> Self {
        self.within(&format!("[{index}]"))
    }

    /// The names, and the indices in brackets, that lead to the fault from the outside.
    pub(crate) fn steps(&self) -> impl Iterator<Item = &str> {
        self.0.path.iter().rev().map(String::as_str)
    }

    /// Where the fault lies, such as `bag[2].count`. It is empty for the value as a whole.
    pub fn path(&self) -> String {
        joined(self.steps())
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

fn joined<'a>(steps: impl IntoIterator<Item = &'a str>) -> String {
    steps.into_iter().fold(String::new(), |path, step| {
        let dot = if path.is_empty() || step.starts_with('[') { "" } else { "." };
        path + dot + step
    })
}

impl Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<_> = self.steps().collect();
        if names.len() > SHOWN_NAMES {
            names.splice(SHOWN_NAMES / 2..names.len() - SHOWN_NAMES / 2, ["…"]);
        }
        if !names.is_empty() {
            write!(f, "in `{}`, ", joined(names))?;
        }
        f.write_str(self.cause())
    }
}

impl std::error::Error for ValueError {}

impl serde::ser::Error for ValueError {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}

thread_local! {
    static DUPLICATE_FIELDS: Cell<u64> = const { Cell::new(0) };
}

/// Whether a type objected to a field's coming twice. An untagged enum would swallow the error.
pub(super) fn met_a_duplicate_field(read: impl FnOnce()) -> bool {
    let before = DUPLICATE_FIELDS.get();
    read();
    DUPLICATE_FIELDS.get() != before
}

impl serde::de::Error for ValueError {
    fn duplicate_field(name: &'static str) -> Self {
        DUPLICATE_FIELDS.set(DUPLICATE_FIELDS.get() + 1);
        Self::new(format_args!("duplicate field `{name}`"))
    }

    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}
