//! What can go wrong once the command line is accepted.

use std::io::{self, Write};

use throng_scenarios::InputError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(
        "cannot open a window: {0}\nThe viewer needs a display with OpenGL; on Linux, X11 or \
         XWayland. `throng run --png FILE` draws a crowd without one."
    )]
    Window(String),
    #[error("the simulation has stopped unexpectedly")]
    Stopped,
}

impl Error {
    /// Prints it, and gives the exit status: 2 for a wrong command line, as clap does, or else 1.
    pub(crate) fn report(&self) -> u8 {
        // Unlike `eprintln!`, this does not panic if stderr is closed.
        let _ = writeln!(io::stderr(), "error: {self}");
        if matches!(self, Self::Input(error) if error.is_usage()) { 2 } else { 1 }
    }
}
