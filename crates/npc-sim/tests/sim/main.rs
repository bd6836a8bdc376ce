//! The simulation, through its facade.

mod harness;
mod thinkers;

mod agents;
mod behaviour;
mod budgets;
mod busy_town;
mod choices;
mod claims;
mod diagnosis;
mod orders;
mod plans;
mod poses;
mod queues;
mod reservations;
mod targets;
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
