//! How each kind of parameter declares its access, and is fetched from the world.
#![allow(unsafe_code)]

use std::any::{Any, TypeId, type_name};

use throng_command_buffer::CommandBuffer;
use throng_storage::__private::{
    LaneList, LocalSlot, Part, ReadingSystem, ResourceIndex, SlotKey, SystemKey, Versions,
    add_reader, publish, resource_unchecked_mut,
};
use throng_storage::{
    Event, EventCursor, EventOverflow, EventReader, Outbox, Query, QueryData, QueryFilter,
    QueryState, Resource, Scratch, World,
};

use crate::access::Access;
use crate::{Commands, CurrentTick, EventWriter, Hierarchy, Local, NonSend, Res, ResMut};

/// What a system can take: [`Query`], [`Res`], [`ResMut`] (or an `Option` of either), [`Commands`],
/// [`EventReader`], [`EventWriter`], [`Local`], `&mut` [`Scratch`], [`Hierarchy`], [`CurrentTick`],
/// [`NonSend`], and tuples of up to 12 of them.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be a parameter of a system")]
pub trait SystemParam: Fetch {}

#[diagnostic::do_not_recommend]
impl<P: Fetch> SystemParam for P {}

/// The sealed part of [`SystemParam`]. Soundness rests on `declare` naming all that `fetch` borrows.
pub trait Fetch {
    type State: Send + 'static;
    type Item<'a>;

    fn declare(_access: &mut Access) {}

    fn prepare(world: &mut World, owner: &mut Owner<'_>) -> Self::State;

    /// Runs whenever the state that is the world's may have been replaced.
    fn reclaim(_state: &mut Self::State, _world: &mut World, _owner: &mut Owner<'_>) {}

    /// # Safety
    /// For `'a`, nobody uses the world in a way that conflicts with the declared access.
    unsafe fn fetch<'a>(state: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a>;

    /// Runs after the system has returned.
    ///
    /// # Safety
    /// As for `fetch`, whose item is gone.
    unsafe fn finish(_state: &mut Self::State, _world: &World) {}

    /// Runs after a run condition has returned.
    fn skip_events(_state: &mut Self::State, _world: &World) {}

    /// Drops what a system that panicked had produced.
    fn discard(_state: &mut Self::State) {}

    /// Gives back the memory of buffers and caches, between two runs.
    fn shrink_to_fit(_state: &mut Self::State) {}
}

/// The system that a parameter belongs to.
pub struct Owner<'a> {
    system: ReadingSystem,
    /// `None` if the system has no state that is the world's.
    key: Option<&'a SystemKey>,
    arrival: &'a mut Arrival,
    locals: u32,
    /// The event type of each reader so far.
    readers: Vec<TypeId>,
}

/// How a schedule's systems find the world as they are prepared.
pub(crate) struct Arrival {
    pub(crate) schedule: Option<&'static str>,
    /// Whether the world had state for any of them.
    pub(crate) is_known: bool,
    /// The events that new readers came too late for.
    pub(crate) late: Vec<EventOverflow>,
}

impl<'a> Owner<'a> {
    pub(crate) fn new(
        system: ReadingSystem,
        key: Option<&'a SystemKey>,
        arrival: &'a mut Arrival,
    ) -> Self {
        Self { system, key, arrival, locals: 0, readers: Vec::new() }
    }

    /// `Local`s are numbered among themselves, so adding another kind of parameter keeps saves valid.
    fn next_local(&mut self) -> Option<SlotKey> {
        self.locals += 1;
        Some(self.key?.slot(Part::Local(self.locals)))
    }

    fn next_reader<E: Event>(&mut self, world: &mut World) -> EventCursor<E> {
        self.readers.push(TypeId::of::<E>());
        let number = self.readers.iter().filter(|&&it| it == TypeId::of::<E>()).count();
        let key = self.key.map(|key| key.slot(Part::Reader(number as u32)));
        let (cursor, late) = add_reader(world, self.system, key, self.arrival.is_known);
        self.arrival.late.extend(late);
        cursor
    }
}

/// What one run of a system draws its parameters from.
pub struct Context<'a> {
    pub(crate) system: &'static str,
    pub(crate) world: &'a World,
    pub(crate) versions: Versions,
    pub(crate) commands: Option<&'a mut CommandBuffer>,
    pub(crate) host: Option<&'a mut dyn Any>,
}

impl<D: QueryData + 'static, F: QueryFilter + 'static> Fetch for Query<'_, D, F> {
    type State = QueryState<D, F>;
    type Item<'a> = Query<'a, D, F>;

    fn declare(access: &mut Access) {
        access.queries.push(QueryState::<D, F>::access());
    }

    fn prepare(_world: &mut World, _owner: &mut Owner<'_>) -> Self::State {
        QueryState::new()
    }

    unsafe fn fetch<'a>(state: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        // SAFETY: We declared the query's access, and the caller rules out conflicts with it.
        unsafe { state.query_unchecked(context.world, context.versions) }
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

        fn prepare(_world: &mut World, _owner: &mut Owner<'_>) {}

        unsafe fn fetch<'a>((): &'a mut (), $context: &mut Context<'a>) -> Self::Item<'a> {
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

            fn prepare(world: &mut World, _owner: &mut Owner<'_>) -> ResourceIndex {
                ResourceIndex::of::<R>(world)
            }

            #[inline]
            unsafe fn fetch<'a>(
                &mut $index: &'a mut ResourceIndex,
                $context: &mut Context<'a>,
            ) -> Self::Item<'a> {
                $fetch
            }
        }
    )*};
}

resource_parameters! {
    Option<Res<'_, R>> => Option<Res<'a, R>>, writes: false, |index, context| {
        index.get(context.world).map(Res)
    };
    Res<'_, R> => Res<'a, R>, writes: false, |index, context| {
        Res(required(index.get(context.world), context))
    };
    Option<ResMut<'_, R>> => Option<ResMut<'a, R>>, writes: true, |index, context| {
        // SAFETY: We declared a write, so the caller rules out every other borrow.
        unsafe { resource_unchecked_mut(context.world, index) }.map(ResMut)
    };
    ResMut<'_, R> => ResMut<'a, R>, writes: true, |index, context| {
        // SAFETY: We declared a write, so the caller rules out every other borrow.
        ResMut(required(unsafe { resource_unchecked_mut(context.world, index) }, context))
    };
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
    stateless!(Hierarchy<'a>, |context| Hierarchy(context.world));
}

impl Fetch for CurrentTick {
    stateless!(CurrentTick, |context| CurrentTick(context.world.current_tick()));
}

impl<T: Resource + Default> Fetch for Local<'_, T> {
    type State = LocalSlot<T>;
    type Item<'a> = Local<'a, T>;

    fn declare(access: &mut Access) {
        access.add_local::<T>();
    }

    fn prepare(world: &mut World, owner: &mut Owner<'_>) -> Self::State {
        match owner.next_local().filter(|_| !T::DESCRIPTOR.transient) {
            Some(key) => {
                // A schema lists it among the resources, so its name must differ from theirs.
                ResourceIndex::of::<T>(world);
                LocalSlot::claim(world, key)
            }
            None => LocalSlot::detached(),
        }
    }

    fn reclaim(slot: &mut Self::State, world: &mut World, owner: &mut Owner<'_>) {
        if let Some(key) = owner.next_local().filter(|_| !T::DESCRIPTOR.transient) {
            *slot = LocalSlot::claim(world, key);
        }
    }

    unsafe fn fetch<'a>(slot: &'a mut Self::State, _context: &mut Context<'a>) -> Self::Item<'a> {
        // SAFETY: In its schedule the key is this parameter's alone. No other schedule runs on the
        // world meanwhile, and no system can reach the world as a whole.
        Local(unsafe { slot.get_mut() })
    }
}

impl<T: Send + 'static> Fetch for &mut Scratch<T> {
    type State = Scratch<T>;
    type Item<'a> = &'a mut Scratch<T>;

    fn prepare(_world: &mut World, _owner: &mut Owner<'_>) -> Self::State {
        Scratch::default()
    }

    unsafe fn fetch<'a>(pool: &'a mut Self::State, _context: &mut Context<'a>) -> Self::Item<'a> {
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

    fn prepare(world: &mut World, owner: &mut Owner<'_>) -> Self::State {
        owner.next_reader(world)
    }

    fn reclaim(cursor: &mut Self::State, world: &mut World, owner: &mut Owner<'_>) {
        if owner.key.is_some() {
            *cursor = owner.next_reader(world);
        }
    }

    unsafe fn fetch<'a>(cursor: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        cursor.reader(context.world)
    }

    fn skip_events(cursor: &mut Self::State, world: &World) {
        cursor.reader(world).clear();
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

    fn prepare(world: &mut World, _owner: &mut Owner<'_>) -> Self::State {
        _ = world.outbox::<E>();
        LaneList::default()
    }

    unsafe fn fetch<'a>(lanes: &'a mut Self::State, _context: &mut Context<'a>) -> Self::Item<'a> {
        EventWriter(lanes)
    }

    unsafe fn finish(lanes: &mut Self::State, world: &World) {
        // SAFETY: We declared a write of the queue, and the system's own readers are gone.
        unsafe { publish(world, lanes.iter_mut()) };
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

            fn prepare(_world: &mut World, _owner: &mut Owner<'_>) -> Self::State {
                ($($name::prepare(_world, _owner),)*)
            }

            unsafe fn fetch<'a>(_state: &'a mut Self::State, _context: &mut Context<'a>) -> Self::Item<'a> {
                ($(
                    // SAFETY: The caller's promise covers each part, and `Access::check` has shown
                    // that the parts do not conflict with each other.
                    unsafe { $name::fetch(&mut _state.$index, _context) },
                )*)
            }

            fn reclaim(_state: &mut Self::State, _world: &mut World, _owner: &mut Owner<'_>) {
                $($name::reclaim(&mut _state.$index, _world, _owner);)*
            }

            unsafe fn finish(_state: &mut Self::State, _world: &World) {
                $(
                    // SAFETY: The caller's promise covers each part.
                    unsafe { $name::finish(&mut _state.$index, _world) };
                )*
            }

            fn skip_events(_state: &mut Self::State, _world: &World) {
                $($name::skip_events(&mut _state.$index, _world);)*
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
