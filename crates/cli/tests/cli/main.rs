//! Runs the real binary as a user would.

mod dump;
mod harness;
mod output;
mod paths;
mod run;
