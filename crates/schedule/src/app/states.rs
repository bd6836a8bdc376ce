//! The types of a state machine. All of them are state of the world.

use std::fmt::Debug;

use throng_storage::__derive::DescriptorOf;
use throng_storage::{Component, Resource};

use crate::Res;

/// A type whose values are the states of a game, such as a menu and a match. Derive it, and add it
/// with [`App::insert_state`](crate::App::insert_state). Several such types are independent.
///
/// A transition happens at the end of a tick, after all [`Tick`](crate::Tick) systems and before the
/// tick's one sync point:
///
/// 1. The [`OnExit`](crate::OnExit) systems run, while [`State`] still has the old value.
/// 2. [`State`] takes the value of [`NextState`].
/// 3. The [`OnEnter`](crate::OnEnter) systems run.
///
/// The sync point applies the commands of `Tick` and then of `OnExit`, despawns the entities with
/// a [`DespawnOnExit`] of the old state, and applies the commands of `OnEnter`. So the next tick,
/// the first in which [`in_state`] holds, sees all of that. The initial state is entered at the end
/// of the first tick.
///
/// As for a resource, derive `Hash` for state hashes, and `Serialize` and `Deserialize` for saves.
/// `#[resource(...)]` takes `name` and `version`; `App::migrate_state` reads an older version. With
/// `track_changes`, `resource_changed::<State<S>>` holds once after each transition.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(States, Clone, Debug, PartialEq)]
/// enum Screen { Menu, Match }
///
/// fn show_title(mut commands: Commands) {
///     commands.spawn(DespawnOnExit(Screen::Menu));
/// }
///
/// fn start(mut next: ResMut<NextState<Screen>>) {
///     next.set(Screen::Match);
/// }
///
/// let mut app = App::new();
/// app.insert_state(Screen::Menu)
///     .add_systems(OnEnter(Screen::Menu), show_title)
///     .add_systems(Tick, start.run_if(in_state(Screen::Menu)));
///
/// app.tick();
/// assert_eq!(app.world().len(), 1);
/// app.tick();
/// assert_eq!(app.world().resource::<State<Screen>>().get(), &Screen::Match);
/// assert!(app.world().is_empty());
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type of states",
    note = "add `#[derive(States, Clone, Debug, PartialEq)]`"
)]
pub trait States: Clone + Debug + PartialEq + Send + Sync + 'static {
    // Only the derive can see which traits the type has.
    #[doc(hidden)]
    const CURRENT: DescriptorOf<State<Self>>;
    #[doc(hidden)]
    const NEXT: DescriptorOf<NextState<Self>>;
    #[doc(hidden)]
    const DESPAWN_ON_EXIT: DescriptorOf<DespawnOnExit<Self>>;
}

/// The resource that holds the current state. To change that, write to [`NextState`].
#[derive(Clone, Debug, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct State<S> {
    pub(super) current: S,
    pub(super) progress: Progress<S>,
}

/// Between whole ticks it is `Initial` or `Entered`. After a panic the next tick takes it further.
#[derive(Clone, Debug, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Progress<S> {
    Initial,
    Entered,
    Exiting { to: S },
    Entering { from: Option<S> },
}

impl<S> State<S> {
    /// The current state. Before the initial one is entered, it is that one.
    pub fn get(&self) -> &S {
        &self.current
    }
}

/// The resource through which a transition is asked for. The last request of a tick wins.
///
/// What a [`Tick`](crate::Tick) system asks for happens at the end of its tick. What is asked for
/// later, during a transition or by a command, or between ticks, happens at the end of the next.
#[derive(Clone, Debug, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NextState<S> {
    pub(super) pending: Option<S>,
    pub(super) enters_again: bool,
}

impl<S> NextState<S> {
    pub(super) const NONE: Self = Self { pending: None, enters_again: false };

    /// Asks for a transition. If `state` is the current one, it is left and entered again.
    pub fn set(&mut self, state: S) {
        *self = Self { pending: Some(state), enters_again: true };
    }

    /// As [`set`](Self::set), but nothing happens if `state` is the current one.
    pub fn set_if_different(&mut self, state: S) {
        *self = Self { pending: Some(state), enters_again: false };
    }

    /// Takes the request back.
    pub fn reset(&mut self) {
        *self = Self::NONE;
    }

    /// The state that has been asked for.
    pub fn get(&self) -> Option<&S> {
        self.pending.as_ref()
    }
}

/// A component whose entity is despawned, with its descendants, when this state is left. That
/// includes one that is spawned in the state's last tick, by its `OnExit` systems, or by the hooks
/// of these despawns.
///
/// A cosmetic entity is despawned by the first [`App::frame`](crate::App::frame) at which this is not
/// the current state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct DespawnOnExit<S>(pub S);

impl<S: States> Resource for State<S> {
    const DESCRIPTOR: DescriptorOf<Self> = S::CURRENT;
}

impl<S: States> Resource for NextState<S> {
    const DESCRIPTOR: DescriptorOf<Self> = S::NEXT;
}

impl<S: States> Component for DespawnOnExit<S> {
    const DESCRIPTOR: DescriptorOf<Self> = S::DESPAWN_ON_EXIT;
}

/// A run condition that holds while `state` is the current one, once that has been entered. See
/// [`States`] for an example.
///
/// As under any run condition, events wait for a system while it does not run.
pub fn in_state<S: States>(
    state: S,
) -> impl FnMut(Option<Res<'_, State<S>>>) -> bool + Send + 'static {
    move |it| {
        let it = required(it.as_deref());
        it.current == state && !matches!(it.progress, Progress::Initial)
    }
}

pub(super) fn required<S>(state: Option<&State<S>>) -> &State<S> {
    state.unwrap_or_else(|| {
        panic!(
            "systems depend on the state `{}`, which the world lacks; add it with \
             `App::insert_state`",
            std::any::type_name::<S>()
        )
    })
}
