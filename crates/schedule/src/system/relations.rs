//! The pairs of a relation as parameters of systems.

use throng_storage::__private::QueryAccess;
use throng_storage::{Relation, Relations, RelationsMut, World};

use super::access::Access;
use super::fetch::{Context, Fetch, Setup};

macro_rules! relation_parameters {
    ($($parameter:ident, writes: $writes:literal, |$world:ident| $fetch:expr;)*) => {$(
        impl<R: Relation> Fetch for $parameter<'_, R> {
            type State = ();
            type Item<'a> = $parameter<'a, R>;

            /// Queries borrow the same data, so this counts as one that matches every entity.
            fn declare(access: &mut Access) {
                let mut query = QueryAccess::default();
                query.borrow_relation::<R>($writes);
                access.queries.push(query);
            }

            fn prepare(_world: &mut World, _setup: &mut Setup<'_>) {}

            #[inline]
            fn fetch<'a>((): &'a mut (), context: &mut Context<'a>) -> Self::Item<'a> {
                let $world = context.world;
                $fetch
            }
        }
    )*};
}

relation_parameters! {
    Relations, writes: false, |world| world.shared().relations();
    RelationsMut, writes: true, |world| world.relations_mut();
}
