//! What intents do with the notices that they get.

use super::intent::{Awake, Intent, Phase};
use crate::prelude::*;

pub(crate) fn receive_notices<G: Game>(
    mut notices: EventReader<Notice>,
    mut intents: Query<(&mut Intent, Toggle<Awake>)>,
    (clock, settings): (Res<Clock>, Res<Settings>),
    mut reports: EventWriter<Report<G>>,
    (mut changes, mut counters): (ResMut<Changes>, ResMut<Counters>),
) {
    let (mut arrivals, mut interrupts) = (Reduction::new(0), Reduction::new(false));
    notices.par_deliver_with(
        &mut intents,
        (&mut reports, &mut arrivals, &mut interrupts),
        |(reports, arrivals, interrupts), (intent, mut awake), notice| {
            awake.set_enabled(true);
            match **notice {
                Notice::Deferred => intent.set_status(Status::Pending),
                Notice::Granted => intent.activate(),
                Notice::Suspended => {
                    intent.set_status(Status::Suspended);
                    intent.since = clock.stamp();
                }
                Notice::Arrived(cell) if intent.is_in(Phase::Approaching) => {
                    intent.phase = Phase::Ready;
                    *arrivals += 1;
                    if intent.requester.is_reported(&settings) {
                        let arrived = EventKind::Arrived { request: intent.request, cell };
                        reports.send(Report((intent.agent, arrived)));
                    }
                }
                Notice::Arrived(_) => {}
                Notice::Ended(outcome) => intent.end(outcome),
                Notice::Restarted if intent.claim().is_some() => intent.phase = Phase::Approaching,
                Notice::Restarted => intent.activate(),
            }
            *interrupts |= intent.needs_stop;
        },
    );
    changes.has_interrupted_action = interrupts.finish(|left, right| left || right);
    counters.arrivals += sum(&mut arrivals);
}
