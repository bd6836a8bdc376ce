//! The systems that take a state machine through a transition, one for each of its own phases.
//!
//! They are ordinary systems over ordinary resources, so a snapshot or a save needs nothing more.

use std::any::Any;

use throng_storage::__private::Batch;
use throng_storage::{Entity, MAX_HOOK_DEPTH, World};

use super::states::{DespawnOnExit, NextState, Progress, State, States};
use crate::config::tree::Config;
use crate::plan::member::Phase;
use crate::{Commands, IntoSystem, ResMut};

/// The end of a state may despawn this many entities more than `MAX_HOOK_DEPTH` for each that there
/// was. Hooks that double them in each round would fill the memory long before the last.
const SPARE_DESPAWNS: usize = 1 << 20;

/// The initial state of a machine whose type is erased.
pub(super) trait InitialState: Any + Send {
    /// Puts the machine at its start.
    fn insert_into(&self, world: &mut World);

    /// Where the world keeps the current state. That changes when the resource is replaced.
    fn address(&self, world: &World) -> Option<*const ()>;

    /// Despawns the cosmetic entities of all states but the current one. Frames do not see each
    /// transition, and a restore changes the state without any.
    fn end_cosmetics(&self, world: &mut World);
}

impl<S: States> InitialState for S {
    fn insert_into(&self, world: &mut World) {
        world.insert_resource(State { current: self.clone(), progress: Progress::Initial });
        world.insert_resource(NextState::<S>::NONE);
    }

    fn address(&self, world: &World) -> Option<*const ()> {
        world.get_resource::<State<S>>().map(|it| std::ptr::from_ref(it).cast())
    }

    fn end_cosmetics(&self, world: &mut World) {
        if let Some(current) = world.get_resource::<State<S>>().map(|it| it.current.clone()) {
            despawn_all_of(world.cosmetic(), |state: &S| *state != current);
        }
    }
}

pub(super) fn systems<S: States>() -> [(Phase, Config); 3] {
    [
        (Phase::Begin, begin_transition::<S>.into_config().0),
        (Phase::Switch, switch_state::<S>.into_config().0),
        (Phase::End, end_transition::<S>.into_config().0),
    ]
}

fn begin_transition<S: States>(mut state: ResMut<State<S>>, mut next: ResMut<NextState<S>>) {
    match state.progress {
        // A request waits, so that the initial state is entered whatever is asked for meanwhile.
        Progress::Initial => state.progress = Progress::Entering { from: None },
        Progress::Entered if next.pending.is_some() => {
            let NextState { pending, enters_again } =
                std::mem::replace(&mut *next, NextState::NONE);
            if let Some(to) = pending.filter(|it| enters_again || *it != state.current) {
                state.progress = Progress::Exiting { to };
            }
        }
        _ => {}
    }
}

fn switch_state<S: States>(mut state: ResMut<State<S>>, mut commands: Commands) {
    if let Progress::Exiting { to } = &state.progress {
        let (to, from) = (to.clone(), Some(state.current.clone()));
        *state = State { current: to, progress: Progress::Entering { from } };
    }
    if let Progress::Entering { from: Some(left) } = &state.progress {
        let left = left.clone();
        // Only at playback do the entities exist that this tick has spawned.
        commands.queue(move |world| despawn_all_of(world, |state: &S| *state == left));
    }
}

fn end_transition<S: States>(mut state: ResMut<State<S>>) {
    if matches!(state.progress, Progress::Entering { .. }) {
        state.progress = Progress::Entered;
    }
}

/// In one batch, so that no hook sees the state half gone. What the hooks then spawn for that state
/// goes in a further one.
fn despawn_all_of<S: States>(world: &mut World, has_ended: impl Fn(&S) -> bool) {
    let limit = world.len().saturating_mul(MAX_HOOK_DEPTH).saturating_add(SPARE_DESPAWNS);
    let mut total = 0;
    for round in 0.. {
        let owned = world.query::<(Entity, &DespawnOnExit<S>)>();
        let ended: Vec<_> = owned.iter().filter(|it| has_ended(&it.1.0)).map(|it| it.0).collect();
        let Some(&first) = ended.first() else { return };
        total += ended.len();
        assert!(
            round <= MAX_HOOK_DEPTH && total <= limit,
            "hooks keep spawning entities with `{:?}` as that state ends, {round} times over; make \
             them spawn nothing then, for example by a flag that an `OnExit` system sets",
            world.get::<DespawnOnExit<S>>(first).expect("the query selected it")
        );
        // One that went with its ancestor is refused, and that is as it should be.
        Batch::run(world, |batch| ended.into_iter().for_each(|entity| _ = batch.despawn(entity)));
    }
}
