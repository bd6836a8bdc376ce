//! How a module of the simulation declares its state, its systems and its checks.

use throng::prelude::*;
use throng::{Enableable, ReadOnlyData, Schema, SystemConfig};

use super::clock::Clock;
use super::game::Game;
use super::ids::AgentId;
use super::load_error::{LoadError, LoadResult, require};
use super::spec::AgentSpec;

/// A module's share of the simulation. The list in `pipeline` names each plugin once.
pub(crate) trait Plugin {
    /// Declares what is the same in every game. It is not generic, so no game compiles it again.
    fn build(&self, _registry: &mut Registry) {}

    /// Declares the rest, right after that.
    fn build_for<G: Game>(&self, _registry: &mut Registry) {}

    /// The plugin's components for a new agent. The spec has been checked.
    #[inline]
    fn agent_bundle<G: Game>(&self, _spec: AgentSpec<G::Facts>, _clock: Clock) -> impl Bundle {}
}

impl<A: Plugin, B: Plugin> Plugin for (A, B) {
    /// Both steps of `A` come first, since its systems run before those of `B`.
    fn build_for<G: Game>(&self, registry: &mut Registry) {
        self.0.build(registry);
        self.0.build_for::<G>(registry);
        self.1.build(registry);
        self.1.build_for::<G>(registry);
    }

    #[inline]
    fn agent_bundle<G: Game>(&self, spec: AgentSpec<G::Facts>, clock: Clock) -> impl Bundle {
        (self.0.agent_bundle::<G>(spec, clock), self.1.agent_bundle::<G>(spec, clock))
    }
}

/// The parts of a tick, in order. Within one, systems run in the order of registering.
///
/// An intent is an entity, so it exists only after the sync point. A tick therefore begins with the
/// intents of the tick before, and ends with new requests. All other links are events and enable
/// bits, which act within a tick. An agent that arrives in one tick thus walks again in the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// Takes in what the game has changed since the last tick.
    First,
    Sense,
    Arbitrate,
    Move,
    /// Tells intents how their walks have ended.
    Arrive,
    Act,
    ApplyEffects,
    /// Ends requests, and settles claims.
    Conclude,
    Plan,
    Present,
    Last,
}

/// The steps that check and complete a loaded world, in order. Each may rely on those before it, and
/// on what was registered earlier in the same step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LoadStep {
    /// Also the place to give the agents of an older save a new component.
    Resources,
    /// Every agent has its components.
    Components,
    /// Carries the state over to the present rules.
    Patch,
    /// Refuses entities with which a system could panic, or a request never end. Events need no
    /// check, as the systems take any.
    Entities,
    /// Completes a world that is known to be sound.
    Last,
}

type LoadHook = fn(&mut World) -> LoadResult;

/// What the plugins have declared.
///
/// The stable names of types and systems, and the names of fields and variants, are the save format.
/// A change to one needs a `rename` or a serde alias, or else a new `version` and a migration.
#[derive(Default)]
pub(crate) struct Registry {
    pub(crate) systems: Vec<(Stage, fn() -> SystemConfig)>,
    pub(crate) saved_types: Vec<fn(Schema) -> Schema>,
    pub(crate) initializers: Vec<fn(&mut World)>,
    pub(crate) load_hooks: Vec<(LoadStep, LoadHook)>,
}

impl Registry {
    pub(crate) fn on_load(&mut self, step: LoadStep, hook: LoadHook) -> &mut Self {
        self.load_hooks.push((step, hook));
        self
    }

    /// A resource that `embed::install` makes from its arguments. Every save must have it.
    pub(crate) fn resource<R: Resource>(&mut self) -> &mut Self {
        self.saved_types.push(Schema::resource::<R>);
        self.on_load(LoadStep::Resources, |world| {
            let missing = || LoadError::MissingResource((R::DESCRIPTOR.name)());
            world.get_resource::<R>().map(drop).ok_or_else(missing)
        })
    }

    /// A resource that starts as its default. Every save must have it.
    pub(crate) fn init_resource<R: Resource + Default>(&mut self) -> &mut Self {
        self.initializers.push(insert_default::<R>);
        self.resource::<R>()
    }

    /// The same for one that a save may lack, such as one that is newer than the save.
    pub(crate) fn optional_resource<R: Resource + Default>(&mut self) -> &mut Self {
        self.on_load(LoadStep::Resources, |world| {
            if world.get_resource::<R>().is_none() {
                insert_default::<R>(world);
            }
            Ok(())
        })
        .init_resource::<R>()
    }

    pub(crate) fn event<E: Event>(&mut self) -> &mut Self {
        self.saved_types.push(Schema::event::<E>);
        self
    }

    pub(crate) fn component<T: Component>(&mut self) -> &mut Self {
        self.saved_types.push(Schema::component::<T>);
        self
    }

    /// A component that every agent has, and nothing else.
    pub(crate) fn agent_component<T: Component>(&mut self) -> &mut Self {
        self.component::<T>().on_load(LoadStep::Components, require_of_all_agents::<&T>)
    }

    /// The same for one that is switched on and off.
    pub(crate) fn agent_tag<T: Enableable>(&mut self) -> &mut Self {
        self.component::<T>().on_load(LoadStep::Components, require_of_all_agents::<AnyState<T>>)
    }
}

fn insert_default<R: Resource + Default>(world: &mut World) {
    world.insert_resource(R::default());
}

fn require_of_all_agents<D: ReadOnlyData>(world: &mut World) -> LoadResult {
    let counts = [world.query::<D>().count(), world.query_filtered::<D, With<AgentId>>().count()];
    require(counts == [world.query::<&AgentId>().count(); 2], "an agent lacks a component")
}

/// Adds systems to a [`Stage`], each as `npc.` and the name of its function. Saves hold a system's
/// state under that name.
macro_rules! add_systems {
    ($registry:ident, $stage:ident: $($module:ident::$system:ident $(::<$type:ty>)?),*) => {$(
        $registry.systems.push((Stage::$stage, || {
            $module::$system$(::<$type>)?.named(concat!("npc.", stringify!($system)))
        }));
    )*};
}

pub(crate) use add_systems;
