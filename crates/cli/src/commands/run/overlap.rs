//! Refuses a run that would write over one of its own files, before any of them is touched.

use std::fs;
use std::path::{Path, PathBuf};

use soft_canonicalize::soft_canonicalize;
use throng_scenarios::CrowdOptions;

use super::arguments::Arguments;
use crate::error::Error;

/// Only the save may take the place of the loaded file, as it does so in one step.
pub(super) fn check(arguments: &Arguments) -> Result<(), Error> {
    let Arguments { crowd: CrowdOptions { map, behaviour, load, .. }, save, dump, png, .. } =
        arguments;
    let temporary = &save.as_deref().map(temporary_of);
    for (output, written, victim, kept) in [
        ("dump", dump, "map", map),
        ("dump", dump, "loaded save", load),
        ("dump", dump, "save", save),
        ("dump", dump, "save's temporary file", temporary),
        ("png", png, "map", map),
        ("png", png, "loaded save", load),
        ("png", png, "save", save),
        ("png", png, "save's temporary file", temporary),
        ("png", png, "dump", dump),
        ("save", save, "map", map),
        ("dump", dump, "behaviour file", behaviour),
        ("png", png, "behaviour file", behaviour),
        ("save", save, "behaviour file", behaviour),
        ("save", temporary, "behaviour file", behaviour),
        ("save", temporary, "map", map),
        ("save", temporary, "loaded save", load),
    ] {
        if let (Some(file), Some(kept)) = (written, kept)
            && are_one_file(file, kept)
        {
            return Err(Error::Overlap { file: file.clone(), output, victim });
        }
    }
    Ok(())
}

/// Where [`throng::SaveFile`] puts the bytes until they are complete.
fn temporary_of(save: &Path) -> PathBuf {
    fs::canonicalize(save).unwrap_or_else(|_| save.to_owned()).with_added_extension("throng-tmp")
}

/// Whether both name one regular file, or would once it is created.
fn are_one_file(first: &Path, second: &Path) -> bool {
    // Writing to a pipe or a device destroys nothing, and opening a named pipe would wait.
    if [first, second].iter().any(|path| path.exists() && !path.is_file()) {
        return false;
    }
    let resolve = |path| soft_canonicalize(path).ok();
    same_file::is_same_file(first, second)
        .unwrap_or_else(|_| resolve(first).is_some_and(|first| Some(first) == resolve(second)))
}
