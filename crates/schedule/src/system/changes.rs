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
        // In the simulation this gives the system a key, by which `prepare` can tell.
        query.reads_versions = true;
        access.queries.push(query);
    }

    fn prepare(_world: &mut World, setup: &mut Setup<'_>) -> Self::State {
        assert!(
            setup.key.is_none(),
            "system `{}` takes `{}`, which would make the simulation depend on rollbacks; move it \
             to a `Schedule::read_only`, or use a `Changed` filter and `Removed` events",
            setup.system.name,
            throng_storage::__derive::short_name::<Self>()
        );
        Tracker::new()
    }

    fn fetch<'a>(tracker: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        tracker.changes(context.world.shared())
    }
}
