//! The parameter through which a read-only schedule reaches the cosmetic world.

use std::ops::{Deref, DerefMut};

use throng_command_buffer::__private::set_author;
use throng_command_buffer::{Pending, Target};
use throng_storage::__private::{Companions, Seal, SystemWorld};
use throng_storage::{
    Bundle, Entity, EntityError, Query, QueryData, QueryFilter, QueryIter, Sink, World,
};

use super::access::Access;
use super::fetch::{Context, Fetch, Needs, Setup};
use super::params::Commands;

/// The parameter `P`, taken from the [cosmetic world](World::cosmetic) instead of the simulation:
/// a query, a resource, commands, events or any other. It dereferences to `P`.
///
/// Only the systems of a [read-only schedule](crate::Schedule::read_only) can take it. They may
/// write through it, and their commands are applied when the schedule's systems have all run.
///
/// The methods that it has of its own also take an entity of the simulation, and then act on that
/// entity's cosmetic components.
///
/// ```
/// # use throng::{Cosmetic, prelude::*};
/// #[derive(Component)]
/// struct Unit;
/// #[derive(Component)]
/// struct Frame(u8);
///
/// fn animate(
///     units: Query<Entity, With<Unit>>,
///     mut frames: Cosmetic<Query<&mut Frame>>,
///     mut commands: Cosmetic<Commands>,
/// ) {
///     for unit in &units {
///         match frames.get_mut(unit) {
///             Ok(frame) => frame.0 += 1,
///             Err(_) => commands.insert(unit, Frame(0)),
///         }
///     }
/// }
///
/// let (mut world, mut render) = (World::new(), Schedule::read_only().add(animate));
/// let unit = world.spawn(Unit);
/// (0..3).for_each(|_| _ = render.tick(&mut world));
/// assert_eq!(world.get_cosmetic::<Frame>(unit).unwrap().0, 2);
/// ```
pub struct Cosmetic<'a, P> {
    parameter: P,
    companions: Companions<'a>,
}

impl<P> Cosmetic<'_, P> {
    /// The cosmetic entity that holds the cosmetic components of an entity of the simulation, if
    /// that has ever been given any.
    pub fn companion(&self, owner: Entity) -> Option<Entity> {
        self.companions.of(owner)
    }

    /// The parameter itself.
    pub fn into_inner(self) -> P {
        self.parameter
    }
}

impl<D: QueryData, F: QueryFilter> Cosmetic<'_, Query<'_, D, F>> {
    /// As [`Query::get`], for an entity of either world.
    pub fn get(&self, entity: Entity) -> Result<<D::ReadOnly as QueryData>::Item<'_>, EntityError> {
        self.companions.look_up(entity, |holder| self.parameter.get(holder))
    }

    /// As [`Query::get_mut`], for an entity of either world.
    pub fn get_mut(&mut self, entity: Entity) -> Result<D::Item<'_>, EntityError> {
        let query = &mut self.parameter;
        self.companions.look_up(entity, move |holder| query.get_mut(holder))
    }

    /// As [`Query::contains`], for an entity of either world.
    pub fn contains(&self, entity: Entity) -> bool {
        self.get(entity).is_ok()
    }
}

impl Cosmetic<'_, Commands<'_>> {
    /// As [`Recorder::insert`](throng_command_buffer::Recorder::insert), for an entity of either
    /// world.
    #[track_caller]
    pub fn insert<B: Bundle>(&mut self, target: impl Into<AnyTarget>, bundle: B) {
        match self.resolve(target.into()) {
            Ok(target) => self.parameter.insert(target, bundle),
            Err(owner) => self.parameter.try_queue(move |cosmetic| {
                let companion = Companions::find_or_spawn(cosmetic, owner);
                cosmetic.insert(companion, bundle)
            }),
        }
    }

    /// As [`Recorder::remove`](throng_command_buffer::Recorder::remove), for an entity of either
    /// world.
    #[track_caller]
    pub fn remove<B: Bundle>(&mut self, target: impl Into<AnyTarget>) {
        match self.resolve(target.into()) {
            Ok(target) => self.parameter.remove::<B>(target),
            // An earlier command may give it a companion.
            Err(owner) => self.parameter.try_queue(move |cosmetic| {
                Companions::find(cosmetic, owner).map_or(Ok(()), |it| cosmetic.remove::<B>(it))
            }),
        }
    }

    /// The error is a living entity of the simulation that has no companion yet. A dead one stays
    /// the target, so that the command is reported as skipped.
    fn resolve(&self, target: AnyTarget) -> Result<Target, Entity> {
        match target {
            AnyTarget::Pending(pending) => Ok(pending.into()),
            AnyTarget::Entity(entity) => {
                self.companions.holder(entity).map(Into::into).ok_or(entity)
            }
        }
    }
}

/// An [`Entity`] of either world, or a [`Pending`] one.
pub enum AnyTarget {
    Entity(Entity),
    Pending(Pending),
}

impl From<Entity> for AnyTarget {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<Pending> for AnyTarget {
    fn from(pending: Pending) -> Self {
        Self::Pending(pending)
    }
}

impl<P> Deref for Cosmetic<'_, P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.parameter
    }
}

impl<P> DerefMut for Cosmetic<'_, P> {
    fn deref_mut(&mut self) -> &mut P {
        &mut self.parameter
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a Cosmetic<'_, Query<'_, D, F>> {
    type Item = <D::ReadOnly as QueryData>::Item<'a>;
    type IntoIter = QueryIter<'a, D::ReadOnly, F>;

    fn into_iter(self) -> Self::IntoIter {
        self.parameter.iter()
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a mut Cosmetic<'_, Query<'_, D, F>> {
    type Item = D::Item<'a>;
    type IntoIter = QueryIter<'a, D, F>;

    fn into_iter(self) -> Self::IntoIter {
        self.parameter.iter_mut()
    }
}

impl<'a, P> Sink for &'a mut Cosmetic<'_, P>
where
    &'a mut P: Sink,
{
    const SEAL: Seal = Seal;
    type Lanes = <&'a mut P as Sink>::Lanes;

    fn open(self, count: usize) -> Self::Lanes {
        Sink::open(&mut self.parameter, count)
    }
}

throng_storage::debug_by_name!([P] Cosmetic<'_, P>;);

pub struct CosmeticState<State> {
    inner: State,
    needs: Needs,
    /// In the cosmetic world's versions, which no restore affects.
    last_run: u64,
}

impl<P: Fetch> Fetch for Cosmetic<'_, P> {
    type State = CosmeticState<P::State>;
    type Item<'a> = Cosmetic<'a, P::Item<'a>>;

    fn declare(access: &mut Access) {
        access.add_cosmetic(P::declare);
    }

    fn prepare(world: &mut World, setup: &mut Setup<'_>) -> Self::State {
        setup.require_read_only::<Self>();
        setup.schedule.uses_cosmetics = true;
        let inner = P::prepare(world.cosmetic(), setup);
        CosmeticState { inner, needs: Needs::of::<P>(), last_run: 0 }
    }

    fn reclaim(state: &mut Self::State, world: &mut World, setup: &mut Setup<'_>) {
        setup.schedule.uses_cosmetics = true;
        P::reclaim(&mut state.inner, world.cosmetic(), setup);
    }

    fn is_ready(state: &mut Self::State, world: SystemWorld<'_>) -> bool {
        P::is_ready(&mut state.inner, world.cosmetic(state.last_run))
    }

    fn fetch<'a>(state: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        let companions = Companions::new(context.world.shared());
        let mut context = context.split_off(state.needs);
        context.world = context.world.cosmetic(state.last_run);
        if let Some(commands) = &mut context.commands {
            set_author(commands, context.system, state.last_run, false);
        }
        Cosmetic { parameter: P::fetch(&mut state.inner, &mut context), companions }
    }

    fn finish(state: &mut Self::State, world: SystemWorld<'_>, is_condition: bool) {
        let world = world.cosmetic(state.last_run);
        P::finish(&mut state.inner, world, is_condition);
        state.last_run = world.now();
    }

    fn discard(state: &mut Self::State) {
        P::discard(&mut state.inner);
    }

    fn shrink_to_fit(state: &mut Self::State) {
        P::shrink_to_fit(&mut state.inner);
    }
}
