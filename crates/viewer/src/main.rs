//! The `throng-viewer` binary: a window on a crowd, with an inspector.
//!
//! The `session` runs the simulation on a thread of its own, so a slow tick never holds up the
//! window. It takes commands from the `controls` and sends back a `frame` of plain data. Only
//! `drawing` and `window` need a screen.

#![forbid(unsafe_code)]

mod arguments;
mod controls;
mod crowd;
mod drawing;
mod error;
mod frame;
mod session;
mod window;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::session::Worker;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let (threads, opening) = (arguments.threads(), arguments.opening_commands());
    match Worker::start(threads, opening, move || crowd::open(&arguments)) {
        Ok((worker, frame)) => {
            window::show(worker, frame);
            ExitCode::SUCCESS
        }
        Err(error) => error.report().into(),
    }
}
