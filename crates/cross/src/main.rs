//! Plays a game to some tick, from its start or from a save. Its test runs it on every platform.
//!
//! `throng-cross GAME TICK` reads a save, or nothing, from its input. It writes the state hash as 16 hex
//! digits, and then a save.

#[path = "../../hosts/examples/arena/simulation/mod.rs"]
mod arena;
mod bazaar;
mod games;

use std::error::Error;
use std::io::{Read, Write};

fn main() -> Result<(), Box<dyn Error>> {
    // A wasm module has no arguments, and is called through `play`.
    if let [_, game, tick] = &Vec::from_iter(std::env::args())[..] {
        let mut save = Vec::new();
        std::io::stdin().read_to_end(&mut save)?;
        std::io::stdout().write_all(&games::play(game, tick.parse()?, &save)?)?;
    }
    Ok(())
}

/// What the program would write.
#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn play(game: &str, tick: u32, save: &[u8]) -> Result<Vec<u8>, String> {
    games::play(game, tick.into(), save).map_err(|error| error.to_string())
}
