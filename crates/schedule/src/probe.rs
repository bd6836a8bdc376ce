//! Looking at the world between the systems of a tick.

use std::any::Any;

use throng_storage::World;

use crate::executor;
use crate::node::NodeCell;
use crate::plan::stages::Plan;

/// What has just happened when a [probe](crate::Schedule::set_probe) is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TickPart {
    /// The tick has begun, and no system has run.
    Start,
    /// The system of this name has had its turn.
    System(&'static str),
    /// The commands have been played back, and their hooks have run.
    SyncPoint,
}

type Look = dyn Fn(TickPart, &World) + Send + Sync;

pub(crate) struct Probe(pub(crate) Box<Look>);

impl Probe {
    #[cold]
    pub(crate) fn run_systems(
        &self,
        plan: &Plan,
        nodes: &mut [NodeCell],
        world: &mut World,
        host: Option<&mut dyn Any>,
    ) {
        nodes.iter_mut().for_each(|node| node.get_mut().time = None);
        self.0(TickPart::Start, world);
        executor::run_inline(plan, nodes, world, host, |step, node, world| {
            if !step.is_condition {
                self.0(TickPart::System(node.system.name), world);
            }
        });
    }
}
