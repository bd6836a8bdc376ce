//! The CSV file that `--dump` writes.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use npc_sim::{Animation, Game, Simulation};
use throng_scenarios::agent_number;

use crate::error::Error;
use crate::output::{empty, is_stdout, open_intact};

const BUFFER_BYTES: usize = 1 << 16;

pub(super) struct Dump {
    /// `None` once nobody reads it.
    output: Option<BufWriter<Box<dyn Write>>>,
    /// `None` if the dump goes to standard output.
    file: Option<PathBuf>,
    /// Whether a closed standard output ends only the dump, and not the run.
    outlasts_reader: bool,
}

impl Dump {
    /// Replaces the contents of `file` with the header.
    pub(super) fn create(file: &Path, outlasts_reader: bool) -> Result<Self, Error> {
        let failed = |cause| Error::Dump { file: file.to_owned(), cause };
        // The file is emptied only once it is known not to be standard output.
        let opened = open_intact(file).map_err(failed)?;

        let (output, file): (Box<dyn Write>, _) = if is_stdout(&opened) {
            // With two handles to one file, the summary would overwrite the first rows.
            (Box::new(io::stdout()), None)
        } else {
            empty(&opened).map_err(failed)?;
            (Box::new(opened), Some(file.to_owned()))
        };

        let output = Some(BufWriter::with_capacity(BUFFER_BYTES, output));
        let mut dump = Self { output, file, outlasts_reader };
        // Flushing shows a full disk before the run.
        dump.write(|output| {
            writeln!(output, "tick,agent,x,y,action,kind,target").and_then(|()| output.flush())
        })?;
        Ok(dump)
    }

    pub(super) fn write_tick<G: Game>(&mut self, simulation: &Simulation<G>) -> Result<(), Error> {
        let (tick, rules) = (simulation.ticks(), simulation.rules());
        self.write(|output| {
            simulation.agents().try_for_each(|agent| {
                let (x, y) = agent.cell.map(|cell| (cell.x, cell.y)).unzip();
                let action = rules.animation_name(agent.animation).unwrap_or_default();
                let kind = rules.kind_name(agent.kind).unwrap_or_default();
                let target = match agent.animation {
                    Animation::TALK => agent.partner.map(agent_number),
                    _ => agent.site.map(|site| site.index()),
                };
                let (number, x, y, target) =
                    (agent_number(agent.id), or_empty(x), or_empty(y), or_empty(target));
                writeln!(output, "{tick},{number},{x},{y},{action},{kind},{target}")
            })
        })
    }

    /// Writes the buffered rows. Dropping the dump would too, but would hide a failure.
    pub(super) fn finish(mut self) -> Result<(), Error> {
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

fn or_empty(value: Option<impl fmt::Display>) -> impl fmt::Display {
    fmt::from_fn(move |f| value.as_ref().map_or(Ok(()), |value| value.fmt(f)))
}
