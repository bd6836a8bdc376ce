//! Where an agent is going, and how it learns the way.

use std::iter;

use throng_nav::Guidance;

use super::fields::{FieldKey, FlowFields};
use super::path::Path;
use super::stride::{Gait, Speeds, Stride};
use crate::agents::Position;
use crate::map::{Keyring, Terrain};
use crate::prelude::*;
use crate::sites::SiteKind;

/// An agent that stops on its way is still shown walking for this many ticks. A claim and a new
/// field take no longer.
const SHORT_STOP_TICKS: u32 = 3;

#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Journey")]
pub(crate) struct Journey {
    /// The intent that has the legs.
    pub(crate) intent: Option<Entity>,
    pub(crate) goal: Option<Goal>,
    pub(crate) source: PathSource,
    /// How far the request for a path has got.
    pub(crate) attempt: Attempt,
    pub(crate) priority: Priority,
    pub(crate) gait: Gait,
    pub(crate) speeds: Speeds,
    /// When it began to need the path that it needs now.
    pub(crate) waiting_since: Stamp,
    /// When its last walk ended. The default stands for never, as tick 0 does not run.
    pub(crate) stopped_at: Stamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Goal {
    /// The path's goal.
    Cell,
    /// If the path is a stored one, its goal is where such a site was.
    Nearest(SiteKind),
    /// The path's goal, where an agent or a site was. Getting there is no arrival.
    Moving,
    /// The path's goal, off which a solid agent was pushed. Its intent hears nothing of this walk.
    Post,
}

/// Where the next leg comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum PathSource {
    /// The agent's [`Path`].
    Stored,
    Field,
    /// It waits for the link that its path names. That counts as needing a path.
    Link,
}

/// What to try next for a path. Each search is allowed four times the work of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Attempt {
    /// The counters do not have the request yet.
    New,
    Direct,
    FirstSearch,
    SecondSearch,
    ThirdSearch,
    FourthSearch,
    /// One that goes on over as many ticks as it takes.
    LongSearch,
}

impl Journey {
    pub(crate) fn new(speeds: Speeds) -> Self {
        Self {
            intent: None,
            goal: None,
            source: PathSource::Stored,
            attempt: Attempt::New,
            priority: Priority::ROUTINE,
            gait: Gait::Walk,
            speeds,
            waiting_since: Stamp::default(),
            stopped_at: Stamp::default(),
        }
    }

    /// How the agent is seen to move: also in the tick in which it stops, and in a short stop on its
    /// way, so that it does not flicker between two walks.
    #[inline]
    pub(crate) fn shown_gait(&self, stride: &Stride, now: Stamp) -> Option<Gait> {
        let grace = if self.goal.is_some() { SHORT_STOP_TICKS } else { 0 };
        let is_shown = stride.is_moving() || self.ticks_stood(now).is_some_and(|it| it <= grace);
        is_shown.then_some(self.gait)
    }

    /// Whether the rest of the leg is open, and that of the path if it is in use.
    pub(crate) fn is_way_clear(
        &self,
        grid: &Grid,
        here: Cell,
        (stride, path): (&Stride, &Path),
        needs_path: bool,
    ) -> bool {
        let follows_path = self.goal.is_some() && self.source == PathSource::Stored;
        if follows_path || needs_path {
            path.is_clear(grid, here, stride.leg())
        } else {
            !stride.is_moving() || grid.is_clear(here, stride.leg())
        }
    }

    /// `None` if it has never walked.
    #[inline]
    pub(crate) fn ticks_stood(&self, now: Stamp) -> Option<u32> {
        (self.stopped_at != Stamp::default()).then(|| now.ticks_since(self.stopped_at))
    }

    #[inline]
    pub(super) fn field_key(&self, path: &Path) -> FieldKey {
        match self.goal {
            Some(Goal::Nearest(kind)) => FieldKey::Nearest(kind),
            _ => FieldKey::Cell(path.goal),
        }
    }

    /// A step of priority is worth four ticks of waiting, so an old request overtakes any new one in
    /// the end.
    pub(crate) fn urgency(&self, now: Stamp) -> u32 {
        now.ticks_since(self.waiting_since).saturating_add(4 * u32::from(self.priority.0))
    }
}

const _: () = assert!(size_of::<Journey>() <= 32, "every agent has one");

/// The cells that an agent is going to enter: the rest of its leg, and then its stored legs or what
/// its field says now. They end at the next link.
pub(crate) fn cells_ahead(world: &World, agent: Entity) -> Option<impl Iterator<Item = Cell>> {
    let (&Position(mut cell), stride): (_, &Stride) = (world.get(agent)?, world.get(agent)?);
    let (journey, mut path): (&Journey, Path) = (world.get(agent)?, *world.get(agent)?);
    let (map, fields) = (&*world.resource::<Terrain>().0, world.resource::<FlowFields>());
    let keys = map.keys_that_fit(Keyring::keys_of(world.get(agent)));
    let (map, mut leg) =
        (map.view(keys), Some(stride.leg()).filter(|_| !stride.flags.is_on_link())?);
    let cells = iter::from_fn(move || {
        if leg.steps == 0 {
            journey.goal?;
            if let Some(stored) = path.take_leg() {
                leg = stored;
            } else if journey.source != PathSource::Field {
                return None;
            } else if let Guidance::Step(direction) =
                fields.get(journey.field_key(&path), keys)?.guide(map, cell)
            {
                (leg.direction, leg.steps) = (direction, 1);
            }
        }
        leg.steps = leg.steps.checked_sub(1)?;
        cell = cell.step(leg.direction);
        Some(cell)
    });
    // A field that is being repaired may lead in a circle for a moment.
    Some(cells.take(map.grid().width() as usize * map.grid().height() as usize))
}
