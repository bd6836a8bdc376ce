//! Bringing a party together, keeping it together, and breaking it up.
//!
//! In each tick it works out from where the members stand what each should be going to, and restarts
//! those whose target that changes. So whatever moves one of them needs no case of its own.

use smallvec::SmallVec;

use super::effects::Effect;
use super::lending::Lender;
use super::party::{Party, PartyStage, Place};
use super::role::Member;
use crate::agents::{OnMap, Position};
use crate::intents::{Awake, ClaimChange, Intent, Phase, Slots, Target};
use crate::map::{Terrain, are_adjacent, chebyshev_distance};
use crate::movement::{Journey, NeedsPath, Stride};
use crate::prelude::*;
use crate::sites::{SiteCell, Sites, heading};

/// A party gives up after so long without getting anywhere.
const MILLISECONDS_STALLED: u64 = 60_000;

/// A follower sets off once it is this many cells behind, so no less can be asked of it.
const USUAL_GAP: u16 = 2;

type AgentData = (&'static Position, &'static Stride, &'static Journey, AnyState<NeedsPath>);

#[derive(SystemParam)]
pub(super) struct Marshal<'w> {
    pub(super) intents: Query<'w, (&'static mut Intent, Toggle<'static, Awake>)>,
    agents: Query<'w, AgentData, With<OnMap>>,
    terrain: Res<'w, Terrain>,
    sites: Res<'w, Sites>,
    pub(super) clock: Res<'w, Clock>,
    pub(super) effects: EventWriter<'w, Effect>,
    claims: EventWriter<'w, ClaimChange>,
    pub(super) lender: Lender<'w>,
}

/// A member as this tick's steps have left it.
#[derive(Clone, Copy)]
struct Stance {
    member: Member,
    intent: Intent,
    cell: Cell,
    stride: Stride,
    journey: Journey,
    needs_path: bool,
}

impl Stance {
    fn is_on_its_way(&self) -> bool {
        matches!(self.intent.phase, Phase::Claiming | Phase::Queueing | Phase::Approaching)
    }

    fn has_arrived(&self) -> bool {
        !self.is_on_its_way() && !self.stride.is_moving() && self.journey.goal.is_none()
    }

    fn is_getting_on(&self) -> bool {
        self.stride.is_moving() || self.needs_path || self.intent.phase == Phase::Queueing
    }
}

impl Marshal<'_> {
    /// Takes the party a step further. Fails with the outcome of its request if that is over.
    pub(super) fn steer(&mut self, party: &mut Party) -> Result<(), Outcome> {
        self.check_members(party)?;
        if party.stage == PartyStage::Alone {
            return Ok(());
        }
        let stances = party.members.iter().map(|&member| self.stance(member));
        let stances: Option<SmallVec<[_; 2]>> = stances.collect();
        let stances = &stances.ok_or(Outcome::Failed(Failure::PartnerGone))?;
        let is_getting_on = match party.stage {
            PartyStage::Invited | PartyStage::Gathering => self.gather(party, stances)?,
            _ if party.onward.is_some() => self.travel(party, stances)?,
            _ => self.stay(party, stances)?,
        };
        if is_getting_on {
            party.progressed_at = self.clock.now();
            // One who waits for the others is not stuck.
            let now = self.clock.stamp();
            party.members.iter().for_each(|&it| self.change(it, |intent| intent.since = now));
        }
        let is_stalled =
            self.clock.now().saturating_sub(party.progressed_at) > MILLISECONDS_STALLED;
        if is_stalled {
            return Err(Outcome::Failed(Failure::TimedOut));
        } else if party.is_lending() {
            self.lender.update(party, true);
        }
        Ok(())
    }

    /// Ends the intents of all members. `outcome` is that of the request.
    pub(super) fn disband(&mut self, party: &Party, outcome: Outcome) {
        let left = Outcome::Failed(Failure::PartnerLeft);
        for (number, &member) in party.present().iter().enumerate() {
            let outcome = if number == 0 || outcome == Outcome::Succeeded { outcome } else { left };
            self.change(member, |intent| intent.end(outcome));
            if let Ok((_, mut awake)) = self.intents.get_mut(member.intent) {
                awake.set_enabled(true);
            }
        }
        if party.is_lending() {
            self.lender.update(party, false);
        }
        if party.onward.is_some()
            && let Some(leader) = self.stance(party.members[party.leader])
        {
            self.set_pace(&leader, self.own_pace(&leader));
        }
    }

    pub(super) fn intent(&mut self, intent: Entity) -> Option<Intent> {
        self.intents.get_mut(intent).ok().map(|(intent, _)| *intent)
    }

    fn check_members(&mut self, party: &Party) -> Result<(), Outcome> {
        for (number, member) in party.present().iter().enumerate() {
            let gone = Some(Outcome::Failed(Failure::PartnerGone));
            let failure = match self.intent(member.intent).map_or(gone, |it| it.outcome()) {
                None => continue,
                Some(outcome) if number == 0 => return Err(outcome),
                Some(Outcome::Failed(Failure::Removed | Failure::Withdrawn)) => {
                    Failure::PartnerGone
                }
                Some(Outcome::Failed(Failure::Preempted)) if party.stage == PartyStage::Invited => {
                    Failure::Refused
                }
                Some(Outcome::Failed(failure)) if failure != Failure::Preempted => failure,
                Some(_) => Failure::PartnerLeft,
            };
            return Err(Outcome::Failed(failure));
        }
        Ok(())
    }

    /// This and the next two return whether the party is getting anywhere.
    fn gather(&mut self, party: &mut Party, stances: &[Stance]) -> Result<bool, Outcome> {
        party.stage = PartyStage::Gathering;
        let (anchor, joined) = (&stances[party.anchor], self.joined(party.anchor, stances));
        let is_there = anchor.has_arrived() & self.keeps_up(anchor)?;
        let spot = match anchor.intent.target {
            Target::Cell(cell) => Some(cell),
            _ => anchor.intent.site_cell.map(|it| it.cell),
        };
        let mut have_met = is_there;
        for (number, stance) in stances.iter().enumerate().filter(|it| it.0 != party.anchor) {
            let target = match spot {
                _ if is_there && joined[number] => Target::Here,
                // It stops short, so as not to take the anchor's cell.
                Some(spot) if !is_there && self.is_two_steps_from(stance.cell, spot) => {
                    Target::Here
                }
                Some(spot) if !is_there => Target::Cell(spot),
                None if anchor.intent.choice().is_some() => Target::Here,
                _ => Target::Partner(anchor.member.agent),
            };
            if target != stance.intent.target {
                self.send(stance.member, target);
            }
            have_met &= [target, stance.intent.target] == [Target::Here; 2] && stance.has_arrived();
        }
        match party.onward {
            Some(onward) if have_met => self.set_out(party, stances, onward)?,
            None if have_met => self.begin_in_place(party, stances),
            _ => {}
        }
        Ok(have_met || stances.iter().any(Stance::is_getting_on))
    }

    /// All turn to the anchor, and that as its site says or else to the first of them.
    fn begin_in_place(&mut self, party: &mut Party, stances: &[Stance]) {
        party.stage = PartyStage::Ready;
        let (anchor, first) = (&stances[party.anchor], &stances[usize::from(party.anchor == 0)]);
        for (number, Stance { member, intent, cell, .. }) in stances.iter().enumerate() {
            self.change(*member, |intent| intent.phase = Phase::Holding);
            let other = if number == party.anchor { first } else { anchor };
            let facing =
                intent.site_cell.and_then(|it| self.sites.facing(it, self.terrain.0.grid()));
            let facing = facing.or_else(|| heading(*cell, other.cell));
            if let Some(facing) = facing.filter(|_| member.slots.overlaps(Slots::LEGS)) {
                self.effects.send_to(member.agent, Effect::Face(facing));
            }
        }
    }

    /// The action runs only while all are there, so a party that has been parted gathers again.
    fn stay(&mut self, party: &mut Party, stances: &[Stance]) -> Result<bool, Outcome> {
        let anchor = &stances[party.anchor];
        let is_there = !anchor.is_on_its_way() & self.keeps_up(anchor)?;
        if !is_there || self.joined(party.anchor, stances).contains(&false) {
            party.stage = PartyStage::Gathering;
            for stance in stances.iter().filter(|it| !it.is_on_its_way()) {
                if stance.member.slots.overlaps(Slots::LEGS) {
                    self.send(stance.member, stance.intent.target);
                }
            }
        }
        Ok(true)
    }

    fn set_out(
        &mut self,
        party: &mut Party,
        stances: &[Stance],
        onward: Place,
    ) -> Result<(), Outcome> {
        let (target, site_cell) = self.locate(onward)?;
        for stance in stances {
            if let Some(site) = stance.intent.claim() {
                self.claims.send(ClaimChange::Release { site, intent: stance.member.intent });
            }
            self.change(stance.member, |intent| intent.site_cell = None);
        }
        for (ahead, behind) in in_file(party.leader, stances) {
            self.send(behind.member, Target::Partner(ahead.member.agent));
        }
        let leader = party.members[party.leader];
        self.send(leader, target);
        self.change(leader, |intent| intent.site_cell = site_cell);
        party.stage = PartyStage::SettingOut;
        Ok(())
    }

    fn travel(&mut self, party: &mut Party, stances: &[Stance]) -> Result<bool, Outcome> {
        let leader = &stances[party.leader];
        if party.stage == PartyStage::SettingOut {
            party.stage = PartyStage::Ready;
        } else if leader.has_arrived() && !self.joined(party.leader, stances).contains(&false) {
            return Err(Outcome::Succeeded);
        }
        let gaps = in_file(party.leader, stances).map(|(a, b)| chebyshev_distance(a.cell, b.cell));
        let excess = gaps.max().unwrap_or(0).saturating_sub(USUAL_GAP);
        let slowest = stances.iter().map(|it| self.own_pace(it)).min().unwrap_or(0);
        // A leader who stood still could block the door or the stairs that the others need.
        self.set_pace(leader, (slowest >> excess.min(3)).max(1));
        Ok(excess == 0 && leader.is_getting_on()
            || in_file(party.leader, stances).any(|(_, behind)| behind.is_getting_on()))
    }

    /// Whether an anchor that is to be next to an agent outside the party still is. If not, it follows.
    fn keeps_up(&mut self, anchor: &Stance) -> Result<bool, Outcome> {
        let Target::Agent(other) = anchor.intent.target else { return Ok(true) };
        let gone = |_| Outcome::Failed(Failure::PartnerGone);
        let is_near = self.are_adjacent(anchor.cell, self.agents.get(other).map_err(gone)?.0.0);
        if !is_near && !anchor.is_on_its_way() {
            self.send(anchor.member, anchor.intent.target);
        }
        Ok(is_near)
    }

    /// For each member, whether a chain of neighbours leads from it to `root`. In a corridor, not all
    /// can be next to one.
    fn joined(&self, root: usize, stances: &[Stance]) -> SmallVec<[bool; 8]> {
        let mut joined = SmallVec::<[_; 8]>::from_elem(false, stances.len());
        let mut reached = SmallVec::<[_; 4]>::from_elem(root, 1);
        while let Some(number) = reached.pop() {
            joined[number] = true;
            let is_next = |&it: &usize| {
                !joined[it] && self.are_adjacent(stances[it].cell, stances[number].cell)
            };
            reached.extend((0..stances.len()).filter(is_next));
        }
        joined
    }

    fn are_adjacent(&self, from: Cell, to: Cell) -> bool {
        are_adjacent(self.terrain.0.grid(), from, to)
    }

    fn is_two_steps_from(&self, from: Cell, to: Cell) -> bool {
        let leads_there = |step| {
            self.terrain.0.grid().can_step(from, step) && self.are_adjacent(from.step(step), to)
        };
        chebyshev_distance(from, to) <= 2 && Direction::ALL.into_iter().any(leads_there)
    }

    /// The place with the cell that its site has now.
    pub(super) fn locate(&self, place: Place) -> Result<Place, Outcome> {
        let (target, Some(SiteCell { site, .. })) = place else { return Ok(place) };
        let cell = self.sites.get(site).map_err(|_| Outcome::Failed(Failure::SiteGone))?.cell;
        Ok((target, Some(SiteCell { site, cell })))
    }

    fn stance(&mut self, member: Member) -> Option<Stance> {
        let intent = self.intent(member.intent)?;
        let (&Position(cell), &stride, &journey, (_, needs_path)) =
            self.agents.get(member.agent).ok()?;
        Some(Stance { member, intent, cell, stride, journey, needs_path })
    }

    /// The member sets off in the next tick.
    fn send(&mut self, member: Member, target: Target) {
        self.change(member, |intent| (intent.target, intent.phase) = (target, Phase::Approaching));
        self.effects.send_to(member.agent, Effect::Follow(member.intent));
    }

    fn own_pace(&self, stance: &Stance) -> u32 {
        stance.journey.speeds.pace(stance.journey.gait, self.clock.ticks_per_second)
    }

    fn set_pace(&mut self, stance: &Stance, pace: u32) {
        if stance.stride.pace != pace {
            self.effects.send_to(stance.member.agent, Effect::Pace(pace));
        }
    }

    fn change(&mut self, member: Member, change: impl FnOnce(&mut Intent)) {
        if let Ok((intent, _)) = self.intents.get_mut(member.intent) {
            change(intent);
        }
    }
}

/// Each follower after the one whom it follows: the leader first, and then the others in their order.
fn in_file(leader: usize, stances: &[Stance]) -> impl Iterator<Item = (&Stance, &Stance)> {
    let followers = stances[..leader].iter().chain(&stances[leader + 1..]);
    [&stances[leader]].into_iter().chain(followers.clone()).zip(followers)
}
