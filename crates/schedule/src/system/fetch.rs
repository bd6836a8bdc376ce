//! How each kind of parameter declares its access, and is fetched from the world.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;

use throng_command_buffer::CommandBuffer;
use throng_storage::__private::{
    LaneList, LocalCell, QueryAccess, QueryCacheOf, SystemId, SystemKey, SystemWorld,
    WorldInternals, query_cache, without_paths,
};
use throng_storage::{
    Event, EventCursor, EventOverflow, EventReader, Outbox, Query, QueryData, QueryFilter,
    Resource, Scratch, World,
};

use super::access::Access;
use crate::{Commands, CurrentTick, EventWriter, Hierarchy, Local, NonSend};

/// What a system can take: [`Query`], [`Single`](crate::Single), [`Res`](crate::Res),
/// [`ResMut`](crate::ResMut) (or an `Option` of those three), [`Commands`], [`EventReader`],
/// [`EventWriter`], [`Local`], `&mut` [`Scratch`], [`Hierarchy`], [`CurrentTick`], [`NonSend`],
/// [`ParamSet`](crate::ParamSet), [`Cosmetic`](crate::Cosmetic), and tuples of up to 12 of them.
///
/// Derive it for a struct whose fields are parameters, or `PhantomData`. The struct may be generic.
/// References in the data of its queries are written `&'static`.
///
/// ```
/// # use throng::{SystemParam, prelude::*};
/// #[derive(Component)]
/// struct Wolf;
///
/// #[derive(SystemParam)]
/// struct Herd<'w, T: Component> {
///     members: Query<'w, &'static T>,
///     commands: Commands<'w>,
/// }
///
/// fn breed(mut pack: Herd<Wolf>) {
///     if pack.members.count() < 3 {
///         pack.commands.spawn(Wolf);
///     }
/// }
///
/// let (mut world, mut schedule) = (World::new(), Schedule::new().add(breed));
/// (0..10).for_each(|_| _ = schedule.tick(&mut world));
/// assert_eq!(world.len(), 3);
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be a parameter of a system")]
pub trait SystemParam: Fetch {}

#[diagnostic::do_not_recommend]
impl<P: Fetch> SystemParam for P {}

/// The sealed part of [`SystemParam`]. Soundness rests on `declare` naming all that `is_ready`,
/// `fetch` and `finish` take from the world: the executor promises that to the `SystemWorld`.
pub trait Fetch {
    type State: Send + 'static;
    /// The same parameter with another lifetime.
    type Item<'a>: Fetch<State = Self::State>;

    fn declare(_access: &mut Access) {}

    fn prepare(world: &mut World, setup: &mut Setup<'_>) -> Self::State;

    /// Runs whenever the state that is the world's may have been replaced.
    fn reclaim(_state: &mut Self::State, _world: &mut World, _setup: &mut Setup<'_>) {}

    /// False skips the system. It changes nothing.
    #[inline(always)]
    fn is_ready(_state: &mut Self::State, _world: SystemWorld<'_>) -> bool {
        true
    }

    /// In a `ParamSet` it runs any number of times in one run of the system.
    fn fetch<'a>(state: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a>;

    /// Runs after the function has returned, when its parameters are gone.
    fn finish(_state: &mut Self::State, _world: SystemWorld<'_>, _is_condition: bool) {}

    /// Drops what a system that panicked had produced.
    fn discard(_state: &mut Self::State) {}

    /// Gives back the memory of buffers and caches, between two runs.
    fn shrink_to_fit(_state: &mut Self::State) {}
}

/// The system that a parameter is prepared for.
pub struct Setup<'a> {
    system: SystemId,
    /// `None` if the system has no state that is the world's.
    key: Option<&'a SystemKey>,
    pub(super) schedule: &'a mut ScheduleSetup,
    locals: u32,
    /// The event type of each reader so far.
    readers: Vec<TypeId>,
}

/// What a schedule's systems have in common as they are prepared.
#[derive(Default)]
pub(crate) struct ScheduleSetup {
    pub(crate) name: Option<&'static str>,
    pub(crate) is_read_only: bool,
    /// Whether any of them takes a `Cosmetic`.
    pub(crate) uses_cosmetics: bool,
    /// Whether any of them returns a `Result`.
    pub(crate) can_fail: bool,
    /// Whether the world had state for any of them.
    pub(crate) had_state: bool,
    /// The events that new readers came too late for.
    pub(crate) late: Vec<EventOverflow>,
}

impl<'a> Setup<'a> {
    pub(super) fn new(
        system: SystemId,
        key: Option<&'a SystemKey>,
        schedule: &'a mut ScheduleSetup,
    ) -> Self {
        Self { system, key, schedule, locals: 0, readers: Vec::new() }
    }

    /// Refuses a parameter on which the simulation must not depend.
    pub(super) fn require_read_only<P>(&self) {
        assert!(
            self.schedule.is_read_only,
            "system `{}` takes `{}`, on which the simulation must not depend; move it to a \
             `Schedule::read_only`",
            self.system.name,
            without_paths(type_name::<P>())
        );
    }

    /// `None` if the value is not the world's. `Local`s are numbered among themselves, so adding
    /// another kind of parameter keeps saves valid.
    fn next_local<T: Resource + Default>(&mut self, world: &mut World) -> Option<LocalCell<T>> {
        self.locals += 1;
        let key = self.key.filter(|_| !T::DESCRIPTOR.transient)?;
        Some(WorldInternals(world).local(key, self.locals))
    }

    fn next_reader<E: Event>(&mut self, world: &mut World) -> EventCursor<E> {
        self.readers.push(TypeId::of::<E>());
        let number = self.readers.iter().filter(|&&it| it == TypeId::of::<E>()).count() as u32;
        let key = self.key.map(|key| (key, number));
        let (cursor, late) =
            WorldInternals(world).reader(self.system, key, self.schedule.had_state);
        self.schedule.late.extend(late);
        cursor
    }
}

/// What one run of a system draws its parameters from.
pub struct Context<'a> {
    pub(crate) system: &'static str,
    pub(crate) world: SystemWorld<'a>,
    pub(crate) commands: Option<&'a mut CommandBuffer>,
    pub(crate) host: Option<&'a mut dyn Any>,
}

impl<'a> Context<'a> {
    /// A context for the parameters inside another, which takes along what they need of this one.
    #[inline]
    pub(super) fn split_off(&mut self, needs: Needs) -> Self {
        let commands = self.commands.take_if(|_| needs.commands);
        Self { commands, host: self.host.take_if(|_| needs.host), ..*self }
    }

    #[inline]
    pub(super) fn reborrow(&mut self) -> Context<'_> {
        let (commands, host) = (self.commands.as_deref_mut(), self.host.as_deref_mut());
        Context { system: self.system, world: self.world, commands, host }
    }
}

/// Which of a context's unique borrows a parameter takes.
#[derive(Clone, Copy)]
pub struct Needs {
    commands: bool,
    host: bool,
}

impl Needs {
    pub(super) fn of<P: Fetch>() -> Self {
        let mut access = Access::default();
        P::declare(&mut access);
        Self { commands: access.commands > 0, host: access.hosts > 0 }
    }
}

impl<D: QueryData, F: QueryFilter> Fetch for Query<'_, D, F> {
    type State = QueryCacheOf<D, F>;
    type Item<'a> = Query<'a, D, F>;

    fn declare(access: &mut Access) {
        access.queries.push(QueryAccess::of::<(D, F)>());
    }

    fn prepare(_world: &mut World, _setup: &mut Setup<'_>) -> Self::State {
        query_cache::<D, F>()
    }

    #[inline]
    fn fetch<'a>(state: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        context.world.query::<D, F>(state)
    }

    fn shrink_to_fit(state: &mut Self::State) {
        *state = query_cache::<D, F>();
    }
}

/// The items of a parameter that keeps no state.
macro_rules! stateless {
    ($item:ty, |$context:ident| $fetch:expr) => {
        type State = ();
        type Item<'a> = $item;

        fn prepare(_world: &mut World, _setup: &mut Setup<'_>) {}

        #[inline]
        fn fetch<'a>((): &'a mut (), $context: &mut Context<'a>) -> Self::Item<'a> {
            $fetch
        }
    };
}

impl Fetch for Commands<'_> {
    stateless!(Commands<'a>, |context| Commands(
        context.commands.take().expect("it is taken once")
    ));

    fn declare(access: &mut Access) {
        access.commands += 1;
    }
}

impl<T: 'static> Fetch for NonSend<'_, T> {
    stateless!(NonSend<'a, T>, |context| {
        NonSend(context.host.take().and_then(<dyn Any>::downcast_mut).unwrap_or_else(|| {
            panic!(
                "system `{}` needs a `{}` from the caller; lend it with `Schedule::tick_with`",
                context.system,
                type_name::<T>()
            )
        }))
    });

    fn declare(access: &mut Access) {
        access.hosts += 1;
        access.is_thread_bound = true;
    }
}

impl Fetch for Hierarchy<'_> {
    stateless!(Hierarchy<'a>, |context| Hierarchy(context.world.shared()));
}

impl<T: ?Sized> Fetch for PhantomData<T> {
    stateless!(Self, |_context| PhantomData);
}

impl Fetch for CurrentTick {
    stateless!(CurrentTick, |context| CurrentTick(context.world.shared().current_tick()));
}

impl<T: Resource + Default> Fetch for Local<'_, T> {
    type State = LocalCell<T>;
    type Item<'a> = Local<'a, T>;

    fn declare(access: &mut Access) {
        access.add_local::<T>();
    }

    fn prepare(world: &mut World, setup: &mut Setup<'_>) -> Self::State {
        setup.next_local(world).unwrap_or_default()
    }

    fn reclaim(cell: &mut Self::State, world: &mut World, setup: &mut Setup<'_>) {
        if let Some(local) = setup.next_local(world) {
            *cell = local;
        }
    }

    #[inline]
    fn fetch<'a>(cell: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        Local(context.world.local(cell))
    }
}

impl<T: Send + 'static> Fetch for &mut Scratch<T> {
    type State = Scratch<T>;
    type Item<'a> = &'a mut Scratch<T>;

    fn prepare(_world: &mut World, _setup: &mut Setup<'_>) -> Self::State {
        Scratch::default()
    }

    #[inline]
    fn fetch<'a>(pool: &'a mut Self::State, _context: &mut Context<'a>) -> Self::Item<'a> {
        pool
    }

    fn shrink_to_fit(pool: &mut Self::State) {
        *pool = Scratch::default();
    }
}

impl<E: Event> Fetch for EventReader<'_, E> {
    type State = EventCursor<E>;
    type Item<'a> = EventReader<'a, E>;

    fn declare(access: &mut Access) {
        access.add_event::<E>(false);
    }

    fn prepare(world: &mut World, setup: &mut Setup<'_>) -> Self::State {
        setup.next_reader(world)
    }

    fn reclaim(cursor: &mut Self::State, world: &mut World, setup: &mut Setup<'_>) {
        if setup.key.is_some() {
            *cursor = setup.next_reader(world);
        }
    }

    #[inline]
    fn fetch<'a>(cursor: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        cursor.reader(context.world.shared())
    }

    /// A condition sees each event once, whether or not it reads it.
    #[inline]
    fn finish(cursor: &mut Self::State, world: SystemWorld<'_>, is_condition: bool) {
        if is_condition {
            cursor.reader(world.shared()).clear();
        }
    }

    fn shrink_to_fit(cursor: &mut Self::State) {
        cursor.shrink_to_fit();
    }
}

impl<E: Event> Fetch for EventWriter<'_, E> {
    type State = LaneList<Outbox<E>>;
    type Item<'a> = EventWriter<'a, E>;

    fn declare(access: &mut Access) {
        access.add_event::<E>(true);
    }

    fn prepare(world: &mut World, _setup: &mut Setup<'_>) -> Self::State {
        _ = world.outbox::<E>();
        LaneList::default()
    }

    #[inline]
    fn fetch<'a>(lanes: &'a mut Self::State, _context: &mut Context<'a>) -> Self::Item<'a> {
        EventWriter(lanes)
    }

    fn finish(lanes: &mut Self::State, world: SystemWorld<'_>, _is_condition: bool) {
        world.publish(lanes.iter_mut());
        lanes.restart();
    }

    fn discard(lanes: &mut Self::State) {
        *lanes = LaneList::default();
    }

    fn shrink_to_fit(lanes: &mut Self::State) {
        *lanes = LaneList::default();
    }
}

macro_rules! tuple_fetch {
    ($($name:ident $value:ident $index:tt),*) => {
        #[allow(clippy::unused_unit)]
        impl<$($name: Fetch),*> Fetch for ($($name,)*) {
            type State = ($($name::State,)*);
            type Item<'a> = ($($name::Item<'a>,)*);

            fn declare(_access: &mut Access) {
                $($name::declare(_access);)*
            }

            fn prepare(_world: &mut World, _setup: &mut Setup<'_>) -> Self::State {
                ($($name::prepare(_world, _setup),)*)
            }

            #[inline(always)]
            fn is_ready(_state: &mut Self::State, _world: SystemWorld<'_>) -> bool {
                true $(&& $name::is_ready(&mut _state.$index, _world))*
            }

            #[inline]
            fn fetch<'a>(_state: &'a mut Self::State, _context: &mut Context<'a>) -> Self::Item<'a> {
                ($($name::fetch(&mut _state.$index, _context),)*)
            }

            fn reclaim(_state: &mut Self::State, _world: &mut World, _setup: &mut Setup<'_>) {
                $($name::reclaim(&mut _state.$index, _world, _setup);)*
            }

            #[inline]
            fn finish(_state: &mut Self::State, _world: SystemWorld<'_>, _is_condition: bool) {
                $($name::finish(&mut _state.$index, _world, _is_condition);)*
            }

            fn discard(_state: &mut Self::State) {
                $($name::discard(&mut _state.$index);)*
            }

            fn shrink_to_fit(_state: &mut Self::State) {
                $($name::shrink_to_fit(&mut _state.$index);)*
            }
        }
    };
}

throng_storage::for_each_tuple!(tuple_fetch);
