//! The simulation, through its facade.

mod harness;

mod agents;
mod behaviour;
mod budgets;
mod claims;
mod conversations;
mod embedding;
mod frames;
mod intents;
mod mistakes;
mod needs;
mod patches;
mod random_play;
mod resting;
mod saves;
mod snapshots;
mod tools;
mod walking;
mod walls;
