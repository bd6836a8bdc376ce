//! The hospital's own actions.

use std::time::Duration;

use npc_sim::{Action, Animation, Effects, Need, Progress, Role, Situation, Slots, Status};
use serde::{Deserialize, Serialize};

use crate::hospital::state::{Care, Facts, HEALTH, Hospital};

pub(super) const LIE: Animation = Animation::custom(0);
pub(super) const TEND: Animation = Animation::custom(1);
pub(super) const MOP: Animation = Animation::custom(2);

/// It stays in its bed, so its legs are not asked for.
pub(super) const PATIENT: Role = Role::new("patient", Slots::HANDS);

type Now<'a> = Situation<'a, Hospital>;
type Out<'a> = Effects<'a, Hospital>;

/// It lasts until the plan changes, and costs nothing meanwhile.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(super) enum Rest {
    OnSeat,
    InBed,
}

impl Action<Hospital> for Rest {
    const NAME: &'static str = "rest";
    const SLOTS: Slots = Slots::LEGS;

    fn start(&mut self, _: &Now, _: &Facts, out: &mut Out) -> Progress {
        match self {
            Self::OnSeat => out.animate(Animation::SIT),
            Self::InBed => {
                out.animate(LIE);
                out.emit(Care::LayDown);
            }
        }
        Progress::Holding
    }

    fn tick(&mut self, _: &Now, _: &Facts, _: &mut Out) -> Progress {
        Progress::Holding
    }

    fn stop(&mut self, _: Status, out: &mut Out) {
        if let Self::InBed = self {
            out.emit(Care::GotUp);
        }
    }
}

/// With the time that is left, like those below.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct CheckIn(pub(super) Duration);

impl Action<Hospital> for CheckIn {
    const NAME: &'static str = "check in";
    const SLOTS: Slots = Slots::LEGS.union(Slots::HEAD);

    fn start(&mut self, _: &Now, _: &Facts, out: &mut Out) -> Progress {
        out.animate(Animation::USE);
        Progress::Running
    }

    fn tick(&mut self, now: &Now, _: &Facts, out: &mut Out) -> Progress {
        count_down(&mut self.0, now, || out.emit(Care::Admitted))
    }
}

/// A doctor asks for it, and the patient takes part.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct Treat(pub(super) Duration);

impl Action<Hospital> for Treat {
    const NAME: &'static str = "treat";
    const SLOTS: Slots = Slots::HANDS;
    const ROLES: &'static [Role] = &[PATIENT];

    fn accepts(&self, _: Role, patient: &Facts) -> bool {
        patient.is_admitted
    }

    fn start(&mut self, _: &Now, _: &Facts, out: &mut Out) -> Progress {
        out.animate(TEND);
        Progress::Running
    }

    fn tick(&mut self, now: &Now, _: &Facts, out: &mut Out) -> Progress {
        count_down(&mut self.0, now, || {
            out.of(PATIENT).change_need(HEALTH, Need::FULL.into());
            out.of(PATIENT).emit(Care::Treated);
        })
    }
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Mop(pub(crate) Duration);

impl Action<Hospital> for Mop {
    const NAME: &'static str = "mop";
    const SLOTS: Slots = Slots::HANDS;

    fn start(&mut self, _: &Now, _: &Facts, out: &mut Out) -> Progress {
        out.animate(MOP);
        Progress::Running
    }

    fn tick(&mut self, now: &Now, _: &Facts, out: &mut Out) -> Progress {
        count_down(&mut self.0, now, || out.emit(Care::Mopped))
    }
}

fn count_down(time_left: &mut Duration, now: &Now, finish: impl FnOnce()) -> Progress {
    *time_left = time_left.saturating_sub(now.elapsed());
    if !time_left.is_zero() {
        return Progress::Running;
    }
    finish();
    Progress::Succeeded
}
