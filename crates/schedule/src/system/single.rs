//! The parameter for a query that matches exactly one entity.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use throng_storage::__private::{QueryCacheOf, SystemWorld};
use throng_storage::{Query, QueryData, QueryFilter, World};

use super::access::Access;
use super::fetch::{Context, Fetch, Setup};

/// The item of the only entity that has the data `D` and passes the filter `F`.
///
/// With none or several, the system is skipped as if by a run condition, and a run condition is
/// false. `Option<Single>` is `None` instead.
///
/// Changes add up while the system is skipped. So let `F` select one entity without the help of
/// [`Changed`](throng_storage::Changed): once two have changed, the system would wait until one is gone.
///
/// ```
/// # use throng::prelude::*;
/// # use throng::Single;
/// #[derive(Component)]
/// struct Player { score: u32 }
///
/// fn reward(mut player: Single<&mut Player>) {
///     player.score += 1;
/// }
///
/// let (mut world, mut schedule) = (World::new(), Schedule::new().add(reward));
/// schedule.tick(&mut world);
/// let player = world.spawn(Player { score: 0 });
/// schedule.tick(&mut world);
/// assert_eq!(world.get::<Player>(player).unwrap().score, 1);
/// ```
pub struct Single<'a, D: QueryData, F: QueryFilter = ()>(D::Item<'a>, PhantomData<fn() -> F>);

impl<'a, D: QueryData, F: QueryFilter> Single<'a, D, F> {
    /// The item, as for taking a tuple apart.
    pub fn into_inner(self) -> D::Item<'a> {
        self.0
    }
}

impl<'a, D: QueryData, F: QueryFilter> Deref for Single<'a, D, F> {
    type Target = D::Item<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<D: QueryData, F: QueryFilter> DerefMut for Single<'_, D, F> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'a, D: QueryData<Item<'a>: fmt::Debug>, F: QueryFilter> fmt::Debug for Single<'a, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// It only reads, so that a query with several matches marks none of them as changed.
fn has_one<D: QueryData, F: QueryFilter>(query: &Query<'_, D, F>) -> bool {
    query.iter().take(2).count() == 1
}

/// The items that a `Single` has in common with its query.
macro_rules! as_query {
    () => {
        type State = QueryCacheOf<D, F>;

        fn declare(access: &mut Access) {
            Query::<D, F>::declare(access);
        }

        fn prepare(world: &mut World, setup: &mut Setup<'_>) -> Self::State {
            Query::<D, F>::prepare(world, setup)
        }

        fn shrink_to_fit(state: &mut Self::State) {
            Query::<D, F>::shrink_to_fit(state);
        }
    };
}

impl<D: QueryData, F: QueryFilter> Fetch for Option<Single<'_, D, F>> {
    as_query!();
    type Item<'a> = Option<Single<'a, D, F>>;

    #[inline]
    fn fetch<'a>(state: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        let query = Some(context.world.query::<D, F>(state)).filter(has_one)?;
        Some(Single(query.into_iter().next()?, PhantomData))
    }
}

impl<D: QueryData, F: QueryFilter> Fetch for Single<'_, D, F> {
    as_query!();
    type Item<'a> = Single<'a, D, F>;

    fn is_ready(state: &mut Self::State, world: SystemWorld<'_>) -> bool {
        has_one(&world.query::<D, F>(state))
    }

    #[inline]
    fn fetch<'a>(state: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        Option::<Self>::fetch(state, context).unwrap_or_else(|| {
            panic!(
                "system `{}` has changed what its `Single<{}>` matches, through another member of \
                 its `ParamSet`; wrap the `Single` in `Option`",
                context.system,
                type_name::<D>()
            )
        })
    }
}
