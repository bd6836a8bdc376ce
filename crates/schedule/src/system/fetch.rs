//! How each kind of parameter declares its access, and is fetched from the world.

use std::any::{Any, TypeId, type_name};

use throng_command_buffer::CommandBuffer;
use throng_storage::__private::{
    LaneList, LocalCell, QueryAccess, ResourceIndex, SystemId, SystemKey, SystemWorld,
    WorldInternals,
};
use throng_storage::{
    Event, EventCursor, EventOverflow, EventReader, Outbox, Query, QueryData, QueryFilter,
    QueryState, Resource, Scratch, World,
};

use super::access::Access;
use crate::{Commands, CurrentTick, EventWriter, Hierarchy, Local, NonSend, Res, ResMut};

/// What a system can take: [`Query`], [`Res`], [`ResMut`] (or an `Option` of either), [`Commands`],
/// [`EventReader`], [`EventWriter`], [`Local`], `&mut` [`Scratch`], [`Hierarchy`], [`CurrentTick`],
/// [`NonSend`], and tuples of up to 12 of them.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be a parameter of a system")]
pub trait SystemParam: Fetch {}

#[diagnostic::do_not_recommend]
impl<P: Fetch> SystemParam for P {}

/// The sealed part of [`SystemParam`]. Soundness rests on `declare` naming all that `fetch` and
/// `finish` take from the world: the executor promises that to the `SystemWorld`.
pub trait Fetch {
    type State: Send + 'static;
    type Item<'a>;

    fn declare(_access: &mut Access) {}

    fn prepare(world: &mut World, setup: &mut Setup<'_>) -> Self::State;

    /// Runs whenever the state that is the world's may have been replaced.
    fn reclaim(_state: &mut Self::State, _world: &mut World, _setup: &mut Setup<'_>) {}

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
    pub(super) system: SystemId,
    /// `None` if the system has no state that is the world's.
    pub(super) key: Option<&'a SystemKey>,
    schedule: &'a mut ScheduleSetup,
    locals: u32,
    /// The event type of each reader so far.
    readers: Vec<TypeId>,
}

/// What a schedule's systems have in common as they are prepared.
pub(crate) struct ScheduleSetup {
    pub(crate) name: Option<&'static str>,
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

impl<D: QueryData + 'static, F: QueryFilter + 'static> Fetch for Query<'_, D, F> {
    type State = QueryState<D, F>;
    type Item<'a> = Query<'a, D, F>;

    fn declare(access: &mut Access) {
        access.queries.push(QueryAccess::of::<(D, F)>());
    }

    fn prepare(_world: &mut World, _setup: &mut Setup<'_>) -> Self::State {
        QueryState::new()
    }

    fn fetch<'a>(state: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        context.world.query(state)
    }

    fn shrink_to_fit(state: &mut Self::State) {
        *state = QueryState::new();
    }
}

/// The items of a parameter that keeps no state.
macro_rules! stateless {
    ($item:ty, |$context:ident| $fetch:expr) => {
        type State = ();
        type Item<'a> = $item;

        fn prepare(_world: &mut World, _setup: &mut Setup<'_>) {}

        fn fetch<'a>((): &'a mut (), $context: &mut Context<'a>) -> Self::Item<'a> {
            $fetch
        }
    };
}

/// A parameter for the resource `R`, which it looks up once.
macro_rules! resource_parameters {
    ($($parameter:ty => $item:ty, writes: $writes:literal, |$index:ident, $context:ident| $fetch:expr;)*) => {$(
        impl<R: Resource> Fetch for $parameter {
            type State = ResourceIndex;
            type Item<'a> = $item;

            fn declare(access: &mut Access) {
                access.add_resource::<R>($writes);
            }

            fn prepare(world: &mut World, _setup: &mut Setup<'_>) -> ResourceIndex {
                ResourceIndex::of::<R>(world)
            }

            #[inline]
            fn fetch<'a>(&mut $index: &'a mut ResourceIndex, $context: &mut Context<'a>) -> $item {
                $fetch
            }
        }
    )*};
}

resource_parameters! {
    Option<Res<'_, R>> => Option<Res<'a, R>>, writes: false,
        |index, context| index.get(context.world.shared()).map(Res);
    Res<'_, R> => Res<'a, R>, writes: false,
        |index, context| Res(required(index.get(context.world.shared()), context));
    Option<ResMut<'_, R>> => Option<ResMut<'a, R>>, writes: true,
        |index, context| context.world.resource_mut(index).map(ResMut);
    ResMut<'_, R> => ResMut<'a, R>, writes: true,
        |index, context| ResMut(required(context.world.resource_mut(index), context));
}

#[inline]
fn required<R: std::ops::Deref>(resource: Option<R>, context: &Context<'_>) -> R {
    resource.unwrap_or_else(|| {
        panic!(
            "system `{}` needs the resource `{}`, which the world lacks; add it with \
             `World::insert_resource`, or wrap the parameter in `Option`",
            context.system,
            type_name::<R::Target>()
        )
    })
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
