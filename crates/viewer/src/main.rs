//! The `throng-viewer` binary: a window on a crowd, with an inspector.
//!
//! From the bottom up:
//!
//! - `error`, and the `frame` of plain data that describes a crowd between two ticks;
//! - the `session`, which takes commands and makes frames;
//! - the `worker`, which runs it on a thread of its own, so that a slow tick never holds up the window;
//! - the `controls`, which turn input into commands;
//! - `drawing` and the `window`, which alone need a screen.

#![forbid(unsafe_code)]

mod controls;
mod drawing;
mod error;
mod frame;
mod session;
mod window;
mod worker;

use std::process::ExitCode;

use clap::Parser;
use throng_scenarios::CrowdOptions;

use crate::session::Command;
use crate::worker::Worker;

/// Shows a crowd in a window. With no arguments, it shows the school.
#[derive(Parser)]
#[command(name = "throng-viewer", version, after_long_help = include_str!("help.txt"))]
struct Arguments {
    #[command(flatten)]
    crowd: CrowdOptions,

    /// Run N ticks as fast as possible, and pause there [default: play at once]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
}

fn main() -> ExitCode {
    let Arguments { crowd, ticks } = Arguments::parse();
    let skip = ticks.map(|ticks| Command::Skip(ticks.try_into().unwrap_or(i64::MAX)));
    let first_commands = skip.into_iter().chain([Command::Select(crowd.explain)]).collect();
    match Worker::start(crowd, first_commands) {
        Ok((worker, frame)) => {
            window::show(worker, frame);
            ExitCode::SUCCESS
        }
        Err(error) => error.report().into(),
    }
}
