//! Turns input into commands. It needs no window.

mod action;
mod camera;
mod interpolation;
mod layout;
mod pointer;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use self::action::{Action, REWIND, Tool};
pub(crate) use self::camera::Camera;
pub(crate) use self::state::{Controls, HitAreas};
