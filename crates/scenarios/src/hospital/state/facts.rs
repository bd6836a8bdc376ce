//! What agents know.

use std::sync::Arc;

use npc_sim::{AgentKind, Keys, Need, SiteId};
use serde::{Deserialize, Serialize};

use super::floor_plan::Campus;

pub(crate) const STAFF_KEY: Keys = Keys::key(0);
pub(crate) const STORE_KEY: Keys = Keys::key(1);

pub(crate) const HEALTH: Need = Need::new(0);

/// The level of health below which a patient is ill.
pub(crate) const ILL: u16 = Need::FULL / 2;

/// What an agent is in the hospital.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Post {
    #[default]
    Patient,
    Doctor,
    Nurse,
    Porter,
    Cleaner,
    Courier,
}

impl Post {
    pub(crate) const ALL: [(Self, &'static str); 6] = [
        (Self::Patient, "patient"),
        (Self::Doctor, "doctor"),
        (Self::Nurse, "nurse"),
        (Self::Porter, "porter"),
        (Self::Cleaner, "cleaner"),
        (Self::Courier, "courier"),
    ];

    pub(crate) const fn kind(self) -> AgentKind {
        AgentKind::custom(self as u8)
    }

    pub(crate) fn keys(self) -> Keys {
        match self {
            Self::Patient => Keys::NONE,
            Self::Porter => STAFF_KEY | STORE_KEY,
            _ => STAFF_KEY,
        }
    }
}

/// What one agent knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Facts {
    pub(crate) post: Post,
    pub(crate) wing: u32,
    /// A patient's bench in the garden, or the seat of one of the staff.
    pub(crate) seat: Option<SiteId>,
    pub(crate) is_frail: bool,
    pub(crate) is_ill: bool,
    pub(crate) is_admitted: bool,
    pub(crate) is_upstairs: bool,
    pub(crate) is_night: bool,
    pub(crate) has_pack: bool,
    pub(crate) sees_frail_patient: bool,
}

/// What all agents know.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Globals {
    pub(crate) campus: Campus,
    pub(crate) wings: Arc<[Wing]>,
    pub(crate) is_night: bool,
}

/// The places and the people of one wing.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Wing {
    pub(crate) reception: SiteId,
    pub(crate) waiting_room: SiteId,
    pub(crate) ward: SiteId,
    /// By their numbers. A tiny hospital lacks them.
    pub(crate) cleaner: Option<u32>,
    pub(crate) courier: Option<u32>,
}
