//! The reference: the most obvious code, on no ECS. It is never timed.

mod game;
mod owners;
mod trees;
mod world;

pub(crate) use self::game::PlainGame;
pub(crate) use self::world::Plain;
