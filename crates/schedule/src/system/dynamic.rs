//! Systems whose queries are built at run time.

use throng_storage::__private::{Seal, SystemWorld};
use throng_storage::{DynamicQuery, DynamicQueryState, World};

use super::access::Access;
use super::fetch::{Context, Fetch, Setup};
use super::function::SystemFunction;
use crate::SystemParam;

/// Makes a system of a function whose first parameter is a [`DynamicQuery`]. Any other parameters
/// follow it. With a `Vec` of queries, the first parameter is a `Vec<DynamicQuery>`.
///
/// The schedule knows the queries' terms, so the system runs beside those that it does not conflict
/// with. Give it a name with `named`, to order it and to tell it from others of the same function.
///
/// ```
/// # use throng::prelude::*;
/// use throng::{ComponentType, DynamicQuery, QueryBuilder, with_query};
///
/// #[derive(Component)]
/// struct Cursed;
///
/// fn banish(mut query: DynamicQuery, mut commands: Commands) {
///     for chunk in query.chunks() {
///         chunk.entities().iter().for_each(|&entity| commands.despawn(entity));
///     }
/// }
///
/// let cursed = QueryBuilder::new().with(ComponentType::of::<Cursed>()).build()?;
/// let mut schedule = Schedule::new().add(with_query(cursed, banish));
/// let mut world = World::new();
/// let (ghoul, priest) = (world.spawn(Cursed), world.spawn(()));
/// schedule.tick(&mut world);
/// assert!(!world.contains(ghoul) && world.contains(priest));
/// # Ok::<(), throng::ReflectError>(())
/// ```
pub fn with_query<Q: DynamicQueries, F>(queries: Q, function: F) -> WithQuery<Q, F> {
    WithQuery { queries, function }
}

/// The system that [`with_query`] makes.
pub struct WithQuery<Q, F> {
    queries: Q,
    function: F,
}

throng_storage::debug_by_name!([Q, F] WithQuery<Q, F>;);

/// A [`DynamicQueryState`], or a `Vec` of them. The trait is sealed.
pub trait DynamicQueries: Send + 'static {
    #[doc(hidden)]
    const SEAL: Seal;
    /// What the system's function takes.
    type Item<'a>;

    #[doc(hidden)]
    fn declare(&self, access: &mut Access);
    #[doc(hidden)]
    fn fetch<'a>(&'a mut self, world: SystemWorld<'a>) -> Self::Item<'a>;
}

impl DynamicQueries for DynamicQueryState {
    const SEAL: Seal = Seal;
    type Item<'a> = DynamicQuery<'a>;

    fn declare(&self, access: &mut Access) {
        access.queries.push(self.access());
    }

    fn fetch<'a>(&'a mut self, world: SystemWorld<'a>) -> DynamicQuery<'a> {
        world.dynamic_query(self)
    }
}

impl DynamicQueries for Vec<DynamicQueryState> {
    const SEAL: Seal = Seal;
    type Item<'a> = Vec<DynamicQuery<'a>>;

    fn declare(&self, access: &mut Access) {
        self.iter().for_each(|state| state.declare(access));
    }

    fn fetch<'a>(&'a mut self, world: SystemWorld<'a>) -> Self::Item<'a> {
        self.iter_mut().map(|state| state.fetch(world)).collect()
    }
}

/// The parameter through which a [`WithQuery`] takes what it has itself declared.
pub struct Declared<'a>(SystemWorld<'a>);

impl Fetch for Declared<'_> {
    type State = ();
    type Item<'a> = Declared<'a>;

    fn prepare(_world: &mut World, _setup: &mut Setup<'_>) {}

    fn fetch<'a>((): &'a mut (), context: &mut Context<'a>) -> Declared<'a> {
        Declared(context.world)
    }
}

macro_rules! system_function {
    ($($name:ident $value:ident $index:tt),*) => {
        impl<Q: DynamicQueries, F: 'static, First, Output: 'static, $($name: SystemParam),*>
            SystemFunction<(Q, fn(First, $($name),*) -> Output)> for WithQuery<Q, F>
        where
            // As for a plain function.
            for<'f> &'f mut F: FnMut(First, $($name),*) -> Output
                + FnMut(Q::Item<'_>, $($name::Item<'_>),*) -> Output,
        {
            const SEAL: Seal = Seal;
            type Param = (Declared<'static>, ($($name,)*));
            type Output = Output;

            fn declare(&self, access: &mut Access) {
                self.queries.declare(access);
            }

            fn call(&mut self, (Declared(world), ($($value,)*)): <Self::Param as Fetch>::Item<'_>) -> Output {
                #[allow(clippy::too_many_arguments)]
                fn call<Q, Output, $($name),*>(
                    mut function: impl FnMut(Q, $($name),*) -> Output,
                    queries: Q,
                    $($value: $name),*
                ) -> Output {
                    function(queries, $($value),*)
                }
                call(&mut self.function, self.queries.fetch(world), $($value),*)
            }
        }
    };
}

throng_storage::for_each_tuple!(system_function);
