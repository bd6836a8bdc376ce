//! Commands for all entities that pass a filter.

use std::marker::PhantomData;

use throng_storage::{Bundle, Enableable, EntityError, QueryFilter, Selection, SharedComponent};

use crate::recorder::refuse_repeats;
use crate::{CommandKind, Recorder};

type Narrowing = Box<dyn FnOnce(Selection<'_>) -> Selection<'_> + Send>;

/// A [`Selection`] that is made and changed at playback; from [`Recorder::all`].
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Pupil;
/// #[derive(Component, Clone)]
/// struct Alarmed;
///
/// let mut world = World::new();
/// world.spawn(Pupil);
/// let mut commands = CommandBuffer::new();
/// commands.spawn(Pupil);
/// commands.all::<With<Pupil>>().insert(Alarmed);
/// commands.apply(&mut world);
/// assert_eq!(world.query::<&Alarmed>().count(), 2);
/// ```
#[must_use = "nothing is recorded until one of its methods is called"]
pub struct DeferredSelection<'a, F> {
    recorder: &'a mut Recorder,
    narrowings: Vec<Narrowing>,
    filter: PhantomData<fn() -> F>,
}

impl Recorder {
    /// Begins a command for all entities that pass the filter when it is played, which includes
    /// those that earlier commands made. It is a barrier, like [`queue`](Self::queue).
    pub fn all<F: QueryFilter + 'static>(&mut self) -> DeferredSelection<'_, F> {
        DeferredSelection { recorder: self, narrowings: Vec::new(), filter: PhantomData }
    }
}

impl<F: QueryFilter + 'static> DeferredSelection<'_, F> {
    /// Keeps only the entities that have this shared value.
    pub fn sharing<T: SharedComponent>(mut self, value: &T) -> Self {
        let value = value.clone();
        self.narrowings.push(Box::new(move |selection| selection.sharing(&value)));
        self
    }

    /// Inserts a clone of the bundle into each.
    #[track_caller]
    pub fn insert<B: Bundle + Clone>(self, bundle: B) {
        refuse_repeats::<B>();
        self.record(CommandKind::Insert, |all| all.insert(bundle));
    }

    /// Removes from each those of the bundle's components that it has.
    #[track_caller]
    pub fn remove<B: Bundle>(self) {
        refuse_repeats::<B>();
        self.record_infallible(CommandKind::Remove, |all| all.remove::<B>());
    }

    /// Switches the component on or off in each that has it.
    #[track_caller]
    pub fn set_enabled<T: Enableable>(self, enabled: bool) {
        self.record_infallible(CommandKind::SetEnabled, move |all| all.set_enabled::<T>(enabled));
    }

    /// Despawns each with its descendants.
    #[track_caller]
    pub fn despawn(self) {
        self.record_infallible(CommandKind::Despawn, |all| _ = all.despawn());
    }

    #[track_caller]
    fn record_infallible(
        self,
        kind: CommandKind,
        change: impl FnOnce(Selection<'_>) + Send + 'static,
    ) {
        self.record(kind, |all| {
            change(all);
            Vec::new()
        });
    }

    #[track_caller]
    fn record(
        self,
        kind: CommandKind,
        change: impl FnOnce(Selection<'_>) -> Vec<EntityError> + Send + 'static,
    ) {
        let narrowings = self.narrowings;
        self.recorder.push_barrier(kind, |world, context| {
            assert!(
                context.last_run.is_some() || !F::READS_VERSIONS,
                "the command from {} filters by `Changed`, but another live schedule has a system \
                 of the same name, so its last run is unknown; tell the two apart with \
                 `Schedule::named`",
                context.origin
            );
            let all = Selection::new::<F>(world, context.last_run.unwrap_or(0), context.origin);
            change(narrowings.into_iter().fold(all, |all, narrow| narrow(all)))
        });
    }
}

throng_storage::debug_by_name!([F] DeferredSelection<'_, F>;);
