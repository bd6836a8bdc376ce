//! What can go wrong once the command line is accepted.

use throng_scenarios::InputError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[cfg(not(target_family = "wasm"))]
    #[error(
        "cannot open a window: {0}\nThe viewer needs a display with OpenGL; on Linux, X11 or \
         XWayland. `throng run --png FILE` draws a crowd without one."
    )]
    Window(String),
}

#[cfg(not(target_family = "wasm"))]
impl Error {
    /// Prints it, and gives the exit status: 2 for a wrong command line, as clap does, or else 1.
    pub(crate) fn report(&self) -> u8 {
        use std::io::Write;
        // Unlike `eprintln!`, this does not panic if stderr is closed.
        let _ = writeln!(std::io::stderr(), "error: {self}");
        if matches!(self, Self::Input(error) if error.is_usage()) { 2 } else { 1 }
    }
}
