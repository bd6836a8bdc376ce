//! Presentation: where and how to draw each agent. Nothing here affects the simulation.

mod bearing;
mod drawn;
mod placement;
mod space;

pub(crate) use self::bearing::Bearing;
pub(crate) use self::drawn::Drawn;
pub use self::drawn::{Instance, after_restore};
pub(crate) use self::placement::Placement;
pub(crate) use self::space::WorldSpace;
pub use self::space::{Space, UpAxis};
use crate::movement::Stride;
use crate::prelude::*;

pub(crate) struct PresentationPlugin;

impl Plugin for PresentationPlugin {
    fn build(&self, registry: &mut Registry) {
        registry.agent_component::<Drawn>().component::<Bearing>().init_resource::<WorldSpace>();
        add_systems!(registry, Present: drawn::interpolate);
    }

    #[inline]
    fn agent_bundle<G: Game>(&self, spec: AgentSpec<G::Facts>, _: Clock) -> impl Bundle {
        Drawn::at_rest(spec.cell.unwrap_or_default(), &Stride::default())
    }
}
