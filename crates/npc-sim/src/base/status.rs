//! How much a request matters, how far it has come, and how it can end.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How much a request matters. A higher one takes slots from a lower; equals wait their turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Priority(pub u8);

impl Priority {
    /// 64, the default for a task's request.
    pub const ROUTINE: Self = Self(64);
    /// 128, the default for an order.
    pub const ORDER: Self = Self(128);
    /// 192, above both.
    pub const EMERGENCY: Self = Self(192);
}

/// Where an intent is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It has not had its slots yet.
    Pending,
    /// It holds its slots.
    Active,
    /// It lost its slots, and resumes when it has them again.
    Suspended,
    /// It is over, and is despawned at the end of the tick.
    Ended(Outcome),
}

/// How a request ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// It was carried out.
    Succeeded,
    /// It could not be carried out.
    Failed(Failure),
    /// The game cancelled it, or the plan that sent it was given up.
    Cancelled,
}

/// Why a request could not be carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Failure {
    /// The destination is on a blocked cell.
    Blocked,
    /// No path leads to the destination, or to any site that would do.
    Unreachable,
    /// A higher priority took its slots, and it was not to resume.
    Preempted,
    /// Every site that it could claim and reach is taken, and its patience is at an end.
    Full,
    /// Its site was removed.
    SiteGone,
    /// Its agent was removed.
    Removed,
    /// Its agent was taken off the map.
    Withdrawn,
    /// The other agent was removed, or taken off the map.
    PartnerGone,
    /// The other agent did not agree to talk.
    Refused,
    /// The other agent broke the conversation off, or got too far away.
    PartnerLeft,
    /// The two did not meet in time.
    TimedOut,
    /// The task's operator found nothing to request. No request fails with this.
    Declined,
    /// A reason of the game's own, from one of its actions.
    Custom(u8),
    /// There is no site of the kind that it asks for, or none where it looks.
    NoSite,
}

impl Failure {
    pub(crate) const NAMES: [&str; 14] = [
        "blocked",
        "unreachable",
        "preempted",
        "full",
        "site_gone",
        "removed",
        "withdrawn",
        "partner_gone",
        "refused",
        "partner_left",
        "timed_out",
        "declined",
        "custom",
        "no_site",
    ];

    /// The variant's name in snake case.
    pub fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    pub(crate) fn index(self) -> usize {
        match self {
            Self::Blocked => 0,
            Self::Unreachable => 1,
            Self::Preempted => 2,
            Self::Full => 3,
            Self::SiteGone => 4,
            Self::Removed => 5,
            Self::Withdrawn => 6,
            Self::PartnerGone => 7,
            Self::Refused => 8,
            Self::PartnerLeft => 9,
            Self::TimedOut => 10,
            Self::Declined => 11,
            Self::Custom(_) => 12,
            Self::NoSite => 13,
        }
    }

    /// Whether it depends on what other agents are doing, which changes all the time.
    pub(crate) fn may_pass(self) -> bool {
        use Failure::{Full, PartnerGone, PartnerLeft, Preempted, Refused, TimedOut};
        matches!(self, Full | Preempted | PartnerGone | Refused | PartnerLeft | TimedOut)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Blocked => "the destination is blocked",
            Self::Unreachable => "no path leads to the destination",
            Self::Preempted => "something more important came up",
            Self::Full => "there is no room",
            Self::SiteGone => "the site is gone",
            Self::Removed => "the agent was removed",
            Self::Withdrawn => "the agent was taken off the map",
            Self::PartnerGone => "the other agent is gone",
            Self::Refused => "the other agent refused",
            Self::PartnerLeft => "the other agent left",
            Self::TimedOut => "the two did not meet in time",
            Self::Declined => "there was nothing to request",
            Self::NoSite => "there is no site of that kind where it looked",
            Self::Custom(code) => return write!(formatter, "the action gave reason {code}"),
        })
    }
}
