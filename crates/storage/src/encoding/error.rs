//! Why a value could not be written or read, and in which of its fields.

use std::cell::Cell;
use std::fmt::{self, Display};

/// How deep a value may nest. It is four levels for each that `serde_json` accepts, as an `Option`
/// and a newtype count here too, and it fits a thread's default stack in a debug build.
pub(crate) const MAX_DEPTH: u32 = 512;

/// A path of more names than this is shown by its two ends.
const SHOWN_NAMES: usize = 8;

/// It is boxed, so that a `Result` of a small value stays in registers.
#[derive(Debug)]
pub struct ValueError(Box<Fault>);

#[derive(Debug)]
struct Fault {
    cause: String,
    /// Names of fields and variants, the innermost first.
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
}

impl Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { cause, path } = &*self.0;
        let mut names: Vec<_> = path.iter().rev().map(String::as_str).collect();
        if names.len() > SHOWN_NAMES {
            names.splice(SHOWN_NAMES / 2..names.len() - SHOWN_NAMES / 2, ["…"]);
        }
        if !names.is_empty() {
            write!(f, "in `{}`, ", names.join("."))?;
        }
        f.write_str(cause)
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
