//! The app, and the plugins that build it.

use std::any::{Any, type_name};
#[cfg(feature = "serde")]
use std::sync::Arc;

use throng_storage::__private::WorldInternals;
#[cfg(feature = "serde")]
use throng_storage::{__private::Systems, Schema};
use throng_storage::{AnyComponent, Event, Relation, Resource, Snapshot, SnapshotError, World};

use super::labels::{Placed, ScheduleLabel};
use super::plugins::Plugins;
use super::states::{DespawnOnExit, Progress, State, States};
use super::transitions::{self, InitialState};
use crate::config::tree::Config;
use crate::plan::member::Scope;
use crate::{IntoSet, IntoSystem, Schedule, SystemConfig, TickReport};

/// A part of a game, which brings its own systems, resources, states and migrations. Any function
/// of `&mut App` is one.
///
/// Where two systems have one name, the world tells their state apart by their plugins' names. A
/// schema's `rename` and `discard` then address one of them as `system@plugin::module`, where the
/// paths of the plugin and of the system's module leave out the crate.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Resource)]
/// struct Gravity(u32);
///
/// struct Physics { gravity: u32 }
///
/// impl Plugin for Physics {
///     fn build(&self, app: &mut App) {
///         app.insert_resource(Gravity(self.gravity));
///     }
/// }
///
/// fn jumping(app: &mut App) {
///     app.require_plugin(Physics { gravity: 10 });
/// }
///
/// let mut app = App::new();
/// app.add_plugin(Physics { gravity: 2 }).add_plugin(jumping);
/// assert_eq!(app.world().resource::<Gravity>().0, 2);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a plugin",
    note = "implement `Plugin` for it, or give a function that takes `&mut App`"
)]
pub trait Plugin: 'static {
    /// Adds its parts. It runs once, when the plugin is added.
    fn build(&self, app: &mut App);

    /// An app has one plugin of each name. By default it is the Rust name.
    fn name(&self) -> &str {
        type_name::<Self>()
    }
}

impl<F: Fn(&mut App) + 'static> Plugin for F {
    fn build(&self, app: &mut App) {
        self(app);
    }
}

/// A world with the schedule of its simulation, a read-only schedule for frames, and a schema.
///
/// The schema gets every type that a system's parameters name, with the components that those
/// require, and every resource and state that is inserted here. Register only the rest: a save is
/// refused, with the lines to add, while the world holds a type that the schema lacks. Without the
/// `serde` feature there is no schema, and registering does nothing.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Resource, Clone, Default)]
/// struct Score(u32);
///
/// fn scoring(app: &mut App) {
///     app.init_resource::<Score>().add_systems(Tick, |mut score: ResMut<Score>| score.0 += 1);
/// }
///
/// let mut app = App::new();
/// app.add_plugin(scoring).tick();
/// let snapshot = app.snapshot()?;
/// app.tick();
/// app.restore(&snapshot)?;
/// assert_eq!(app.world().resource::<Score>().0, 1);
/// # Ok::<(), throng::SnapshotError>(())
/// ```
pub struct App {
    pub(super) world: World,
    pub(super) simulation: Schedule,
    frame: Schedule,
    /// The world has a weak reference, through which it checks each save.
    #[cfg(feature = "serde")]
    pub(super) schema: Arc<Schema>,
    plugins: Plugins,
    pub(super) states: Vec<Box<dyn InitialState>>,
}

impl App {
    /// An app with an empty world and no systems.
    pub fn new() -> Self {
        #[cfg_attr(not(feature = "serde"), expect(unused_mut))]
        let mut app = Self {
            world: World::new(),
            simulation: Schedule::new(),
            frame: Schedule::read_only(),
            #[cfg(feature = "serde")]
            schema: Arc::default(),
            plugins: Plugins::default(),
            states: Vec::new(),
        };
        #[cfg(feature = "serde")]
        app.edit_schema(|schema| schema);
        app
    }

    /// Builds a plugin. Panics if it has been added before.
    #[track_caller]
    pub fn add_plugin<P: Plugin>(&mut self, plugin: P) -> &mut Self {
        if self.plugins.add::<P>(plugin.name()) {
            self.build(&plugin);
        }
        self
    }

    /// Builds a plugin that the caller depends on, unless the app has it.
    ///
    /// [`add_plugin`](Self::add_plugin) may still add it later, if it has no settings. One that has
    /// any must come first, or that call panics.
    pub fn require_plugin<P: Plugin>(&mut self, plugin: P) -> &mut Self {
        if self.plugins.require::<P>(plugin.name()) {
            self.build(&plugin);
        }
        self
    }

    /// Whether a plugin of that one's name has been added.
    pub fn has_plugin<P: Plugin>(&self, plugin: &P) -> bool {
        self.plugins.contains::<P>(plugin.name())
    }

    fn build(&mut self, plugin: &dyn Plugin) {
        let outer = self.plugins.current.replace(plugin.name().to_owned());
        plugin.build(self);
        self.plugins.current = outer;
    }

    /// Adds a system, or a tuple of them, to [`Tick`](crate::Tick), [`Frame`](crate::Frame),
    /// [`OnEnter`](crate::OnEnter) or [`OnExit`](crate::OnExit). Panics as [`Schedule::add`] does.
    #[track_caller]
    pub fn add_systems<L: ScheduleLabel, Marker>(
        &mut self,
        label: L,
        systems: impl IntoSystem<Marker>,
    ) -> &mut Self {
        let Placed { config, scope } = label.place(systems.into_config());
        self.add_config(L::IS_FRAME, config, Scope { plugin: self.plugins.key(), ..scope })
    }

    /// Adds constraints for the sets of one label. Several plugins may add to one set.
    #[track_caller]
    pub fn configure_sets<L: ScheduleLabel>(&mut self, label: L, sets: impl IntoSet) -> &mut Self {
        self.add_systems(label, SystemConfig(sets.into_set().0))
    }

    #[track_caller]
    fn add_config(&mut self, is_frame: bool, config: Config, scope: Scope) -> &mut Self {
        #[cfg(feature = "serde")]
        config.for_each_system(&mut |it| {
            _ = self.edit_schema(|old| it.access().add_types(old, is_frame))
        });
        self.schedule(is_frame).add_config(config, &scope);
        self
    }

    /// Inserts a resource into the world, and its type into the schema.
    #[track_caller]
    pub fn insert_resource<R: Resource>(&mut self, resource: R) -> &mut Self {
        self.world.insert_resource(resource);
        self.register_resource::<R>()
    }

    /// Inserts a resource's default, unless the world has that resource.
    #[track_caller]
    pub fn init_resource<R: Resource + Default>(&mut self) -> &mut Self {
        if self.world.get_resource::<R>().is_none() {
            self.world.insert_resource(R::default());
        }
        self.register_resource::<R>()
    }

    /// Adds a type of [`States`], whose `initial` one is entered at the end of the next tick. A later
    /// call replaces the initial state, and panics if that has been entered.
    #[track_caller]
    pub fn insert_state<S: States>(&mut self, initial: S) -> &mut Self {
        assert!(
            (self.world.get_resource::<State<S>>())
                .is_none_or(|it| matches!(it.progress, Progress::Initial)),
            "the state `{}` has been entered; change it through `NextState`",
            type_name::<S>()
        );
        initial.insert_into(&mut self.world);
        if let Some(old) = self.initial_state::<S>() {
            *old = initial;
        } else {
            self.states.push(Box::new(initial));
            for (phase, config) in transitions::systems::<S>() {
                self.add_config(false, config, Scope { phase: Some(phase), ..Scope::default() });
            }
        }
        self.register_component::<DespawnOnExit<S>>()
    }

    /// Adds a type of [`States`] that starts at its default, unless the app has that type.
    #[track_caller]
    pub fn init_state<S: States + Default>(&mut self) -> &mut Self {
        if self.initial_state::<S>().is_some() { self } else { self.insert_state(S::default()) }
    }

    fn initial_state<S: States>(&mut self) -> Option<&mut S> {
        self.states.iter_mut().find_map(|it| (&mut **it as &mut dyn Any).downcast_mut())
    }

    /// Adds to the schema a component that no system names, and those that it requires. Give a
    /// shared one as `Shared<T>`, and a chunk component as `PerChunk<T>`.
    #[track_caller]
    pub fn register_component<T: AnyComponent>(&mut self) -> &mut Self {
        #[cfg(feature = "serde")]
        self.edit_schema(Schema::any_component::<T>);
        self
    }

    /// Adds to the schema a resource that no system names, and that is inserted only during play.
    #[track_caller]
    pub fn register_resource<R: Resource>(&mut self) -> &mut Self {
        #[cfg(feature = "serde")]
        if !R::DESCRIPTOR.transient {
            self.edit_schema(Schema::resource::<R>);
        }
        self
    }

    /// Adds to the schema a relation that no system names.
    #[track_caller]
    pub fn register_relation<R: Relation>(&mut self) -> &mut Self {
        #[cfg(feature = "serde")]
        self.edit_schema(Schema::relation::<R>);
        self
    }

    /// Adds to the schema an event that no system sends or reads.
    #[track_caller]
    pub fn register_event<E: Event>(&mut self) -> &mut Self {
        #[cfg(feature = "serde")]
        self.edit_schema(Schema::event::<E>);
        self
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to set it up or to give it input between ticks.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Changes the schedule that a label belongs to, as with [`Schedule::timed`].
    pub fn edit_schedule<L: ScheduleLabel>(
        &mut self,
        _label: L,
        edit: impl FnOnce(Schedule) -> Schedule,
    ) -> &mut Self {
        let schedule = edit(std::mem::take(self.schedule(L::IS_FRAME)));
        #[cfg(feature = "serde")]
        self.edit_schema(|schema| schedule.add_types(schema));
        *self.schedule(L::IS_FRAME) = schedule;
        self
    }

    /// The schedule of [`Tick`](crate::Tick), for tools that look into it. Add systems through
    /// [`add_systems`](Self::add_systems), which tells the schema of them.
    pub fn schedule_mut(&mut self) -> &mut Schedule {
        &mut self.simulation
    }

    fn schedule(&mut self, is_frame: bool) -> &mut Schedule {
        if is_frame { &mut self.frame } else { &mut self.simulation }
    }

    /// Runs one tick of the simulation; see [`Schedule::tick`].
    #[track_caller]
    pub fn tick(&mut self) -> &TickReport {
        self.simulation.tick(&mut self.world)
    }

    /// [`tick`](Self::tick), lending `host` to the systems that take a [`NonSend`](crate::NonSend).
    #[track_caller]
    pub fn tick_with<T: 'static>(&mut self, host: &mut T) -> &TickReport {
        self.simulation.tick_with(&mut self.world, host)
    }

    /// Runs the [`Frame`](crate::Frame) systems. Events wait for them from the first call on, so a
    /// server that draws no frame keeps none.
    #[track_caller]
    pub fn frame(&mut self) -> &TickReport {
        self.end_cosmetics();
        self.frame.tick(&mut self.world)
    }

    /// [`frame`](Self::frame), lending `host` to the systems that take a [`NonSend`](crate::NonSend).
    #[track_caller]
    pub fn frame_with<T: 'static>(&mut self, host: &mut T) -> &TickReport {
        self.end_cosmetics();
        self.frame.tick_with(&mut self.world, host)
    }

    fn end_cosmetics(&mut self) {
        if WorldInternals(&mut self.world).has_cosmetics() {
            self.states.iter().for_each(|it| it.end_cosmetics(&mut self.world));
        }
    }

    /// Copies the state; see [`World::snapshot`], and [`World::snapshot_into`] for a ring of them.
    pub fn snapshot(&self) -> Result<Snapshot, SnapshotError> {
        self.world.snapshot()
    }

    /// Goes back to a snapshot of this app, or of another with its plugins; see [`World::restore`].
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.world.restore(snapshot)?;
        // The snapshot may be from before a state was added.
        for state in &self.states {
            if state.address(&self.world).is_none() {
                state.insert_into(&mut self.world);
            }
        }
        Ok(())
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

throng_storage::debug_by_name!([] App;);
