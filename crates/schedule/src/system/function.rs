//! Turning a function into a system whose type is erased.

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::ops::DerefMut;

use throng_storage::__private::{Seal, SystemId, SystemKey};
use throng_storage::World;

use super::access::Access;
use super::fetch::{Context, Fetch, ScheduleSetup, Setup};
use super::output::{BoxedError, Output};
use crate::SystemParam;

/// A function or closure of up to 12 [`SystemParam`]s. `Marker` is inferred. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "every parameter must be a `SystemParam`, such as `Query`, `Res` or `Commands`"
)]
pub trait SystemFunction<Marker>: 'static {
    #[doc(hidden)]
    const SEAL: Seal;
    #[doc(hidden)]
    type Param: SystemParam;
    /// A [`SystemOutput`](crate::SystemOutput) for a system, `bool` for a run condition.
    type Output: 'static;

    /// Adds what it borrows besides its parameters.
    #[doc(hidden)]
    fn declare(&self, _access: &mut Access) {}

    #[doc(hidden)]
    fn call(&mut self, param: <Self::Param as Fetch>::Item<'_>) -> Self::Output;
}

macro_rules! system_function {
    ($($name:ident $value:ident $index:tt),*) => {
        impl<F: 'static, Output: 'static, $($name: SystemParam),*> SystemFunction<fn($($name),*) -> Output> for F
        where
            // The first bound lets the parameter types be inferred; the second is the one called.
            for<'f> &'f mut F: FnMut($($name),*) -> Output + FnMut($($name::Item<'_>),*) -> Output,
        {
            const SEAL: Seal = Seal;
            type Param = ($($name,)*);
            type Output = Output;

            #[inline]
            fn call(&mut self, ($($value,)*): ($($name::Item<'_>,)*)) -> Output {
                #[inline]
                #[allow(clippy::too_many_arguments)]
                fn call<Output, $($name),*>(mut function: impl FnMut($($name),*) -> Output, $($value: $name),*) -> Output {
                    function($($value),*)
                }
                call(self, $($value),*)
            }
        }
    };
}

throng_storage::for_each_tuple!(system_function);

/// A system or a run condition, with an access that has been checked.
pub(crate) struct System {
    pub(crate) name: &'static str,
    /// Whether `name` was given to it, and is not the function's.
    pub(crate) is_named: bool,
    pub(crate) function_type: TypeId,
    /// Whether the function holds data, so that two of its type may act differently.
    pub(crate) has_captures: bool,
    access: Access,
    pub(crate) body: Box<dyn Body>,
}

impl System {
    /// `holder` owns the function.
    #[track_caller]
    pub(crate) fn new<F: SystemFunction<Marker, Output: Output>, Marker: 'static>(
        holder: impl DerefMut<Target = F> + Send + 'static,
    ) -> Self {
        let mut access = Access::default();
        F::Param::declare(&mut access);
        F::declare(&holder, &mut access);
        access.check(type_name::<F>());
        let body = Box::new(Function { holder, error: None, state: None, marker: PhantomData });
        Self {
            name: type_name::<F>(),
            is_named: false,
            function_type: TypeId::of::<F>(),
            has_captures: size_of::<F>() > 0,
            access,
            body,
        }
    }

    pub(crate) fn bind_to_thread(mut self) -> Self {
        self.access.is_thread_bound = true;
        self
    }

    pub(crate) fn access(&self) -> &Access {
        &self.access
    }

    /// Makes the parameters' state, or takes up again the part of it that is the world's.
    pub(crate) fn prepare(
        &mut self,
        world: &mut World,
        key: Option<&SystemKey>,
        schedule: &mut ScheduleSetup,
    ) {
        let function = (!self.is_named).then_some(self.function_type);
        let id = SystemId { schedule: schedule.name, name: self.name, function };
        self.body.prepare(world, &mut Setup::new(id, key, schedule));
    }
}

/// A function with the state of its parameters; see [`Fetch`] for the methods.
pub(crate) trait Body: Send {
    fn prepare(&mut self, world: &mut World, setup: &mut Setup<'_>);
    /// Returns whether what the function guards may run, or `None` if it was skipped.
    fn run(&mut self, context: Context<'_>) -> Option<bool>;
    /// What its last run returned, if that was an error.
    fn take_error(&mut self) -> Option<BoxedError>;
    fn discard(&mut self);
    fn shrink_to_fit(&mut self);
}

struct Function<Holder, F: SystemFunction<Marker>, Marker> {
    holder: Holder,
    error: Option<BoxedError>,
    state: Option<<F::Param as Fetch>::State>,
    marker: PhantomData<fn() -> (F, Marker)>,
}

impl<Holder: DerefMut<Target = F> + Send, F: SystemFunction<Marker, Output: Output>, Marker> Body
    for Function<Holder, F, Marker>
{
    fn prepare(&mut self, world: &mut World, setup: &mut Setup<'_>) {
        setup.schedule.can_fail |= F::Output::CAN_FAIL;
        match &mut self.state {
            Some(state) => F::Param::reclaim(state, world, setup),
            None => self.state = Some(F::Param::prepare(world, setup)),
        }
    }

    fn run(&mut self, context: Context<'_>) -> Option<bool> {
        let state = self.state.as_mut().expect("the schedule prepares its systems");
        let (world, mut context) = (context.world, context);
        if !F::Param::is_ready(state, world) {
            return None;
        }
        // The function takes any lifetime, so it keeps no parameter.
        let output = F::call(&mut self.holder, F::Param::fetch(state, &mut context));
        F::Param::finish(state, world, F::Output::IS_CONDITION);
        Some(output.verdict().unwrap_or_else(|error| {
            self.error = Some(error);
            false
        }))
    }

    fn take_error(&mut self) -> Option<BoxedError> {
        self.error.take()
    }

    fn discard(&mut self) {
        self.state.iter_mut().for_each(F::Param::discard);
    }

    fn shrink_to_fit(&mut self) {
        self.state.iter_mut().for_each(F::Param::shrink_to_fit);
    }
}
