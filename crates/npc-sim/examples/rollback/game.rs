//! The simulation as ggrs drives it: a frame is a tick, and an input is an order.

use std::net::SocketAddr;

use ggrs::{GgrsRequest, PredictDefault};
use npc_sim::{Simulation, Snapshot, Wander, town_map};
use serde::{Deserialize, Serialize};
use throng_nav::Cell;

pub const AGENTS: u32 = 600;

/// How many frames a peer may run ahead of the inputs that it has.
pub const MAX_PREDICTION: usize = 8;

/// ggrs goes back `MAX_PREDICTION` frames at most, and also saves the present one.
const RING: usize = MAX_PREDICTION + 1;

#[derive(Debug)]
pub struct Config;

impl ggrs::Config for Config {
    type Input = Option<Order>;
    /// An order is given once, so the best guess at a missing input is no order.
    type InputPredictor = PredictDefault;
    /// A place in the ring. The snapshots stay with the game, so that it can reuse them.
    type State = usize;
    type Address = SocketAddr;
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub agent: u32,
    pub goal: Cell,
}

pub struct Game {
    pub simulation: Simulation,
    ring: [Snapshot; RING],
    pub rollbacks: u32,
    /// For each frame, the checksum that ggrs got last. It is kept only to be shown.
    pub checksums: Vec<u64>,
}

impl Game {
    pub fn new() -> Self {
        let settings = Wander { agents: AGENTS, seed: 7, radius: 4 };
        let simulation =
            Simulation::wander(town_map(), settings).expect("the settings are in range");
        let ring = std::array::from_fn(|_| simulation.snapshot());
        Self { simulation, ring, rollbacks: 0, checksums: Vec::new() }
    }

    pub fn fulfil(&mut self, request: GgrsRequest<Config>) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let (place, checksum) = (frame as usize % RING, self.simulation.state_hash());
                self.simulation.snapshot_into(&mut self.ring[place]);
                cell.save(frame, Some(place), Some(checksum.into()));
                self.checksums.truncate(frame as usize);
                self.checksums.push(checksum);
            }
            GgrsRequest::LoadGameState { cell, frame } => {
                let snapshot = &self.ring[cell.load().expect("ggrs loads only what it has saved")];
                assert_eq!(snapshot.tick(), frame as u64, "the ring is too short");
                self.simulation.restore(snapshot);
                self.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                self.advance(inputs.into_iter().map(|(input, _)| input));
            }
        }
    }

    /// The inputs come in the order of the players, which is the same on every peer.
    pub fn advance(&mut self, inputs: impl IntoIterator<Item = Option<Order>>) {
        for Order { agent, goal } in inputs.into_iter().flatten() {
            // A player may click on a wall. Every peer refuses that alike.
            self.simulation.order(agent, goal).ok();
        }
        self.simulation.tick();
    }
}
