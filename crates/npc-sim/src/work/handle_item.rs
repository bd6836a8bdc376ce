//! The requests about items, and their one action.

use crate::actions::{Action, Destination, Effects, Progress, Request, RequestTarget, Situation};
use crate::agents::Directory;
use crate::intents::{Slots, Target};
use crate::items::{ItemChoice, Items};
use crate::map::Terrain;
use crate::prelude::*;
use crate::sites::{SiteCell, Sites};

/// The action of the requests about items, such as [`Request::deliver`].
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct HandleItem {
    pub(super) verb: Verb,
    pub(super) step: Step,
}

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(super) enum Verb {
    Reserve(ItemChoice),
    PickUp(ItemChoice),
    Deliver(ItemChoice, Destination),
    PutDown(ItemChoice),
    UseUp(ItemChoice),
    Make(ItemKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Step {
    Beginning,
    /// For an item to be free, since this time.
    Waiting(u64),
    Fetching(ItemId),
    Carrying(ItemId),
}

impl Request<HandleItem> {
    /// Reserves an item, walks to it and takes it. It stays in the agent's hands, beside any others,
    /// until it is put down or the agent leaves the map.
    ///
    /// One that is reserved for the agent comes first. If none is free and in reach, the request fails
    /// as [`NoItem`](Failure::NoItem) or [`Unreachable`](Failure::Unreachable), unless it has the
    /// [patience](Self::patience) to wait. While it is pre-empted, the item is free for others.
    pub fn pick_up(item: impl Into<ItemChoice>) -> Self {
        Self::fetch(Verb::PickUp(item.into()))
    }

    /// Takes an item to a cell or a site and puts it down there, or to an agent and hands it over.
    /// Unless the agent carries one that will do, it first [picks one up](Self::pick_up).
    ///
    /// If the request then fails or is cancelled, what it fetched is put down where the agent stands.
    /// While it is pre-empted, the agent keeps it.
    pub fn deliver(item: impl Into<ItemChoice>, to: impl Into<Destination>) -> Self {
        Self::fetch(Verb::Deliver(item.into(), to.into()))
    }

    /// Puts down an item that the agent carries: where it stands, or [at](Self::at) a destination.
    /// With none, it fails as [`NoItem`](Failure::NoItem).
    pub fn put_down(item: impl Into<ItemChoice>) -> Self {
        Self::handle(Verb::PutDown(item.into()), Slots::HANDS)
    }

    /// Ends an item that the agent carries. With none, it fails as [`NoItem`](Failure::NoItem).
    pub fn use_up(item: impl Into<ItemChoice>) -> Self {
        Self::handle(Verb::UseUp(item.into()), Slots::HANDS)
    }

    /// Makes an item in the agent's hands.
    pub fn make_item(kind: ItemKind) -> Self {
        Self::handle(Verb::Make(kind), Slots::HANDS)
    }

    /// Keeps one more item for the agent, where it lies, until the agent picks it up or leaves the map.
    /// A task's reservation also ends with its plan, and an order's with
    /// [`release_item`](crate::Simulation::release_item). It needs no body slot, and fails or waits as
    /// [`pick_up`](Self::pick_up) does.
    pub fn reserve_item(item: impl Into<ItemChoice>) -> Self {
        Self::handle(Verb::Reserve(item.into()), Slots::NONE)
    }

    fn fetch(verb: Verb) -> Self {
        Self::handle(verb, Slots::LEGS | Slots::HANDS).with_target(RequestTarget::FoundLater)
    }

    fn handle(verb: Verb, slots: Slots) -> Self {
        Self::new(HandleItem { verb, step: Step::Beginning }).taking(slots)
    }
}

impl HandleItem {
    /// Refuses an order to `agent` that names what is not there.
    pub(crate) fn check(
        &self,
        agent: Entity,
        world: &World,
        check_kind: impl Fn(ItemKind) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Verb::Deliver(_, to) = self.verb
            && let (Target::Cell(cell), _) =
                resolve(to, agent, (world.resource(), world.resource()))?
        {
            world.resource::<Terrain>().check_open(cell)?;
        }
        let choice = match self.verb {
            Verb::Make(kind) => kind.into(),
            Verb::Reserve(it) | Verb::PickUp(it) | Verb::Deliver(it, _) => it,
            Verb::PutDown(it) | Verb::UseUp(it) => it,
        };
        match choice {
            ItemChoice::This(item) => world.resource::<Items>().get(item).map(drop),
            ItemChoice::AnyNear(kind, _) | ItemChoice::AnyAround(kind, ..) => check_kind(kind),
        }
    }

    /// What it is at, for an explanation.
    pub(crate) fn describe(&self, name: impl Fn(ItemKind) -> &'static str) -> Option<String> {
        let wanted = match (self.step, self.verb) {
            (Step::Fetching(item), _) => return Some(format!("It is fetching {item}.")),
            (Step::Carrying(item), _) => return Some(format!("It is delivering {item}.")),
            (Step::Waiting(_), verb) => verb.fetches()?,
            (Step::Beginning, _) => return None,
        };
        let wanted = match wanted {
            ItemChoice::This(item) => item.to_string(),
            ItemChoice::AnyNear(kind, u32::MAX) => format!("any {}", name(kind)),
            ItemChoice::AnyNear(kind, radius) => {
                format!("any {} within {radius} cells", name(kind))
            }
            ItemChoice::AnyAround(kind, cell, radius) => {
                format!("any {} within {radius} cells of {cell}", name(kind))
            }
        };
        Some(format!("It waits for {wanted} to be free and in reach."))
    }
}

impl Verb {
    /// What it may have to find on the map.
    pub(super) fn fetches(self) -> Option<ItemChoice> {
        match self {
            Self::Reserve(choice) | Self::PickUp(choice) | Self::Deliver(choice, _) => Some(choice),
            Self::PutDown(_) | Self::UseUp(_) | Self::Make(_) => None,
        }
    }
}

/// Where `agent` takes a delivery.
pub(super) fn resolve(
    to: Destination,
    agent: Entity,
    (sites, directory): (&Sites, &Directory),
) -> Result<(Target, Option<SiteCell>), Error> {
    to.resolve(sites, |id| {
        Some(directory.entity_of(id)?).filter(|&other| other != agent).ok_or(Error::OwnTarget(id))
    })
}

impl<G: Game> Action<G> for HandleItem {
    const NAME: &'static str = "handle an item";
    const SLOTS: Slots = Slots::NONE;

    fn start(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        Progress::Holding
    }

    fn tick(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        Progress::Holding
    }
}
