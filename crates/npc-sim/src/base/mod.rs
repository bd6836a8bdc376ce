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

use throng::prelude::*;

pub(crate) use self::changes::Changes;
pub(crate) use self::clock::{Clock, ShortStamp, Stamp};
pub use self::counters::Counters;
pub(crate) use self::counters::sum;
pub(crate) use self::error::check_range;
pub use self::error::{Error, MAX_ORDERS};
pub use self::events::EventKind;
pub(crate) use self::events::{Notice, Report};
pub use self::game::{Data, Game};
pub(crate) use self::game::{Facts, Globals, Records, debug_fields, game_wrapper};
pub(crate) use self::ids::ShortRequestId;
pub use self::ids::{AgentId, RequestId, SiteId};
pub use self::kinds::{ActionKind, AgentKind, Animation, Need};
pub use self::load_error::LoadError;
pub(crate) use self::load_error::{LoadResult, require, require_of};
pub(crate) use self::plugin::{LoadStep, Plugin, Registry, Stage, add_systems};
pub use self::random::Random;
pub use self::settings::{Budget, Settings};
pub(crate) use self::spec::Profile;
pub use self::spec::{AgeGroup, AgentSpec, Gender};
pub use self::status::{Failure, Outcome, Priority, Status};
pub(crate) use self::unhashed::Unhashed;

pub(crate) struct BasePlugin;

impl<G: Game> Plugin<G> for BasePlugin {
    fn build(&self, registry: &mut Registry) {
        registry.resource::<Settings>().resource::<Clock>().init_resource::<Counters>();
        registry.init_resource::<Changes>().event::<Notice>().event::<Report<G>>();
        registry.init_resource::<Globals<G>>().init_resource::<Records<G>>();
        registry.on_load(LoadStep::Resources, check_resources);
        add_systems!(registry, First: clock::advance_clock);
        add_systems!(registry, Arbitrate: changes::forget_changes);
    }
}

fn check_resources(world: &mut World) -> LoadResult {
    let (settings, clock): (&Settings, &Clock) = (world.resource(), world.resource());
    settings.check()?;
    require(clock.is_valid(), "its clock shows a time that no run leads to")?;
    require(clock.ticks_per_second == settings.ticks_per_second, "it has two tick rates")?;
    require(world.resource::<Counters>().have_room(), "a counter is higher than any run can count")
}
