//! The `throng-viewer` binary: the inspector in a window or on a page.
//!
//! From the bottom up: `error`, the `game` that is shown, the `viewer` around it, and the `window` or
//! the `page` that it is in.

#![forbid(unsafe_code)]

mod error;
mod game;
#[cfg(target_family = "wasm")]
mod page;
mod viewer;
#[cfg(not(target_family = "wasm"))]
mod window;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    window::run().map_or_else(|error| error.report().into(), |()| std::process::ExitCode::SUCCESS)
}

/// The page's script starts the viewer.
#[cfg(target_family = "wasm")]
fn main() {}
