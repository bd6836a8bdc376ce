//! The inspector on a plain world.

#[path = "../support/desk.rs"]
mod desk;
mod looking;
mod saves;
mod time;
mod village;
