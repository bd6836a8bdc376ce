//! The hospital's types, and all that a save holds of them.

mod facts;
mod floor_plan;
mod records;

use npc_sim::{Game, ItemKind, JobKind, SiteKind};

pub(super) use self::facts::{Facts, Globals, HEALTH, ILL, Post, STAFF_KEY, STORE_KEY, Wing};
pub(super) use self::floor_plan::{Block, Campus, Mark, ROOMS};
pub use self::records::Care;
pub(super) use self::records::{Chart, Records};

pub(super) const SECOND: u64 = 30;
pub(crate) const TICKS_PER_DAY: u64 = 240 * SECOND;
pub(super) const DUSK: u64 = 200 * SECOND;

pub(super) const DESK: SiteKind = SiteKind::custom(0);
pub(super) const BED: SiteKind = SiteKind::custom(1);

/// What one treatment uses up.
pub(super) const PACK: ItemKind = ItemKind::new(0);
pub(super) const SAMPLE: ItemKind = ItemKind::new(1);

/// Its tag is the number of the patient.
pub(super) const TREAT: JobKind = JobKind::new(0);
/// Its tag picks the shelf of the cupboard.
pub(super) const RESTOCK: JobKind = JobKind::new(1);

/// Patients fall ill, queue at a reception and are treated upstairs, with supplies that porters fetch.
///
/// There is a wing of two floors for every 100 agents, of whom 20 are staff.
///
/// ```
/// use throng_scenarios::{Hospital, Scenario, Setup};
///
/// let mut hospital = Hospital::set_up(Setup::new(40))?;
/// for _ in 0..1500 {
///     Hospital::tick(&mut hospital);
/// }
/// assert!(Hospital::report(&hospital).hospital.treated > 0);
/// # Ok::<(), throng_scenarios::SetupError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Hospital;

impl Game for Hospital {
    const NAME: &'static str = "hospital";
    type Facts = Facts;
    type Globals = Globals;
    type Records = Records;
    type Argument = ();
    type Event = Care;
}
