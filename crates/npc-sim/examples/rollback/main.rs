//! Two players order a crowd about, each on a peer of their own, and ggrs keeps the two in step.
//!
//! `game.rs` is all that a game needs to join the simulation to ggrs. Here both peers live in one
//! process, on different numbers of threads, and talk over loopback UDP.

mod fair;
mod game;
mod loopback;
mod peer;
mod players;
#[cfg(test)]
mod tests;

use std::error::Error;

use crate::peer::Peer;

const FRAMES: i32 = 300;

fn main() -> Result<(), Box<dyn Error>> {
    let mut peers = Peer::pair([1, 3])?;
    peer::play_until(&mut peers, FRAMES)?;
    for (player, peer) in peers.iter().enumerate() {
        let (rollbacks, hash) = (peer.game.rollbacks, peer.game.checksums[FRAMES as usize]);
        println!("player {player}: {rollbacks} rollbacks, hash {hash:016x} at frame {FRAMES}");
        if let Some(desync) = peer.desyncs.first() {
            return Err(format!("the peers diverged by frame {}", desync.frame).into());
        }
    }
    Ok(())
}
