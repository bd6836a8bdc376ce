//! What only a player sees. These are `Frame` systems, which can read the simulation but write
//! only to the cosmetic world. So floats and frame times are safe here.

pub mod draw;
pub mod effects;
pub mod frame;
pub mod physics;
pub mod picking;

use throng::App;

/// All but [`draw`], which needs a window.
pub fn plugin(app: &mut App) {
    app.add_plugin(physics::plugin).add_plugin(effects::plugin).add_plugin(picking::plugin);
}
