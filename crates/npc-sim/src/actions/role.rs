//! The roles of a joint action.

use crate::intents::Slots;
use crate::prelude::*;

/// A part that another agent plays in a [joint action](crate::Action::ROLES).
///
/// ```
/// use npc_sim::{Role, Slots};
///
/// const PATIENT: Role = Role::new("patient", Slots::HANDS).leading();
/// assert_eq!(PATIENT.name(), "patient");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    name: &'static str,
    pub(super) slots: Slots,
    pub(super) leads: bool,
}

impl Role {
    /// A role that needs these body slots. It gets the legs too, unless the request is
    /// [`at`](crate::Request::at) the agent who plays it and does not move on.
    pub const fn new(name: &'static str, slots: Slots) -> Self {
        Self { name, slots, leads: false }
    }

    /// This role, and not the agent who asks, makes the request's claim and goes onto its cell, and
    /// goes in front when they [move](crate::Request::moving_to). Of several, the first does.
    #[must_use]
    pub const fn leading(self) -> Self {
        Self { leads: true, ..self }
    }

    /// What it is called in errors and explanations.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

/// One agent's place in a joint action.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Member {
    pub(crate) agent: Entity,
    /// Dangling until it is known.
    pub(super) intent: Entity,
    pub(super) slots: Slots,
}

/// Who plays which role, for the callbacks of an action.
pub(crate) struct Cast<'a> {
    pub(super) roles: &'static [Role],
    pub(super) partners: &'a [Member],
}

impl Cast<'_> {
    /// Panics if the action lacks the role, which is a mistake in its code.
    #[track_caller]
    pub(super) fn member(cast: Option<&Self>, role: Role) -> Member {
        let found = cast.and_then(|it| it.roles.iter().zip(it.partners).find(|it| *it.0 == role));
        let Some((_, &member)) = found else {
            panic!("there is no role `{}` here; list it in the action's `ROLES`", role.name)
        };
        member
    }
}
