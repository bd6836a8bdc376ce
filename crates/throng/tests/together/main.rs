//! Features in the combinations that a game uses them in.
#![cfg(feature = "serde")]

mod game;
mod life_cycle;
mod peers;
#[cfg(feature = "toml")]
mod scenes;
