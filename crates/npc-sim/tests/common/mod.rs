//! Helpers that the test binaries share.

use npc_sim::Simulation;

/// Ticks `count` times.
pub fn run(simulation: &mut Simulation, count: u32) {
    for _ in 0..count {
        simulation.tick();
    }
}

/// Does `work` inside a pool of its own.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
