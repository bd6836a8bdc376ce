//! The functions that a component has called when an entity gains, replaces or loses it.

use std::any::Any;

use crate::Entity;

/// Each gets the world, as the derive's glue finds it behind `Any`.
#[doc(hidden)]
pub struct Hooks<T> {
    pub on_add: Option<fn(&mut dyn Any, Entity)>,
    pub on_replace: Option<ValueHook<T>>,
    pub on_remove: Option<ValueHook<T>>,
}

type ValueHook<T> = fn(&mut dyn Any, Entity, &T);

impl<T> Hooks<T> {
    pub(crate) const NONE: Self = Self { on_add: None, on_replace: None, on_remove: None };
}
