//! The simulation as ggrs drives it: a frame is a tick, and an input is an order.

use std::net::SocketAddr;

use ggrs::{GgrsRequest, PredictDefault};
use npc_sim::{Simulation, Snapshot};

use crate::fair::{self, Fair, Order};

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

pub struct Game {
    pub simulation: Simulation<Fair>,
    ring: [Snapshot<Fair>; RING],
    pub rollbacks: u32,
    /// For each frame, the checksum that ggrs got last. It is kept only to be shown.
    pub checksums: Vec<u64>,
}

impl Game {
    pub fn new() -> Self {
        let simulation = fair::open().expect("the fair is laid out on open cells");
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
                assert_eq!(snapshot.ticks(), frame as u64, "the ring is too short");
                self.simulation.restore(snapshot).expect("the snapshot is of this simulation");
                self.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                self.advance(inputs.into_iter().map(|(input, _)| input));
            }
        }
    }

    /// The inputs come in the order of the players, which is the same on every peer.
    pub fn advance(&mut self, inputs: impl IntoIterator<Item = Option<Order>>) {
        for order in inputs.into_iter().flatten() {
            // A player may click on a wall. Every peer refuses that alike.
            order.give(&mut self.simulation).ok();
        }
        self.simulation.tick();
    }
}
