//! Why a call on the simulation is refused.

use throng_nav::{BuildingError, Cell};
use uuid::Uuid;

use super::ids::{RequestId, SiteId};
use super::kinds::{AgentKind, Need};
use super::work::{ItemId, ItemKind, JobId, JobKind};

/// How many orders an agent can have at once, counting those that wait for their turn.
pub const MAX_ORDERS: usize = 4096;

/// Why a call was refused. The simulation is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names and messages say it")]
pub enum Error {
    #[error("there is no agent {0}")]
    UnknownAgent(Uuid),
    #[error("the id {0} is used for two agents")]
    DuplicateAgent(Uuid),
    #[error("the agent {0} is not on the map; place it first")]
    NotOnMap(Uuid),
    #[error("the agent {0} is on the map already; teleport it instead")]
    AlreadyOnMap(Uuid),
    #[error("the agent {0} cannot go to itself or be its own partner")]
    OwnTarget(Uuid),
    #[error("there is no {0}")]
    UnknownSite(SiteId),
    #[error("there is no {0}")]
    UnknownItem(ItemId),
    #[error("{item} is carried by the agent {holder}, or reserved for it")]
    ItemHeld { item: ItemId, holder: Uuid },
    #[error("there is no {0} on the board")]
    UnknownJob(JobId),
    #[error("the agent has no {0} in progress")]
    UnknownRequest(RequestId),
    /// This agent has [as many orders](MAX_ORDERS) as it can have.
    #[error("the agent {0} has {most} orders already; wait until some have ended, or cancel them", most = MAX_ORDERS)]
    TooManyOrders(Uuid),
    /// An order was to reserve a site.
    #[error("a reservation lasts as long as a plan, and an order has none; order a claim instead")]
    OrderedReservation,
    #[error("the action `{0}` has no `ROLES`, so its request takes no `with` and no `moving_to`")]
    NotJoint(&'static str),
    #[error("the action `{action}` has no role `{role}`; list it in its `ROLES`")]
    UnknownRole { action: &'static str, role: &'static str },
    #[error("the action `{action}` needs an agent as its `{role}`; name one with `Request::with`")]
    OpenRole { action: &'static str, role: &'static str },
    #[error("the agent {0} cannot play two roles in one action")]
    TwoRoles(Uuid),
    #[error("the cell {0} is blocked")]
    Blocked(Cell),
    #[error("the cell {0} is outside the map")]
    OutsideMap(Cell),
    /// This is the only open cell, which agents need as a place to be moved to.
    #[error("the cell {0} is the last open one, and cannot be closed")]
    LastOpenCell(Cell),
    #[error("the map has no open cell for an agent to stand on")]
    NoOpenCell,
    #[error(
        "{agents} solid agents do not fit on {open_cells} open cells; use fewer, a larger map, or ghosts"
    )]
    TooCrowded { agents: u64, open_cells: u32 },
    /// A door, a link or a floor is refused.
    #[error(transparent)]
    Building(#[from] BuildingError),
    /// A number is NaN or out of its range.
    #[error("the {what} is {value}, but it must be from {least} to {most}")]
    OutOfRange { what: &'static str, value: f64, least: f64, most: f64 },
    #[error("the rules have no {0:?}; add it with `Rules::kind`")]
    UnknownKind(AgentKind),
    #[error("the rules have no {0:?}; add it with `Rules::need`")]
    UnknownNeed(Need),
    #[error("the rules have no {0:?}; add it with `Rules::item`")]
    UnknownItemKind(ItemKind),
    #[error("the rules have no {0:?}; add it with `Rules::job`")]
    UnknownJobKind(JobKind),
    #[error("the rules have no action `{0}`; add it with `Rules::action`")]
    UnknownAction(&'static str),
    /// The snapshot is of a simulation whose rules have other kinds, domains, needs or actions.
    #[error("the snapshot was taken under other rules; only a save can be carried across a patch")]
    OtherRules,
    #[error("the world holds a simulation already")]
    AlreadyInstalled,
}

/// Refuses a value outside `least..=most`, and NaN.
pub(crate) fn check_range(
    what: &'static str,
    value: impl Into<f64>,
    least: impl Into<f64>,
    most: impl Into<f64>,
) -> Result<(), Error> {
    let (value, least, most) = (value.into(), least.into(), most.into());
    let error = Error::OutOfRange { what, value, least, most };
    (least..=most).contains(&value).then_some(()).ok_or(error)
}
