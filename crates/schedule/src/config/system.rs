//! Constraints for a system, or for a tuple of systems.

use throng_storage::__private::Seal;

use super::label::IntoLabel;
use super::tree::{Config, Content};
use crate::system::function::System;
use crate::system::thread_bound::ThreadBound;
use crate::{Local, SystemFunction, SystemOutput};

/// Systems with their constraints, ready for [`Schedule::add`](crate::Schedule::add).
#[must_use = "a system does nothing until it is added to a schedule"]
pub struct SystemConfig(pub(crate) Config);

/// A function of [`SystemParam`](crate::SystemParam)s, with or without constraints, or a tuple of
/// up to 12 such systems and tuples. The trait is sealed.
///
/// What is said of a tuple holds for all in it. Each method panics if a function's parameters
/// conflict with each other.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Resource)]
/// struct Log(String);
/// fn aim(mut log: ResMut<Log>) { log.0 += "aim, " }
/// fn fire(mut log: ResMut<Log>) { log.0 += "fire" }
/// fn load(mut log: ResMut<Log>) { log.0 += "load, " }
///
/// let mut world = World::new();
/// world.insert_resource(Log(String::new()));
/// Schedule::new().add((aim, fire).chain().after(load)).add(load).tick(&mut world);
/// assert_eq!(world.resource::<Log>().0, "load, aim, fire");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "every parameter must be a `SystemParam`, such as `Query`, `Res` or `Commands`",
    note = "the world is not a parameter; `commands.queue` runs a closure on it at the sync point",
    note = "where there are over 12 parameters or systems, group some in a tuple",
    note = "a system returns nothing or a `Result<(), E>`; wrap a closure that is not `Send` in `non_send`"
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
        config.0.order.after.push(other.into_label());
        config
    }

    /// Runs before `other`, whether or not they conflict; so do its commands. If need be, this system
    /// moves to just before `other`.
    #[track_caller]
    fn before<M>(self, other: impl IntoLabel<M>) -> SystemConfig {
        let mut config = self.into_config();
        config.0.order.before.push(other.into_label());
        config
    }

    /// Runs each part of a tuple after the one before it. A nested tuple counts as one part, and is
    /// not itself chained. No sync point comes between them.
    #[track_caller]
    fn chain(self) -> SystemConfig {
        let mut config = self.into_config();
        config.0.chain();
        config
    }

    /// Joins a named set, and takes on whatever a [`Set`](crate::Set) of that name says.
    #[track_caller]
    fn in_set(self, set: &'static str) -> SystemConfig {
        let mut config = self.into_config();
        config.0.sets.push(set);
        config
    }

    /// Replaces the function's Rust name in reports and constraints. The world keeps the system's
    /// state under this name, whatever the function, so give one to each closure that has any.
    /// For a name that is made at run time, use [`String::leak`].
    ///
    /// A tuple's name is that of its run conditions' state, and constraints can point at it. Without
    /// one, that state goes by the name of the tuple's system that is first in the alphabet.
    #[track_caller]
    fn named(self, name: &'static str) -> SystemConfig {
        let mut config = self.into_config();
        match &mut config.0.content {
            Content::System(system) => (system.name, system.is_named) = (name, true),
            Content::Tuple { name: old, .. } => *old = Some(name),
            Content::Set { .. } => unreachable!("a set is no system"),
        }
        config
    }

    /// Runs only in ticks in which `condition`, a read-only system evaluated just before, is true.
    /// When it runs again, it sees all changes and events since it last did. A tuple's condition is
    /// evaluated once, before the first of its systems.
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
        config.0.add_condition(condition);
        config
    }
}

impl IntoSystem<()> for SystemConfig {
    const SEAL: Seal = Seal;

    fn into_config(self) -> Self {
        self
    }
}

impl<F: SystemFunction<Marker, Output: SystemOutput> + Send, Marker: 'static> IntoSystem<(Marker,)>
    for F
{
    const SEAL: Seal = Seal;

    fn into_config(self) -> SystemConfig {
        SystemConfig::new(System::new::<F, Marker>(Box::new(self)))
    }
}

macro_rules! tuple_of_systems {
    () => {};
    ($($name:ident $marker:ident $index:tt),+) => {
        #[allow(non_camel_case_types)]
        impl<$($name: IntoSystem<$marker>, $marker),+> IntoSystem<((), ($($marker,)+))> for ($($name,)+) {
            const SEAL: Seal = Seal;

            fn into_config(self) -> SystemConfig {
                SystemConfig(Config::tuple(vec![$(self.$index.into_config().0),+]))
            }
        }
    };
}

throng_storage::for_each_tuple!(tuple_of_systems);

impl SystemConfig {
    fn new(system: System) -> Self {
        Self(Config::new(Content::System(Box::new(system))))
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
pub fn non_send<F: SystemFunction<Marker, Output: SystemOutput>, Marker: 'static>(
    system: F,
) -> SystemConfig {
    SystemConfig::new(System::new::<F, Marker>(ThreadBound::new(system)).bind_to_thread())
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

throng_storage::debug_by_name!([] SystemConfig;);
