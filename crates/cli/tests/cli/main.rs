//! Runs the real binary as a user would.

mod continuation;
mod dump;
mod harness;
mod output;
mod paths;
mod run;
mod saving;
