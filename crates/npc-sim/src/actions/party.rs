//! The state of a joint action.
//!
//! The agent who asks has the payload and the `Party`. Each partner gets an intent with no payload,
//! which only holds its slots and takes it where it is needed.
//!
//! Invariant: the intents of a party end in one tick.

use smallvec::SmallVec;

use super::role::{Cast, Member, Role};
use crate::intents::{Intent, Patience, Requester, Slots, Target};
use crate::prelude::*;
use crate::sites::SiteCell;

#[derive(Component, Clone, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Party")]
pub(crate) struct Party {
    /// The agent who asks, and then one for each role.
    pub(crate) members: SmallVec<[Member; 2]>,
    pub(crate) stage: PartyStage,
    /// The member at whom the others gather. It has the request's target.
    pub(super) anchor: usize,
    /// The member who goes in front, and so onto the last cell.
    pub(super) leader: usize,
    pub(super) venue: Place,
    pub(super) patience: Option<Patience>,
    /// Where they go together.
    pub(super) onward: Option<Place>,
    pub(super) lends_keys: bool,
    /// The time at which they last got anywhere.
    pub(super) progressed_at: u64,
}

pub(super) type Place = (Target, Option<SiteCell>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum PartyStage {
    /// The request waits for its slots or its claim, and nobody has been asked.
    Alone,
    /// The partners' intents bid in the next tick.
    Invited,
    Gathering,
    /// They have met, and get their goals in the next tick.
    SettingOut,
    /// The action starts in this tick.
    Ready,
    /// The action is ticked.
    Running,
    /// The action has started, and needs no ticks.
    Holding,
    /// The action has stopped, and the intents end in this tick.
    Over(Outcome),
}

/// On a partner's intent: the intent that has the `Party`.
#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.InvitedBy")]
pub(crate) struct InvitedBy(pub(crate) Entity);

impl Party {
    /// Shares the request out among the agent who asks and a partner for each role.
    pub(super) fn form(
        asker: &mut Intent,
        partners: Vec<(Role, Entity)>,
        (onward, lends_keys, patience): (Option<Place>, bool, Option<Patience>),
    ) -> Self {
        asker.slots |= Slots::LEGS;
        asker.resumes = false;
        let member = |agent, slots| Member { agent, intent: Entity::DANGLING, slots };
        let mut members = SmallVec::from_elem(member(asker.agent, asker.slots), 1);
        let (mut leader, mut visited) = (None, None);
        for (role, agent) in partners {
            let is_visited = asker.target == Target::Agent(agent);
            leader = leader.or(role.leads.then_some(members.len()));
            visited = visited.or(is_visited.then_some(members.len()));
            let legs = if is_visited && onward.is_none() { Slots::NONE } else { Slots::LEGS };
            members.push(member(agent, role.slots | legs));
        }
        let (leader, here) = (leader.unwrap_or(0), (Target::Here, None));
        let (anchor, venue) = match visited {
            Some(visited) => (visited, here),
            None if asker.target == Target::Here => (0, here),
            None => (leader, (asker.target, asker.site_cell)),
        };
        if anchor != 0 {
            (asker.target, asker.site_cell) = here;
        }
        let stage = PartyStage::Alone;
        Self {
            members,
            stage,
            anchor,
            leader,
            venue,
            patience,
            onward,
            lends_keys,
            progressed_at: 0,
        }
    }

    /// Whether the action has started and not stopped yet.
    pub(crate) fn has_begun(&self) -> bool {
        matches!(self.stage, PartyStage::Running | PartyStage::Holding)
    }

    /// Whether the partners have the asker's keys.
    pub(super) fn is_lending(&self) -> bool {
        let has_met =
            !matches!(self.stage, PartyStage::Alone | PartyStage::Invited | PartyStage::Gathering);
        self.lends_keys && self.onward.is_some() && has_met
    }

    /// The members who have an intent.
    pub(super) fn present(&self) -> &[Member] {
        &self.members[..if self.stage == PartyStage::Alone { 1 } else { self.members.len() }]
    }

    pub(super) fn cast(&self, roles: &'static [Role]) -> Cast<'_> {
        Cast { roles, partners: &self.members[1..] }
    }

    /// The party that an intent is in, and its number among the members.
    pub(crate) fn of(world: &World, intent: Entity) -> Option<(&Self, usize)> {
        let Some(&InvitedBy(asker)) = world.get(intent) else {
            return Some((world.get(intent)?, 0));
        };
        let party: &Self = world.get(asker)?;
        Some((party, party.members.iter().position(|member| member.intent == intent)?))
    }

    /// Whether a loaded intent has what an action with these roles needs.
    pub(super) fn check(
        world: &World,
        (entity, intent): (Entity, &Intent),
        roles: &[Role],
    ) -> bool {
        let Some((party, number)) = Self::of(world, entity) else { return false };
        let count = party.members.len();
        let is_own = |(number, member): (_, &Member)| {
            world.get::<Intent>(member.intent).is_some_and(|it| {
                (it.agent, it.action) == (member.agent, intent.action)
                    && Self::of(world, member.intent).is_some_and(|it| it.1 == number)
            })
        };
        count == roles.len() + 1
            && party.anchor.max(party.leader) < count
            && party.members[number].agent == intent.agent
            && (number > 0) == (intent.requester == Requester::Partner)
            && (number == 0 || party.stage != PartyStage::Alone)
            && !matches!(party.stage, PartyStage::Ready | PartyStage::Over(_))
            && party.present().iter().enumerate().skip(1).all(is_own)
    }
}
