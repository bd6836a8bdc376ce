//! Runs the real binary as a user would.

mod continuation;
mod diff;
mod duel;
mod dump;
mod dynamic;
mod harness;
mod hospital;
mod inspect;
mod map;
mod output;
mod paths;
mod picture;
mod profile;
mod run;
mod saving;
mod scenarios;
