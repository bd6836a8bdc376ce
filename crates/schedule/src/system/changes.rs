//! A tracker as a parameter.

use throng_storage::__private::QueryAccess;
use throng_storage::{Changes, QueryFilter, ReadOnlyData, Tracker, World};

use super::access::Access;
use super::fetch::{Context, Fetch, Setup};

impl<D: ReadOnlyData + 'static, F: QueryFilter + 'static> Fetch for Changes<'_, D, F> {
    type State = Tracker<D, F>;
    type Item<'a> = Changes<'a, D, F>;

    fn declare(access: &mut Access) {
        let mut query = QueryAccess::of::<(D, F)>();
        query.reads_versions = true;
        access.queries.push(query);
    }

    fn prepare(_world: &mut World, setup: &mut Setup<'_>) -> Self::State {
        setup.require_read_only::<Self>();
        Tracker::new()
    }

    #[inline]
    fn fetch<'a>(tracker: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        tracker.changes(context.world.shared())
    }
}
