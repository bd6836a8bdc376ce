//! The places in an app to which systems are added.

use throng_storage::__derive::short_name;
use throng_storage::__private::Seal;

use super::states::{Progress, State, States, required};
use crate::config::tree::Config;
use crate::plan::member::{Phase, Scope};
use crate::{Res, SystemConfig};

/// The systems of the simulation, which [`App::tick`](crate::App::tick) runs.
#[derive(Clone, Copy, Debug)]
pub struct Tick;

/// The systems of a [read-only schedule](crate::Schedule::read_only), which
/// [`App::frame`](crate::App::frame) runs.
#[derive(Clone, Copy, Debug)]
pub struct Frame;

/// Systems of the simulation that run when this state is entered; see [`States`].
#[derive(Clone, Copy, Debug)]
pub struct OnEnter<S>(pub S);

/// Systems of the simulation that run when this state is left; see [`States`].
#[derive(Clone, Copy, Debug)]
pub struct OnExit<S>(pub S);

/// [`Tick`], [`Frame`], [`OnEnter`] or [`OnExit`]. The trait is sealed.
///
/// Each has sets of its own, and a constraint points only at systems under the same label.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no place for systems",
    note = "give `Tick`, `Frame`, `OnEnter(state)` or `OnExit(state)`"
)]
pub trait ScheduleLabel: Sized {
    #[doc(hidden)]
    const SEAL: Seal;
    #[doc(hidden)]
    const IS_FRAME: bool = false;

    #[doc(hidden)]
    fn place(self, systems: SystemConfig) -> Placed {
        Placed { config: systems.0, scope: Scope::default() }
    }
}

pub struct Placed {
    pub(super) config: Config,
    pub(super) scope: Scope,
}

impl ScheduleLabel for Tick {
    const SEAL: Seal = Seal;
}

impl ScheduleLabel for Frame {
    const SEAL: Seal = Seal;
    const IS_FRAME: bool = true;
}

impl<S: States> ScheduleLabel for OnEnter<S> {
    const SEAL: Seal = Seal;

    fn place(self, systems: SystemConfig) -> Placed {
        in_transition(Phase::Enter, self.0, systems)
    }
}

impl<S: States> ScheduleLabel for OnExit<S> {
    const SEAL: Seal = Seal;

    fn place(self, systems: SystemConfig) -> Placed {
        in_transition(Phase::Exit, self.0, systems)
    }
}

fn in_transition<S: States>(phase: Phase, state: S, systems: SystemConfig) -> Placed {
    let verb = if phase == Phase::Enter { "OnEnter" } else { "OnExit" };
    let transition = Some(format!("{verb}({} {state:?})", short_name::<S>()).into());
    let mut config = Config::tuple(vec![systems.0]);
    config.add_condition(move |it: Option<Res<State<S>>>| {
        let State { current, progress } = required(it.as_deref());
        *current == state
            && matches!(
                (phase, progress),
                (Phase::Enter, Progress::Entering { .. }) | (Phase::Exit, Progress::Exiting { .. })
            )
    });
    Placed { config, scope: Scope { plugin: None, phase: Some(phase), transition } }
}
