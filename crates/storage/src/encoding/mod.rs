//! How a game's values become bytes or a hash, and come back. It knows nothing of worlds.

mod buffered;
mod compounds;
mod conversions;
mod cursor;
mod decoder;
mod decoder_parts;
mod deserializer;
pub(crate) mod dynamic;
mod encoder;
pub(crate) mod error;
mod given;
pub(crate) mod hashing;
mod numbers;
mod path;
mod positional;
mod read_back;
pub(crate) mod save_error;
pub(crate) mod shape;
pub(crate) mod values;
mod wire;
