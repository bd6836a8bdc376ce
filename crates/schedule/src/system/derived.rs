//! Structs that derive `SystemParam`.
//!
//! The derive is safe code in the game's crate, so nothing here trusts it. It names one tuple of
//! parameters, which is what gets declared and prepared, and it can fetch that tuple alone, once.
//! The tuple is in no associated type, so that a public struct may have fields of private types.

use std::any::Any;

use throng_storage::__private::SystemWorld;
use throng_storage::World;

use super::access::Access;
use super::fetch::{Context, Fetch, Setup, SystemParam};

/// What the derive implements.
pub trait ParamStruct {
    /// The struct with another lifetime.
    type Item<'a>: ParamStruct;

    /// Its fields.
    const FIELDS: FieldTypes;

    /// Makes the struct from its fields.
    fn assemble<'a>(fields: Fields<'a, '_>) -> Self::Item<'a>;
}

/// Puts the compiler's error at a field that is no parameter.
pub const fn require<P: SystemParam>() {}

/// A tuple of parameters, with its type erased.
pub struct FieldTypes {
    declare: fn(&mut Access),
    prepare: fn(&mut World, &mut Setup<'_>) -> Box<dyn FieldStates>,
}

impl FieldTypes {
    /// Those of the tuple `P`.
    pub const fn of<P: SystemParam + 'static>() -> Self {
        Self {
            declare: P::declare,
            prepare: |world, setup| Box::new(StateOf::<P>(P::prepare(world, setup))),
        }
    }
}

/// The right to fetch a struct's fields.
pub struct Fields<'a, 'c> {
    states: &'a mut dyn Any,
    context: &'c mut Context<'a>,
}

impl<'a> Fields<'a, '_> {
    /// Panics unless `P` is the tuple that was declared.
    #[inline]
    pub fn fetch<P: SystemParam + 'static>(self) -> P::Item<'a> {
        let StateOf::<P>(state) =
            self.states.downcast_mut().expect("these are the declared fields");
        P::fetch(state, self.context)
    }
}

struct StateOf<P: Fetch>(P::State);

/// The state of a tuple of parameters; see [`Fetch`] for the methods.
pub trait FieldStates: Any + Send {
    fn reclaim(&mut self, world: &mut World, setup: &mut Setup<'_>);
    fn is_ready(&mut self, world: SystemWorld<'_>) -> bool;
    fn finish(&mut self, world: SystemWorld<'_>, is_condition: bool);
    fn discard(&mut self);
    fn shrink_to_fit(&mut self);
}

impl<P: Fetch + 'static> FieldStates for StateOf<P> {
    fn reclaim(&mut self, world: &mut World, setup: &mut Setup<'_>) {
        P::reclaim(&mut self.0, world, setup);
    }

    fn is_ready(&mut self, world: SystemWorld<'_>) -> bool {
        P::is_ready(&mut self.0, world)
    }

    fn finish(&mut self, world: SystemWorld<'_>, is_condition: bool) {
        P::finish(&mut self.0, world, is_condition);
    }

    fn discard(&mut self) {
        P::discard(&mut self.0);
    }

    fn shrink_to_fit(&mut self) {
        P::shrink_to_fit(&mut self.0);
    }
}

#[diagnostic::do_not_recommend]
impl<S: ParamStruct> Fetch for S {
    type State = Box<dyn FieldStates>;
    type Item<'a> = S::Item<'a>;

    fn declare(access: &mut Access) {
        (S::FIELDS.declare)(access);
    }

    fn prepare(world: &mut World, setup: &mut Setup<'_>) -> Self::State {
        (S::FIELDS.prepare)(world, setup)
    }

    fn reclaim(states: &mut Self::State, world: &mut World, setup: &mut Setup<'_>) {
        states.reclaim(world, setup);
    }

    fn is_ready(states: &mut Self::State, world: SystemWorld<'_>) -> bool {
        states.is_ready(world)
    }

    #[inline]
    fn fetch<'a>(states: &'a mut Self::State, context: &mut Context<'a>) -> Self::Item<'a> {
        S::assemble(Fields { states: &mut **states, context })
    }

    fn finish(states: &mut Self::State, world: SystemWorld<'_>, is_condition: bool) {
        states.finish(world, is_condition);
    }

    fn discard(states: &mut Self::State) {
        states.discard();
    }

    fn shrink_to_fit(states: &mut Self::State) {
        states.shrink_to_fit();
    }
}
