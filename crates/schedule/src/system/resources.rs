//! The parameters for resources.

use std::any::type_name;
use std::ops::{Deref, DerefMut};

use throng_storage::__private::{ChangeTracker, ResourceIndex, SystemWorld};
use throng_storage::{Resource, World};

use super::access::Access;
use super::fetch::{Context, Fetch, Setup};

/// Reads a resource. The system panics if it is missing; `Option<Res<R>>` does not.
pub struct Res<'a, R: Resource> {
    value: &'a R,
    is_changed: bool,
}

/// Writes a resource. The system panics if it is missing; `Option<ResMut<R>>` does not.
pub struct ResMut<'a, R: Resource> {
    value: &'a mut R,
    tracker: Option<&'a ChangeTracker>,
}

impl<R: Resource> Res<'_, R> {
    /// Whether the resource was inserted or written since this system last ran. It is true in a
    /// system's first run. This builds only if `R` has `#[resource(track_changes)]`.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Resource)]
    /// #[resource(track_changes)]
    /// struct Weather(u8);
    ///
    /// fn forecast(weather: Res<Weather>, mut commands: Commands) {
    ///     if weather.is_changed() {
    ///         commands.spawn(());
    ///     }
    /// }
    ///
    /// let (mut world, mut schedule) = (World::new(), Schedule::new().add(forecast));
    /// world.insert_resource(Weather(0));
    /// (0..5).for_each(|_| _ = schedule.tick(&mut world));
    /// world.resource_mut::<Weather>().0 = 1;
    /// (0..5).for_each(|_| _ = schedule.tick(&mut world));
    /// assert_eq!(world.len(), 2);
    /// ```
    ///
    /// ```compile_fail,E0080
    /// # use throng::prelude::*;
    /// #[derive(Resource)]
    /// struct Untracked;
    ///
    /// let _ = Schedule::new().add(|it: Res<Untracked>| _ = it.is_changed());
    /// ```
    #[inline]
    pub fn is_changed(&self) -> bool {
        require_tracking::<R>();
        self.is_changed
    }
}

impl<R: Resource> ResMut<'_, R> {
    /// As [`Res::is_changed`]. Each mutable dereference counts as a write, which this system sees
    /// for the rest of its run, but not in its next.
    #[inline]
    pub fn is_changed(&self) -> bool {
        require_tracking::<R>();
        self.tracker.is_some_and(ChangeTracker::is_changed)
    }

    /// Writes the value only if it differs, and returns whether it did.
    pub fn set_if_neq(&mut self, value: R) -> bool
    where
        R: PartialEq,
    {
        let differs = **self != value;
        if differs {
            **self = value;
        }
        differs
    }
}

/// A run condition that holds if the resource exists and [is changed](Res::is_changed).
///
/// ```
/// # use throng::{prelude::*, resource_changed};
/// #[derive(Resource)]
/// #[resource(track_changes)]
/// struct Map(u8);
///
/// let rebuild = |mut commands: Commands| _ = commands.spawn(());
/// let mut schedule = Schedule::new().add(rebuild.run_if(resource_changed::<Map>));
/// let mut world = World::new();
/// world.insert_resource(Map(0));
/// (0..5).for_each(|_| _ = schedule.tick(&mut world));
/// assert_eq!(world.len(), 1);
/// ```
pub fn resource_changed<R: Resource>(resource: Option<Res<'_, R>>) -> bool {
    resource.is_some_and(|it| it.is_changed())
}

#[inline(always)]
fn require_tracking<R: Resource>() {
    const {
        assert!(
            R::DESCRIPTOR.tracks_changes,
            "the changes of this resource are not tracked; add `#[resource(track_changes)]` to it"
        );
    }
}

impl<R: Resource> Deref for Res<'_, R> {
    type Target = R;

    #[inline(always)]
    fn deref(&self) -> &R {
        self.value
    }
}

impl<R: Resource> Deref for ResMut<'_, R> {
    type Target = R;

    #[inline(always)]
    fn deref(&self) -> &R {
        self.value
    }
}

impl<R: Resource> DerefMut for ResMut<'_, R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut R {
        if const { R::DESCRIPTOR.tracks_changes } {
            self.tracker.inspect(|it| it.mark_changed());
        }
        self.value
    }
}

throng_storage::debug_by_value! {
    [Resource] Res<'_, T>;
    [Resource] ResMut<'_, T>;
}

/// Where a system finds a resource, which it looks up once.
pub struct ResourceHandle {
    index: ResourceIndex,
    tracker: Option<ChangeTracker>,
}

impl ResourceHandle {
    #[inline(always)]
    fn read<'a, R: Resource>(&'a mut self, world: SystemWorld<'a>) -> Option<Res<'a, R>> {
        let value = self.index.get(world.shared())?;
        Some(Res { value, is_changed: self.track::<R>(world).is_some_and(|it| it.is_changed()) })
    }

    #[inline(always)]
    fn write<'a, R: Resource>(&'a mut self, world: SystemWorld<'a>) -> Option<ResMut<'a, R>> {
        Some(ResMut { value: world.resource_mut(self.index)?, tracker: self.track::<R>(world) })
    }

    /// A constant `None` unless `R` is tracked.
    #[inline(always)]
    fn track<R: Resource>(&mut self, world: SystemWorld<'_>) -> Option<&ChangeTracker> {
        let tracker = self.tracker.as_mut().filter(|_| const { R::DESCRIPTOR.tracks_changes })?;
        tracker.begin_run(world);
        Some(tracker)
    }
}

macro_rules! resource_parameters {
    ($($parameter:ty => $item:ty, writes: $writes:literal, |$handle:ident, $context:ident| $fetch:expr;)*) => {$(
        impl<R: Resource> Fetch for $parameter {
            type State = ResourceHandle;
            type Item<'a> = $item;

            fn declare(access: &mut Access) {
                access.add_resource::<R>($writes);
            }

            fn prepare(world: &mut World, _setup: &mut Setup<'_>) -> ResourceHandle {
                ResourceHandle {
                    index: ResourceIndex::of::<R>(world),
                    tracker: ChangeTracker::of::<R>(world),
                }
            }

            #[inline]
            fn fetch<'a>($handle: &'a mut ResourceHandle, $context: &mut Context<'a>) -> $item {
                $fetch
            }
        }
    )*};
}

resource_parameters! {
    Option<Res<'_, R>> => Option<Res<'a, R>>, writes: false,
        |handle, context| handle.read(context.world);
    Res<'_, R> => Res<'a, R>, writes: false,
        |handle, context| required(handle.read(context.world), context);
    Option<ResMut<'_, R>> => Option<ResMut<'a, R>>, writes: true,
        |handle, context| handle.write(context.world);
    ResMut<'_, R> => ResMut<'a, R>, writes: true,
        |handle, context| required(handle.write(context.world), context);
}

#[inline]
fn required<R: Deref>(resource: Option<R>, context: &Context<'_>) -> R {
    resource.unwrap_or_else(|| {
        missing(context.system, type_name::<R::Target>(), context.world.is_cosmetic())
    })
}

#[cold]
fn missing(system: &str, resource: &str, is_cosmetic: bool) -> ! {
    let (world, insert) = match is_cosmetic {
        true => ("cosmetic world", "world.cosmetic().insert_resource"),
        false => ("world", "World::insert_resource"),
    };
    panic!(
        "system `{system}` needs the resource `{resource}`, which the {world} lacks; add it with \
         `{insert}`, or wrap the parameter in `Option`"
    );
}
