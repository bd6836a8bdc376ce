//! Claims on sites. Contests need one order over the whole crowd, so this stage is serial.
//!
//! Invariant: a site's count is the number of intents that hold it, and between ticks only active
//! intents hold one.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::{Cell, NavMap};

use super::{SiteChoice, SiteId, Sites};
use crate::changes::Changes;
use crate::clock::Clock;
use crate::intents::{Awake, Body, Contested, Intent, Phase, Spot, Target, Verdict};
use crate::movement::{Goal, Legs, LegsData, Position};
use crate::terrain::Terrain;
use crate::{Failure, Outcome, Priority, RequestId};

/// How many claims each site has, by its index.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Claims")]
pub(crate) struct Claims(Vec<u32>);

impl Claims {
    pub(crate) fn on(&self, site: SiteId) -> u32 {
        self.0.get(site.index as usize).copied().unwrap_or(0)
    }

    pub(crate) fn set(&mut self, site: SiteId, count: u32) {
        let index = site.index as usize;
        self.0.resize(self.0.len().max(index + 1), 0);
        self.0[index] = count;
    }

    /// The site that `choice` gives an agent on `from`.
    pub(crate) fn choose(
        &self,
        choice: SiteChoice,
        from: Cell,
        (sites, map): (&Sites, &NavMap),
    ) -> Result<Spot, Failure> {
        let spot = |id| sites.get(id).map(|site| Spot { site: id, cell: site.cell });
        let has_room = |id| sites.get(id).is_ok_and(|site| self.on(id) < site.capacity);
        let (mut saw_site, mut saw_room) = (matches!(choice, SiteChoice::This(_)), false);
        let mut suits = |cell, id| {
            (saw_site, saw_room) = (true, saw_room || has_room(id));
            has_room(id) && map.are_connected(from, cell)
        };
        let found = match choice {
            SiteChoice::This(id) => {
                let spot = spot(id).map_err(|_| Failure::SiteGone)?;
                // The walk reports a site that cannot be reached.
                has_room(id).then_some(spot)
            }
            SiteChoice::AnyIn(kind, place) => {
                sites.get(place).map_err(|_| Failure::SiteGone)?;
                let is_of_kind = |&id: &_| sites.get(id).is_ok_and(|site| site.kind == kind);
                let spots = sites.members(place).filter(is_of_kind).flat_map(spot);
                spots
                    .filter(|it| suits(it.cell, it.site))
                    .min_by_key(|it| it.cell.octile_cost(from))
            }
            SiteChoice::AnyNear(kind, radius) => sites.of_kind(kind).and_then(|tree| {
                let mut nearest = [None];
                tree.nearest(from, radius, &mut suits, &mut nearest);
                nearest[0].map(|it| Spot { site: it.value, cell: it.cell })
            }),
        };
        found.ok_or(match (saw_site, saw_room) {
            (false, _) => Failure::NoSite,
            (true, false) => Failure::Full,
            (true, true) => Failure::Unreachable,
        })
    }
}

#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.ClaimChange")]
pub(crate) enum ClaimChange {
    Release(SiteId),
    Want(Contender),
}

/// Its order settles a contest: the higher priority wins, and then the lower request id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Contender(Reverse<Priority>, RequestId, Entity);

impl ClaimChange {
    pub(crate) fn want(entity: Entity, intent: &Intent) -> Self {
        Self::Want(Contender(Reverse(intent.priority), intent.request, entity))
    }
}

#[derive(Resource, Default)]
#[resource(transient)]
pub(crate) struct Contenders(Vec<Contender>);

/// All of a tick's releases come before its claims.
pub(crate) fn settle_claims(
    mut changes: EventReader<ClaimChange>,
    mut contenders: Local<Contenders>,
    mut intents: Query<(&mut Intent, Toggle<Awake>)>,
    mut agents: Query<(&Position, LegsData)>,
    (sites, terrain, clock): (Res<Sites>, Res<Terrain>, Res<Clock>),
    mut claims: ResMut<Claims>,
) {
    for change in changes.read() {
        match **change {
            ClaimChange::Release(site) if sites.get(site).is_ok() => {
                let count = claims.on(site).saturating_sub(1);
                claims.set(site, count);
            }
            ClaimChange::Release(_) => {}
            ClaimChange::Want(contender) => contenders.0.push(contender),
        }
    }
    contenders.0.sort_unstable();
    for Contender(.., entity) in contenders.0.drain(..) {
        let Ok((intent, mut awake)) = intents.get_mut(entity) else { continue };
        let Target::Claim(choice) = intent.target else { continue };
        let Ok((position, legs)) = agents.get_mut(intent.agent) else { continue };
        match claims.choose(choice, position.0, (&sites, &terrain.0)) {
            Ok(spot) => {
                let count = claims.on(spot.site) + 1;
                claims.set(spot.site, count);
                (intent.spot, intent.phase) = (Some(spot), Phase::Approaching);
                let mut legs = Legs::of(legs);
                if legs.journey.intent == Some(entity) {
                    legs.set_out(position.0, Goal::Cell, spot.cell, &clock);
                }
            }
            Err(failure) => {
                intent.end(Outcome::Failed(failure));
                awake.set_enabled(true);
            }
        }
    }
}

/// Fails the intents whose site is gone, and sends the agents of a moved one after it.
pub(crate) fn follow_moved_sites(
    mut intents: Query<(Entity, &mut Intent, Toggle<Awake>)>,
    mut agents: Query<(&mut Body, LegsData, Toggle<Contested>)>,
    (sites, changes): (Res<Sites>, Res<Changes>),
) {
    if !changes.has_moved_or_removed_site {
        return;
    }
    intents.for_each(|(entity, intent, mut awake)| {
        let Some(site) = intent.site() else { return };
        let verdict = match (sites.get(site), &mut intent.spot) {
            (Ok(site), Some(spot)) if site.cell != spot.cell => {
                spot.cell = site.cell;
                Verdict::Restart
            }
            (Ok(_), _) => return,
            (Err(_), _) => {
                intent.end(Outcome::Failed(Failure::SiteGone));
                awake.set_enabled(true);
                Verdict::Cancel
            }
        };
        if let Ok((body, legs, mut contested)) = agents.get_mut(intent.agent) {
            let mut legs = Legs::of(legs);
            if intent.is_in(Phase::Approaching) && legs.journey.intent == Some(entity) {
                return legs.pursue_site();
            }
            body.judge(verdict, |entry| entry.intent == entity);
            contested.set_enabled(true);
        }
    });
}
