//! The simulation, through its facade.

mod harness;
mod thinkers;

mod agents;
mod behaviour;
mod budgets;
mod busy_town;
mod choices;
mod claims;
mod conversations;
mod diagnosis;
mod embedding;
mod frames;
mod intents;
mod mistakes;
mod needs;
mod orders;
mod own_effects;
mod patches;
mod plans;
mod poses;
mod queues;
mod random_play;
mod reservations;
mod resting;
mod saves;
mod snapshots;
mod targets;
mod tools;
mod walking;
mod walls;
