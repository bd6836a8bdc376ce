//! What can be wrong with a file.

use std::io;
use std::path::{Path, PathBuf};

use super::tiled_fault::TiledFault;
use crate::grid::SizeError;

pub(crate) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// A file that could not be read. It displays as `file:line: cause`.
///
/// ```
/// # use throng_nav::parse_grid;
/// let error = parse_grid(b"height 1\nwidth 3\nmap\n..", "yard.map").unwrap_err();
/// assert_eq!(
///     error.to_string(),
///     "yard.map:4: the row has 2 cells, but the header says width 3"
/// );
/// ```
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct ReadError {
    /// The file's path, or the name that was given with its bytes.
    pub file: PathBuf,
    /// The line, counted from 1, unless the fault is with the file as a whole.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: ReadCause,
}

/// The cause of a [`ReadError`]. Text quoted from the file is escaped and shortened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadCause {
    /// The system could not open or read the file.
    #[error("cannot read the file: {0}")]
    Io(io::Error),
    /// There is nothing but white space.
    #[error("the file is empty")]
    Empty,
    /// The file is binary, or in an encoding that cannot be told.
    #[error("the file is not text; save it as UTF-8, or as UTF-16 with a byte-order mark")]
    NotText,
    /// The file is longer than any that is read, or has no end.
    #[error("the file is larger than 1 GiB")]
    TooLarge,
    /// A line, or a part of one, does not belong where it stands.
    #[error("expected {expected}, found `{found}`")]
    Unexpected {
        /// What may stand there.
        expected: &'static str,
        /// What does.
        found: String,
    },
    /// A tileset, a template or a patch file that this file names cannot be read.
    #[error("cannot read `{}`: {cause}", file.to_string_lossy().replace(char::is_control, "?"))]
    Reference {
        /// Where it was looked for.
        file: PathBuf,
        /// Why it cannot be read.
        cause: io::Error,
    },
    /// A header line appears twice.
    #[error("the header gives `{0}` twice")]
    RepeatedHeader(&'static str),
    /// A header line is absent.
    #[error("the header has no `{0}` line")]
    MissingHeader(&'static str),
    /// The map's type is not `octile`.
    #[error("the map type is `{0}`, but only `octile` is supported")]
    UnsupportedType(String),
    /// The scenario's version is not 0 or 1.
    #[error("the scenario version is `{0}`, but only 0 and 1 are supported")]
    UnsupportedVersion(String),
    /// The header states a size that no grid can have.
    #[error("{0}")]
    Size(SizeError),
    /// A dynamic scenario was given where a plain one was expected.
    #[error("it is a dynamic scenario (version 2), which brings its own map")]
    DynamicScenario,
    /// A field is no number, or is out of range.
    #[error("the {field} is `{text}`, but must be {expected}")]
    BadNumber {
        /// The name of the field.
        field: &'static str,
        /// What it holds.
        text: String,
        /// What it may hold.
        expected: &'static str,
    },
    /// A row holds a character that is no terrain.
    #[error("unknown letter {letter:?} in column {column}; {legend}")]
    UnknownLetter {
        /// The character.
        letter: char,
        /// Its place in the line, counted from 1.
        column: usize,
        /// The letters that the format knows.
        legend: &'static str,
    },
    /// A row of a plain grid is not as long as the first.
    #[error("the row has {found} cells, but the first row has {first}")]
    RaggedRow {
        /// The length of the first row.
        first: usize,
        /// The length of this one.
        found: usize,
    },
    /// A row's length is not the stated width.
    #[error("the row has {found} cells, but the header says width {stated}")]
    RowLength {
        /// The width in the header.
        stated: u16,
        /// The length of the row.
        found: usize,
    },
    /// The number of rows is not the stated height.
    #[error("the row count is {found}, but the header says height {stated}")]
    RowCount {
        /// The height in the header.
        stated: u16,
        /// The number of rows.
        found: usize,
    },
    /// A scenario row has this many fields instead of nine.
    #[error(
        "expected 9 fields (bucket, map name, width, height, start x, start y, goal x, goal y, \
         length), found {0}"
    )]
    FieldCount(usize),
    /// A row of a scenario of version 0 has this many fields instead of seven.
    #[error(
        "expected the 7 fields of version 0 (bucket, map name, start x, start y, goal x, goal y, \
         length), found {0}"
    )]
    FieldCountInVersion0(usize),
    /// The number of patches is not the stated one.
    #[error("the patch count is {found}, but the header says {stated}")]
    PatchCount {
        /// The number in the header.
        stated: usize,
        /// The number in the file.
        found: usize,
    },
    /// A command names a patch that the patch file lacks.
    #[error("the patch file has no patch {0}")]
    UnknownPatch(u32),
    /// A command puts this patch where a part of it is off the map.
    #[error("patch {0} does not fit on the map at this position")]
    PatchOffMap(u32),
    /// A collision layer was chosen for a text map.
    #[error("a collision layer was chosen, but only Tiled maps have layers")]
    NoLayers,
    /// A fault that only a Tiled file can have.
    #[error("{0}")]
    Tiled(TiledFault),
}

impl ReadCause {
    pub(crate) fn in_file(self, file: &Path) -> ReadError {
        ReadError { file: file.to_owned(), line: None, cause: self }
    }

    pub(crate) fn at(self, file: &Path, line: usize) -> ReadError {
        ReadError { line: Some(line), ..self.in_file(file) }
    }
}

/// `text` made fit for a one-line message.
pub(crate) fn excerpt(text: &str) -> String {
    let escape = |character| match character {
        '"' | '\'' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().take(40).map(escape).chain(text.chars().nth(40).map(|_| "…".into())).collect()
}
