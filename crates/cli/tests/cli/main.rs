//! Runs the real binary as a user would.

mod continuation;
mod dump;
mod dynamic;
mod harness;
mod map;
mod output;
mod paths;
mod run;
mod saving;
mod scenarios;
