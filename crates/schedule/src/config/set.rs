//! Constraints for named sets of systems.

use throng_storage::__private::Seal;

use super::label::IntoLabel;
use super::tree::{Config, Content};
use crate::SystemFunction;

/// Constraints for all systems that are [`in_set`](crate::IntoSystem::in_set) of this name.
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
pub struct Set(pub(crate) Config);

impl Set {
    /// A set with no constraints yet.
    pub fn new(name: &'static str) -> Self {
        Self(Config::new(Content::Set { name, may_be_empty: false }))
    }

    /// Allows the set to have constraints and no members, as when optional parts of a game join it.
    /// Otherwise the schedule takes that for a misspelt name, and panics when it is prepared.
    pub fn may_be_empty(mut self) -> Self {
        allow_empty(&mut self.0);
        self
    }

    /// All members run after `other`.
    pub fn after<M>(mut self, other: impl IntoLabel<M>) -> Self {
        self.0.order.after.push(other.into_label());
        self
    }

    /// All members run before `other`.
    pub fn before<M>(mut self, other: impl IntoLabel<M>) -> Self {
        self.0.order.before.push(other.into_label());
        self
    }

    /// Nests it in another set, whose order and run conditions then hold for its members too.
    pub fn in_set(mut self, outer: &'static str) -> Self {
        self.0.sets.push(outer);
        self
    }

    /// The members run only if `condition` is true. It is evaluated once, before the first of them.
    #[track_caller]
    pub fn run_if<M: 'static>(
        mut self,
        condition: impl SystemFunction<M, Output = bool> + Send,
    ) -> Self {
        self.0.add_condition(condition);
        self
    }
}

fn allow_empty(config: &mut Config) {
    match &mut config.content {
        Content::Set { may_be_empty, .. } => *may_be_empty = true,
        Content::Tuple { parts, .. } => parts.iter_mut().for_each(allow_empty),
        Content::System(_) => {}
    }
}

/// A [`Set`], the name of one, or a tuple of up to 12 of these. The trait is sealed.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Resource)]
/// struct Log(String);
///
/// let mut schedule = Schedule::new()
///     .add_set(("input", "physics").chain())
///     .add_set(("move", "collide").chain().in_set("physics"))
///     .add((|mut log: ResMut<Log>| log.0 += "collide").in_set("collide"))
///     .add((|mut log: ResMut<Log>| log.0 += "move, ").in_set("move"))
///     .add((|mut log: ResMut<Log>| log.0 += "steer, ").in_set("input"));
///
/// let mut world = World::new();
/// world.insert_resource(Log(String::new()));
/// schedule.tick(&mut world);
/// assert_eq!(world.resource::<Log>().0, "steer, move, collide");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set",
    note = "give a `Set`, or a tuple of `Set`s and names"
)]
pub trait IntoSet: Sized {
    #[doc(hidden)]
    const SEAL: Seal;

    /// One [`Set`] whose constraints hold for all of these.
    fn into_set(self) -> Set;

    /// Runs each set of a tuple after the one before it.
    fn chain(self) -> Set {
        let mut set = self.into_set();
        set.0.chain();
        set
    }
}

impl IntoSet for Set {
    const SEAL: Seal = Seal;

    fn into_set(self) -> Self {
        self
    }
}

impl IntoSet for &'static str {
    const SEAL: Seal = Seal;

    fn into_set(self) -> Set {
        Set::new(self)
    }
}

macro_rules! tuple_of_sets {
    () => {};
    ($($name:ident $value:ident $index:tt),+) => {
        impl<$($name: IntoSet),+> IntoSet for ($($name,)+) {
            const SEAL: Seal = Seal;

            fn into_set(self) -> Set {
                Set(Config::tuple(vec![$(self.$index.into_set().0),+]))
            }
        }
    };
}

throng_storage::for_each_tuple!(tuple_of_sets);
throng_storage::debug_by_name!([] Set;);
