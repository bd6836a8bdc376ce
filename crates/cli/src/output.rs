//! Standard output, and files that may turn out to be it.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use npc_sim::{Game, Simulation};
use same_file::Handle;
use serde::Serialize;

use crate::error::Error;

/// Prints each item on a line, as text or as JSON. Unlike `println!`, it does not panic if the
/// reader has gone.
pub(crate) fn print_all(
    items: impl IntoIterator<Item: Display + Serialize>,
    as_json: bool,
) -> Result<(), Error> {
    let mut stdout = BufWriter::new(io::stdout());
    let printed = items.into_iter().try_for_each(|item| {
        if as_json {
            serde_json::to_writer(&mut stdout, &item)?
        } else {
            write!(stdout, "{item}")?
        }
        writeln!(stdout)
    });
    printed.and_then(|()| stdout.flush()).map_err(Error::Stdout)
}

/// Opens or creates a file for writing, and leaves what it holds.
pub(crate) fn open_intact(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

pub(crate) fn is_stdout(file: &File) -> bool {
    let identity = file.try_clone().and_then(Handle::from_file).ok();
    Handle::stdout().is_ok_and(|stdout| Some(stdout) == identity)
}

/// Empties a regular file. A pipe or a device has nothing to lose.
pub(crate) fn empty(file: &File) -> io::Result<()> {
    if file.metadata().is_ok_and(|metadata| metadata.is_file()) { file.set_len(0) } else { Ok(()) }
}

/// A string, because many JSON readers round 64-bit numbers.
pub(crate) fn hash_in_hex<G: Game>(simulation: &Simulation<G>) -> String {
    format!("{:016x}", simulation.state_hash())
}
