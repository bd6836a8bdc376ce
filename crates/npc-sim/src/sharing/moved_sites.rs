//! Following the game's changes to sites and to the map.

use throng::prelude::*;

use crate::changes::Changes;
use crate::intents::{Awake, Body, Intent, Interrupt, NeedsArbitration, Phase, Target};
use crate::movement::{Legs, LegsData, Position};
use crate::sites::{Queues, Sites};
use crate::{Failure, Outcome, SiteChoice};

/// Fails the intents whose site is gone, and sends the agents of a moved one after it.
pub(crate) fn follow_moved_sites(
    mut intents: Query<(Entity, &mut Intent, Toggle<Awake>)>,
    mut agents: Query<(&Position, &mut Body, LegsData, Toggle<NeedsArbitration>)>,
    (sites, changes): (Res<Sites>, Res<Changes>),
    mut queues: ResMut<Queues>,
) {
    if changes.has_joined_regions && queues.tickets.iter().next().is_some() {
        queues.to_serve.extend(sites.iter().map(|(id, _)| id));
    }
    if !changes.has_moved_or_removed_site {
        return;
    }
    intents.for_each(|(entity, intent, mut awake)| {
        let interrupt = match (intent.site().map(|site| sites.get(site)), intent.target) {
            (Some(Ok(site)), _) => match &mut intent.site_cell {
                Some(site_cell) if site.cell != site_cell.cell => {
                    site_cell.cell = site.cell;
                    Interrupt::Restart
                }
                _ => return,
            },
            // It chooses anew later in this tick, and walks on meanwhile.
            (Some(Err(_)), Target::Claim(SiteChoice::AnyIn(..) | SiteChoice::AnyNear(..)))
                if intent.is_in(Phase::Approaching) =>
            {
                intent.phase = Phase::Claiming;
                return awake.set_enabled(true);
            }
            (Some(Err(_)), _) => {
                intent.end(Outcome::Failed(Failure::SiteGone));
                awake.set_enabled(true);
                Interrupt::Cancel
            }
            // Any site of the kind will do, so one that has lost its own goes to the next.
            (None, Target::Nearest(kind)) if intent.is_acting() => {
                let here = agents.get_mut(intent.agent).map(|(position, ..)| position.0);
                if here.is_ok_and(|here| sites.is_any_near(kind, here, 0)) {
                    return;
                }
                Interrupt::Restart
            }
            (None, _) => return,
        };
        if let Ok((_, body, legs, mut needs_arbitration)) = agents.get_mut(intent.agent) {
            let mut legs = Legs::of(legs);
            if intent.is_in(Phase::Approaching) && legs.journey.intent == Some(entity) {
                return legs.pursue_site();
            }
            body.interrupt(interrupt, |entry| entry.intent == entity);
            needs_arbitration.set_enabled(true);
        }
    });
}
