//! The bottom layer: ids, the clock, errors, and the trait of plugins.

mod changes;
mod clock;
mod counters;
mod error;
mod events;
mod game;
mod ids;
mod kinds;
mod load_error;
mod plugin;
mod random;
mod settings;
mod spec;
mod status;
mod unhashed;
mod work;

use throng::prelude::*;

pub(crate) use self::changes::Changes;
pub(crate) use self::clock::*;
pub use self::counters::*;
pub use self::error::*;
pub use self::events::*;
pub use self::game::*;
pub use self::ids::*;
pub use self::kinds::*;
pub use self::load_error::*;
pub(crate) use self::plugin::{Plugin, *};
pub use self::random::*;
pub use self::settings::*;
pub use self::spec::*;
pub use self::status::*;
pub(crate) use self::unhashed::*;
pub use self::work::*;

pub(crate) struct BasePlugin;

impl Plugin for BasePlugin {
    fn build(&self, registry: &mut Registry) {
        registry.resource::<Settings>().resource::<Clock>().init_resource::<Counters>();
        registry.init_resource::<Changes>().event::<Notice>();
        registry.on_load(LoadStep::Resources, check_resources);
        add_systems!(registry, First: clock::advance_clock);
        add_systems!(registry, Arbitrate: changes::forget_changes);
    }

    fn build_for<G: Game>(&self, registry: &mut Registry) {
        registry.event::<Report<G>>().init_resource::<Globals<G>>().init_resource::<Records<G>>();
    }
}

fn check_resources(world: &mut World) -> LoadResult {
    let (settings, clock): (&Settings, &Clock) = (world.resource(), world.resource());
    settings.check()?;
    require(clock.is_valid(), "its clock shows a time that no run leads to")?;
    require(clock.ticks_per_second == settings.ticks_per_second, "it has two tick rates")?;
    require(world.resource::<Counters>().have_room(), "a counter is higher than any run can count")
}
