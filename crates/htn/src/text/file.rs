//! The text of a domain, and mistakes in it.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

/// The text of a domain, for a [`Vocabulary`](crate::Vocabulary) to read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DomainFile {
    name: Arc<str>,
    text: Arc<str>,
}

impl DomainFile {
    /// The size of the largest file.
    pub const MAX_BYTES: usize = 4 << 20;

    /// Takes text, or the bytes of a file: UTF-8, or UTF-16 with a byte-order mark. Errors call
    /// it `name`.
    ///
    /// # Errors
    /// Refuses another encoding, and more than [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn new(name: &str, bytes: impl AsRef<[u8]>) -> Result<Self, FileError> {
        let check_size = |size| {
            let cause = format!("it is larger than {} MiB", Self::MAX_BYTES >> 20);
            let error = FileError { file: name.into(), line: None, cause };
            if size > Self::MAX_BYTES { Err(error) } else { Ok(()) }
        };
        check_size(bytes.as_ref().len())?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes.as_ref());
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let file = Self { name: name.into(), text: text.into() };
        if is_malformed {
            let offset = file.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(file.error(offset, "it is not in UTF-8; save it in that encoding".into()));
        }
        // UTF-16 can grow, and whatever is accepted must be accepted again as text.
        check_size(file.text.len())?;
        Ok(file)
    }

    /// Reads the file at `path`.
    ///
    /// # Errors
    /// Fails if the system does, and as [`new`](Self::new) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let (name, mut bytes) = (path.as_ref().display().to_string(), Vec::new());
        let enough = Self::MAX_BYTES as u64 + 1;
        match File::open(path).and_then(|file| file.take(enough).read_to_end(&mut bytes)) {
            Ok(_) => Self::new(&name, bytes),
            Err(cause) => {
                Err(FileError { file: name, line: None, cause: format!("cannot read it: {cause}") })
            }
        }
    }

    /// What errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// A mistake at this byte of the text.
    pub(super) fn error(&self, offset: usize, cause: String) -> FileError {
        let text = self.text.trim_end();
        let line = text[..text.floor_char_boundary(offset)].matches('\n').count() + 1;
        FileError { file: self.name.to_string(), line: Some(line), cause }
    }
}

/// Why a [`DomainFile`] was refused. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct FileError {
    /// The name of the file.
    pub file: String,
    /// The line, counted from 1. `None` if the file could not be read, or is too large.
    pub line: Option<usize>,
    /// What is wrong. For an unknown name, it gives the nearest valid one.
    pub cause: String,
}
