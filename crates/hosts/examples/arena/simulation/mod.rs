//! All that decides a match. It uses only integers, and knows nothing of the client.

pub mod bodies;
pub mod combat;
pub mod items;
pub mod level;
pub mod mods;
pub mod screens;
pub mod targets;
pub mod teams;

use throng::App;

/// Systems run in the order in which they are added, so this is also the order of a tick.
pub fn plugin(app: &mut App) {
    app.add_plugin(screens::plugin)
        .add_plugin(teams::plugin)
        .add_plugin(targets::plugin)
        .add_plugin(bodies::plugin)
        .add_plugin(items::plugin)
        .add_plugin(combat::plugin)
        // These two look types up by name, so they come after the plugins that bring the types.
        .add_plugin(mods::plugin)
        .add_plugin(level::plugin);
}
