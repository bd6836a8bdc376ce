//! What agents notice.

use npc_sim::{AgeGroup, Person, Priority, Sight, Situation, Slots};

use crate::hospital::state::{Facts, HEALTH, Hospital, ILL, Mark, Post};

/// Above a patient's own tasks, so that it leaves them.
pub(super) const CARE: Priority = Priority(100);

/// A nurse's seat faces the waiting room.
const EYES: Sight = Sight::new(10).cone(180);

pub(super) fn sense(situation: &Situation<Hospital>, facts: &mut Facts) {
    let (me, globals) = (situation.me(), situation.globals());
    facts.is_night = globals.is_night;
    facts.is_upstairs = globals.campus.is_upstairs(me.cell());
    match facts.post {
        Post::Patient => {
            facts.is_ill = me.need(HEALTH) < ILL;
            facts.is_admitted &= facts.is_ill;
        }
        Post::Doctor => facts.has_pack = situation.carried().next().is_some(),
        Post::Nurse => facts.sees_frail_patient = frail_patient(situation).is_some(),
        Post::Porter | Post::Cleaner | Post::Courier => {}
    }
}

/// Of those in sight who wait for a nurse, the one who has been ill for longest.
pub(super) fn frail_patient<'a>(situation: &Situation<'a, Hospital>) -> Option<Person<'a>> {
    let waits = |other: &Person<'_>| {
        other.age_group() == AgeGroup::Senior
            && situation.globals().campus.is(other.cell(), Mark::WaitingSeat)
            && other.need(HEALTH) < ILL
            && other.is_free(Slots::LEGS, CARE)
            && situation.sees(EYES, other.cell())
    };
    situation.neighbours().filter(waits).min_by_key(|other| other.need(HEALTH))
}
