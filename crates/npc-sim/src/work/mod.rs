//! What agents do with items and jobs.
//!
//! Each of the two has one action and one serial system, and a game has those only if its rules use
//! them. The actions do nothing but wait for the system, which runs after planning. It looks over every
//! hold and assignment in each tick, so none outlives its cause, however that went away.

mod carrying;
mod crew;
mod dispatch;
mod handle_item;
mod job_work;
mod names;
mod senses;

pub(crate) use self::carrying::resting_place;
pub(crate) use self::crew::send_to;
pub use self::handle_item::HandleItem;
pub use self::job_work::Work;
use crate::actions::{Action, ActionRules, ActionType};
use crate::items::Items;
use crate::jobs::Board;
use crate::map::Terrain;
use crate::prelude::*;

pub(crate) struct WorkPlugin<'a>(pub(crate) &'a [ActionType]);

impl Plugin for WorkPlugin<'_> {
    fn build(&self, registry: &mut Registry) {
        registry.optional_resource::<Items>().optional_resource::<Board>();
    }

    fn build_for<G: Game>(&self, registry: &mut Registry) {
        registry.on_load(LoadStep::Resources, complete::<G>);
        let is_used = |kind| self.0.iter().any(|action| action.kind == kind);
        // A patch may stop using either, and these actions are not the game's to retire.
        if is_used(ActionKind::HANDLE_ITEM) {
            add_systems!(registry, Plan: carrying::move_items::<G>);
        } else {
            registry.saved_types.push(|schema| {
                ActionType::discard(schema, <HandleItem as Action<G>>::NAME)
                    .discard("npc.move_items")
            });
        }
        if is_used(ActionKind::WORK) {
            add_systems!(registry, Plan: dispatch::share_out_jobs::<G>);
        } else {
            registry.saved_types.push(|schema| {
                ActionType::discard(schema, <Work as Action<G>>::NAME).discard("npc.share_out_jobs")
            });
        }
    }
}

/// Checks a loaded world. If its rules no longer handle items or jobs, everybody lets go of them.
fn complete<G: Game>(world: &mut World) -> LoadResult {
    let (map, now) = (world.resource::<Terrain>().0.clone(), world.resource::<Clock>().now());
    let rules = world.resource::<ActionRules<G::Facts>>().clone();

    let items = world.resource_mut::<Items>();
    items.complete(map.grid())?;
    if rules.get(ActionKind::HANDLE_ITEM).is_none() {
        for (_, item, hold) in Vec::from_iter(items.holds()) {
            items.set(item, hold.carried_at.map(|cell| resting_place(&map, cell)), None);
        }
    }
    let board = world.resource_mut::<Board>();
    board.check()?;
    if rules.get(ActionKind::WORK).is_none() {
        Vec::from_iter(board.assignments()).into_iter().for_each(|it| board.give_up(it.0, now));
    }
    Ok(())
}
