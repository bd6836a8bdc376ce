//! Items and the job board, through the facade.

mod board;
mod buildings;
mod harness;
mod items;
mod patches;
mod random_play;
