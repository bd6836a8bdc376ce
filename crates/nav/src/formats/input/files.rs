//! From the file system to bytes, with an end to any input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::error::{ReadCause, ReadError, Result};
use super::text;

/// The largest text map takes half of this in UTF-16.
const MAX_BYTES: u64 = 1 << 30;

/// Gives the contents of a file that another one names.
pub(crate) type Load<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

/// Reads a file that the user named, which may be a pipe.
pub(crate) fn read(file: &Path) -> Result<Vec<u8>> {
    read_bounded(file).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => ReadCause::TooLarge.in_file(file),
        _ => ReadCause::Io(error).in_file(file),
    })
}

/// The [`Load`] of the file system. It refuses pipes and devices, which could wait for ever.
pub(crate) fn read_named(file: &Path) -> io::Result<Vec<u8>> {
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    read_bounded(file)
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::new();
    file.by_ref().take(1 << 16).read_to_end(&mut bytes)?;
    // The parser will refuse a binary file for what has been read so far.
    if !matches!(text::decode(&bytes, path), Err(ReadError { cause: ReadCause::NotText, .. })) {
        file.take(MAX_BYTES + 1 - bytes.len() as u64).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

/// Loads `name`, which `line` of `file` gives relative to its own folder.
pub(crate) fn follow(
    name: &str,
    file: &Path,
    line: usize,
    load: Load,
) -> Result<(PathBuf, Vec<u8>)> {
    let named = beside(file, name);
    match load(&named) {
        Ok(bytes) => Ok((named, bytes)),
        Err(cause) => Err(ReadCause::Reference { file: named, cause }.at(file, line)),
    }
}

pub(crate) fn beside(file: &Path, name: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(name)
}
