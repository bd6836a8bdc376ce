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
    /// The other agent did not agree to talk, or to play its role.
    Refused,
    /// The other agent broke a conversation or a joint action off, or got too far away.
    PartnerLeft,
    /// The two did not meet in time, or those in a joint action got nowhere for a minute.
    TimedOut,
    /// The task's operator found nothing to request. No request fails with this.
    Declined,
    /// A reason of the game's own, from one of its actions.
    Custom(u8),
    /// There is no site of the kind that it asks for, or none where it looks.
    NoSite,
    /// Seated or busy agents block every way to the destination.
    ShutIn,
    /// No item that would do is free, or the agent does not carry the one that it needs.
    NoItem,
    /// The board had no job for the agent in time, or the agent does not have the job.
    NoJob,
}

impl Failure {
    /// The name and the description of each, by index.
    pub(crate) const WORDS: [(&str, &str); 17] = [
        ("blocked", "the destination is blocked"),
        ("unreachable", "no path leads to the destination"),
        ("preempted", "something more important came up"),
        ("full", "there is no room"),
        ("site_gone", "the site is gone"),
        ("removed", "the agent was removed"),
        ("withdrawn", "the agent was taken off the map"),
        ("partner_gone", "the other agent is gone"),
        ("refused", "the other agent refused"),
        ("partner_left", "the other agent left"),
        ("timed_out", "the two did not meet in time"),
        ("declined", "there was nothing to request"),
        ("custom", "the action gave reason"),
        ("no_site", "there is no site of that kind where it looked"),
        ("shut_in", "seated or busy agents are in the way"),
        ("no_item", "it has no such item, and none is free"),
        ("no_job", "it has no job"),
    ];

    /// The variant's name in snake case.
    pub fn name(self) -> &'static str {
        Self::WORDS[self.index()].0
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
            Self::ShutIn => 14,
            Self::NoItem => 15,
            Self::NoJob => 16,
        }
    }

    /// Whether it depends on what other agents are doing, which changes all the time.
    pub(crate) fn may_pass(self) -> bool {
        use Failure::{Full, PartnerGone, PartnerLeft, Preempted, Refused, TimedOut};
        matches!(self, Full | Preempted | PartnerGone | Refused | PartnerLeft | TimedOut)
            || matches!(self, Self::NoItem | Self::NoJob)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(Self::WORDS[self.index()].1)?;
        if let Self::Custom(code) = self { write!(formatter, " {code}") } else { Ok(()) }
    }
}
