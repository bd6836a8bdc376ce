//! Saying where a system goes in the tick, and when it runs.

use std::any::{TypeId, type_name};

use throng_storage::__private::Seal;

use crate::system::function::System;
use crate::system::thread_bound::ThreadBound;
use crate::{Local, SystemFunction};

/// A system with its constraints, ready for [`Schedule::add`](crate::Schedule::add).
#[must_use = "a system does nothing until it is added to a schedule"]
pub struct SystemConfig {
    pub(crate) system: System,
    pub(crate) sets: Vec<&'static str>,
    pub(crate) constraints: Constraints,
}

#[derive(Default)]
pub(crate) struct Constraints {
    pub(crate) order: Ordering,
    pub(crate) conditions: Vec<System>,
}

#[derive(Default)]
pub(crate) struct Ordering {
    pub(crate) after: Vec<Label>,
    pub(crate) before: Vec<Label>,
}

#[derive(Clone, Copy)]
pub struct Label {
    /// `None` if the label is the name of a set or of a system.
    pub(crate) function_type: Option<TypeId>,
    pub(crate) name: &'static str,
}

/// What an ordering constraint points at: a system's function, or the name of a system or a set.
pub trait IntoLabel<Marker> {
    #[doc(hidden)]
    fn into_label(self) -> Label;
}

impl IntoLabel<()> for &'static str {
    fn into_label(self) -> Label {
        Label { function_type: None, name: self }
    }
}

impl<F: SystemFunction<Marker>, Marker> IntoLabel<(Marker,)> for F {
    fn into_label(self) -> Label {
        Label { function_type: Some(TypeId::of::<F>()), name: type_name::<F>() }
    }
}

/// A function of [`SystemParam`](crate::SystemParam)s, with or without constraints. The trait is sealed.
///
/// Each method panics if the function's parameters conflict with each other.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "every parameter must be a `SystemParam`, such as `Query`, `Res` or `Commands`",
    note = "the world is not a parameter; `commands.queue` runs a closure on it at the sync point",
    note = "add systems one at a time, and group parameters in a tuple where there are over 12",
    note = "a system returns nothing; wrap a closure that is not `Send` in `non_send`"
)]
pub trait IntoSystem<Marker>: Sized {
    #[doc(hidden)]
    const SEAL: Seal;

    #[doc(hidden)]
    #[track_caller]
    fn into_config(self) -> SystemConfig;

    /// Runs after `other`, whether or not they conflict; so do its commands. If need be, this system
    /// moves to just after `other`.
    #[track_caller]
    fn after<M>(self, other: impl IntoLabel<M>) -> SystemConfig {
        let mut config = self.into_config();
        config.constraints.order.after.push(other.into_label());
        config
    }

    /// Runs before `other`, whether or not they conflict; so do its commands. If need be, this system
    /// moves to just before `other`.
    #[track_caller]
    fn before<M>(self, other: impl IntoLabel<M>) -> SystemConfig {
        let mut config = self.into_config();
        config.constraints.order.before.push(other.into_label());
        config
    }

    /// Joins a named set, and takes on whatever a [`Set`] of that name says.
    #[track_caller]
    fn in_set(self, set: &'static str) -> SystemConfig {
        let mut config = self.into_config();
        config.sets.push(set);
        config
    }

    /// Replaces the function's Rust name in reports and constraints. The world keeps the system's
    /// state under this name, whatever the function, so give one to each closure that has any.
    #[track_caller]
    fn named(self, name: &'static str) -> SystemConfig {
        let mut config = self.into_config();
        (config.system.name, config.system.is_named) = (name, true);
        config
    }

    /// Runs only in ticks in which `condition`, a read-only system evaluated just before, is true.
    /// When it runs again, it sees all changes and events since it last did.
    ///
    /// A condition sees each event once, whether or not it reads it, so
    /// `|hits: EventReader<Hit>| !hits.is_empty()` holds only when there are new ones. Such a
    /// condition, or one with `Changed`, waits like the system while another condition is false.
    #[track_caller]
    fn run_if<M: 'static>(
        self,
        condition: impl SystemFunction<M, Output = bool> + Send,
    ) -> SystemConfig {
        let mut config = self.into_config();
        config.constraints.add_condition(condition);
        config
    }
}

impl IntoSystem<()> for SystemConfig {
    const SEAL: Seal = Seal;

    fn into_config(self) -> Self {
        self
    }
}

impl<F: SystemFunction<Marker, Output = ()> + Send, Marker: 'static> IntoSystem<(Marker,)> for F {
    const SEAL: Seal = Seal;

    fn into_config(self) -> SystemConfig {
        SystemConfig::new(System::new::<F, Marker>(Box::new(self), |()| true))
    }
}

impl SystemConfig {
    fn new(system: System) -> Self {
        Self { system, sets: Vec::new(), constraints: Constraints::default() }
    }
}

impl Constraints {
    #[track_caller]
    fn add_condition<F: SystemFunction<M, Output = bool> + Send, M: 'static>(
        &mut self,
        condition: F,
    ) {
        let condition = System::new::<F, M>(Box::new(condition), |holds| holds);
        if let Some(written) = condition.access().state_written() {
            panic!(
                "the run condition `{}` changes the world through `{written}`; move that into a system",
                condition.name
            );
        }
        self.conditions.push(condition);
    }
}

/// A system that holds data which is not `Send`. It runs on the thread that calls `tick`.
///
/// That has to be the thread that called this function, and the schedule has to be dropped there
/// too; anything else panics. To borrow such data instead, see [`NonSend`](crate::NonSend).
///
/// ```
/// # use throng::prelude::*;
/// use std::{cell::Cell, rc::Rc};
///
/// let beeps = Rc::new(Cell::new(0));
/// let speaker = beeps.clone();
/// let mut schedule = Schedule::new().add(non_send(move || speaker.set(speaker.get() + 1)));
/// schedule.tick(&mut World::new());
/// assert_eq!(beeps.get(), 1);
/// ```
#[track_caller]
pub fn non_send<F: SystemFunction<Marker, Output = ()>, Marker: 'static>(
    system: F,
) -> SystemConfig {
    SystemConfig::new(
        System::new::<F, Marker>(ThreadBound::new(system), |()| true).bind_to_thread(),
    )
}

/// A run condition that holds in the first tick of what it guards, and then in every `period`th. A
/// rebuilt schedule carries the count on. Panics if `period` is zero.
///
/// ```
/// # use throng::prelude::*;
/// fn spawn_wave(mut commands: Commands) {
///     commands.spawn(());
/// }
///
/// let mut world = World::new();
/// let mut schedule = Schedule::new().add(spawn_wave.run_if(every(10)));
/// (0..21).for_each(|_| _ = schedule.tick(&mut world));
/// assert_eq!(world.len(), 3);
/// ```
#[track_caller]
pub fn every(period: u64) -> impl FnMut(Local<'_, u64>) -> bool + Send + 'static {
    assert!(period > 0, "`every(0)` has no meaning; the period must be at least 1");
    move |mut phase| {
        let is_due = *phase == 0;
        *phase = phase.wrapping_add(1) % period;
        is_due
    }
}

/// Constraints for all systems that are [`in_set`](IntoSystem::in_set) of this name.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Resource)]
/// struct Log(String);
///
/// let mut schedule = Schedule::new()
///     .add_set(Set::new("physics").after("input"))
///     .add((|mut log: ResMut<Log>| log.0 += "move").in_set("physics"))
///     .add((|mut log: ResMut<Log>| log.0 += "steer, ").in_set("input"));
///
/// let mut world = World::new();
/// world.insert_resource(Log(String::new()));
/// schedule.tick(&mut world);
/// assert_eq!(world.resource::<Log>().0, "steer, move");
/// ```
#[must_use = "a set does nothing until it is added to a schedule"]
pub struct Set {
    pub(crate) name: &'static str,
    pub(crate) constraints: Constraints,
    pub(crate) may_be_empty: bool,
}

impl Set {
    /// A set with no constraints yet.
    pub fn new(name: &'static str) -> Self {
        Self { name, constraints: Constraints::default(), may_be_empty: false }
    }

    /// Allows the set to have constraints and no members, as when optional parts of a game join it.
    /// Otherwise the schedule takes that for a misspelt name, and panics when it is prepared.
    pub fn may_be_empty(mut self) -> Self {
        self.may_be_empty = true;
        self
    }

    /// All members run after `other`.
    pub fn after<M>(mut self, other: impl IntoLabel<M>) -> Self {
        self.constraints.order.after.push(other.into_label());
        self
    }

    /// All members run before `other`.
    pub fn before<M>(mut self, other: impl IntoLabel<M>) -> Self {
        self.constraints.order.before.push(other.into_label());
        self
    }

    /// The members run only if `condition` is true. It is evaluated once, before the first of them.
    #[track_caller]
    pub fn run_if<M: 'static>(
        mut self,
        condition: impl SystemFunction<M, Output = bool> + Send,
    ) -> Self {
        self.constraints.add_condition(condition);
        self
    }
}

throng_storage::debug_by_name! {
    [] Set;
    [] SystemConfig;
}
