//! Compares the `throng` binary with public test data and its published answers.
//!
//! The files are read here from their raw text, with none of the product's code.

mod dynamic;
mod moving_ai;
mod tiled;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TOLERANCE: f64 = 0.01;

/// The files with `extension` in one folder of the data, sorted. There is at least one.
fn data_files(name: &str, extension: &str) -> Vec<PathBuf> {
    let data = std::env::var_os("THRONG_DATA").unwrap_or_else(|| "../shared/data".into());
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let folder = workspace.join(data).join(name);
    let entries = fs::read_dir(&folder).unwrap_or_else(|error| {
        panic!("{}: {error}; set THRONG_DATA to the folder that holds {name}/", folder.display())
    });
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == extension));
    files.sort();
    assert!(!files.is_empty(), "{} holds no .{extension} file", folder.display());
    files
}

/// The stdout of a run that must succeed.
fn throng(arguments: &[&dyn AsRef<OsStr>]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_throng")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
