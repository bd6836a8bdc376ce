//! The CSV file that `--dump` writes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use npc_sim::Agent;
use same_file::Handle;

use crate::error::Error;

const BUFFER_BYTES: usize = 1 << 16;

pub(crate) struct Dump {
    /// `None` once nobody reads it.
    output: Option<BufWriter<Box<dyn Write>>>,
    /// `None` if the dump goes to standard output.
    file: Option<PathBuf>,
    /// Whether a closed standard output ends only the dump, and not the run.
    outlasts_reader: bool,
}

impl Dump {
    /// Replaces the contents of `file` with the header.
    pub(crate) fn create(file: &Path, outlasts_reader: bool) -> Result<Self, Error> {
        let failed = |cause| Error::Dump { file: file.to_owned(), cause };
        // The file is emptied only once it is known not to be standard output.
        let opened = File::options().write(true).create(true).truncate(false).open(file);
        let opened = opened.map_err(failed)?;
        let identity = opened.try_clone().and_then(Handle::from_file).ok();
        let is_stdout = Handle::stdout().is_ok_and(|stdout| Some(stdout) == identity);

        let (output, file): (Box<dyn Write>, _) = if is_stdout {
            // With two handles to one file, the summary would overwrite the first rows.
            (Box::new(io::stdout()), None)
        } else {
            if opened.metadata().is_ok_and(|metadata| metadata.is_file()) {
                opened.set_len(0).map_err(failed)?;
            }
            (Box::new(opened), Some(file.to_owned()))
        };

        let output = Some(BufWriter::with_capacity(BUFFER_BYTES, output));
        let mut dump = Self { output, file, outlasts_reader };
        // Flushing shows a full disk before the run.
        dump.write(|output| {
            writeln!(output, "tick,agent,x,y,action").and_then(|()| output.flush())
        })?;
        Ok(dump)
    }

    pub(crate) fn write_tick(
        &mut self,
        tick: u64,
        mut agents: impl Iterator<Item = Agent>,
    ) -> Result<(), Error> {
        self.write(|output| {
            agents.try_for_each(|Agent { id, cell, activity, .. }| {
                writeln!(output, "{tick},{id},{},{},{}", cell.x, cell.y, activity.name())
            })
        })
    }

    /// Writes the buffered rows. Dropping the dump would too, but would hide a failure.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.write(Write::flush)
    }

    fn write(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<(), Error> {
        let result = self.output.as_mut().map_or(Ok(()), write).map_err(|cause| match &self.file {
            Some(file) => Error::Dump { file: file.clone(), cause },
            None => Error::Stdout(cause),
        });
        if self.outlasts_reader && result.as_ref().is_err_and(Error::is_closed_stdout) {
            self.output = None;
            return Ok(());
        }
        result
    }
}
