//! What can be done with a component's value without knowing its type.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::DefaultHashBuilder;

use super::template::{Template, component_template, shared_template};
use crate::base::hasher::StateHasher;
#[cfg(feature = "serde")]
use crate::encoding::values::ValueWriter;
use crate::{Component, Shared, SharedComponent, Unhashable};

pub(crate) trait Value: Any + Send + Sync {
    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable>;
    fn print(&self) -> Option<String>;
    #[cfg(feature = "serde")]
    fn encode(&self, writer: &mut ValueWriter) -> Result<(), crate::SaveError>;
    /// A copy for a prefab; `None` if the type is not `Clone`.
    fn template(&self) -> Option<Box<dyn Template>>;
}

impl<T: Component> Value for T {
    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        T::DESCRIPTOR.hash_state(self, hasher)
    }

    fn print(&self) -> Option<String> {
        T::DESCRIPTOR.print(self)
    }

    #[cfg(feature = "serde")]
    fn encode(&self, writer: &mut ValueWriter) -> Result<(), crate::SaveError> {
        T::DESCRIPTOR.save(self, writer)
    }

    fn template(&self) -> Option<Box<dyn Template>> {
        component_template(self)
    }
}

impl<T: SharedComponent> Value for Shared<T> {
    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        self.0.hash(hasher);
        Ok(())
    }

    fn print(&self) -> Option<String> {
        T::DESCRIPTOR.print(&self.0)
    }

    #[cfg(feature = "serde")]
    fn encode(&self, writer: &mut ValueWriter) -> Result<(), crate::SaveError> {
        T::DESCRIPTOR.save(&self.0, writer)
    }

    fn template(&self) -> Option<Box<dyn Template>> {
        Some(shared_template(self.0.clone()))
    }
}

/// A value that can be interned.
pub(crate) trait SharedValue: Value {
    fn lookup_hash(&self, hasher: &DefaultHashBuilder) -> u64;
    fn equals(&self, other: &dyn SharedValue) -> bool;
    fn cloned(&self) -> Arc<dyn SharedValue>;
}

impl dyn SharedValue {
    #[inline]
    pub(crate) fn downcast<T: SharedComponent>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref::<Shared<T>>().map(|shared| &shared.0)
    }
}

impl<T: SharedComponent> SharedValue for Shared<T> {
    fn lookup_hash(&self, hasher: &DefaultHashBuilder) -> u64 {
        hasher.hash_one(&self.0)
    }

    fn equals(&self, other: &dyn SharedValue) -> bool {
        other.downcast() == Some(&self.0)
    }

    fn cloned(&self) -> Arc<dyn SharedValue> {
        Arc::new(self.clone())
    }
}
