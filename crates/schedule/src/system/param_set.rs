//! Parameters that conflict with each other, and so are used one at a time.

use throng_storage::__private::SystemWorld;
use throng_storage::World;

use super::access::Access;
use super::fetch::{Context, Fetch, Needs, Setup, SystemParam};

/// A tuple of two to eight parameters that a system could not hold at once. `p0()` lends the first,
/// `p1()` the second, and so on.
///
/// ```
/// # use throng::prelude::*;
/// # use throng::ParamSet;
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Leech;
///
/// fn drain(mut living: ParamSet<(Query<&Health>, Query<&mut Health, With<Leech>>)>) {
///     let total = living.p0().iter().map(|health| health.0).sum();
///     living.p1().for_each(|health| health.0 = total);
/// }
///
/// let mut world = World::new();
/// world.spawn(Health(5));
/// let leech = world.spawn((Health(1), Leech));
/// Schedule::new().add(drain).tick(&mut world);
/// assert_eq!(world.get::<Health>(leech).unwrap().0, 6);
/// ```
///
/// Two cannot be held at once:
///
/// ```compile_fail,E0499
/// # use throng::{ParamSet, prelude::*};
/// fn both(mut set: ParamSet<(Res<u8>, ResMut<u8>)>) {
///     let (reader, mut writer) = (set.p0(), set.p1());
///     *writer += *reader;
/// }
/// ```
pub struct ParamSet<'a, P: SystemParam> {
    states: &'a mut P::State,
    context: Context<'a>,
}

throng_storage::debug_by_name!([P: SystemParam] ParamSet<'_, P>;);

macro_rules! param_set {
    ($($name:ident $method:ident $index:tt),*) => {
        impl<$($name: SystemParam),*> ParamSet<'_, ($($name,)*)> {$(
            #[doc = concat!("The parameter at index ", $index, ".")]
            #[inline]
            pub fn $method(&mut self) -> $name::Item<'_> {
                $name::fetch(&mut self.states.$index, &mut self.context.reborrow())
            }
        )*}

        impl<$($name: Fetch),*> Fetch for ParamSet<'_, ($($name,)*)> {
            type State = (($($name::State,)*), Needs);
            type Item<'a> = ParamSet<'a, ($($name::Item<'a>,)*)>;

            fn declare(access: &mut Access) {
                access.add_one_at_a_time(&[$($name::declare),*]);
            }

            fn prepare(world: &mut World, setup: &mut Setup<'_>) -> Self::State {
                (<($($name,)*)>::prepare(world, setup), Needs::of::<Self>())
            }

            fn reclaim((states, _): &mut Self::State, world: &mut World, setup: &mut Setup<'_>) {
                <($($name,)*)>::reclaim(states, world, setup);
            }

            fn is_ready((states, _): &mut Self::State, world: SystemWorld<'_>) -> bool {
                <($($name,)*)>::is_ready(states, world)
            }

            #[inline]
            fn fetch<'a>(state: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
                ParamSet { context: context.split_off(state.1), states: &mut state.0 }
            }

            fn finish((states, _): &mut Self::State, world: SystemWorld<'_>, is_condition: bool) {
                <($($name,)*)>::finish(states, world, is_condition);
            }

            fn discard((states, _): &mut Self::State) {
                <($($name,)*)>::discard(states);
            }

            fn shrink_to_fit((states, _): &mut Self::State) {
                <($($name,)*)>::shrink_to_fit(states);
            }
        }
    };
}

param_set!(A p0 0, B p1 1);
param_set!(A p0 0, B p1 1, C p2 2);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3, E p4 4);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3, E p4 4, F p5 5);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3, E p4 4, F p5 5, G p6 6);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3, E p4 4, F p5 5, G p6 6, H p7 7);
