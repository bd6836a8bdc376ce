//! Bundles that are put together at run time.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use bumpalo::Bump;

use super::component_type::ComponentType;
use super::error::ReflectError;
use crate::base::erased::AnyBox;
use crate::types::info::{BundleType, Kind};
use crate::types::payload::{Payload, run_time_bundle};
use crate::{Component, DynamicValue};

/// Components that are chosen at run time, to be spawned or inserted in one move.
///
/// Each value is checked as it is added. The order of adding does not matter: hooks run in the
/// order of the components' names.
///
/// ```
/// # use throng::prelude::*;
/// use throng::{ComponentDescription, DynamicBundle, DynamicValue, FieldType, Schema};
///
/// #[derive(Component)]
/// struct Wizard;
///
/// let mana = ComponentDescription::new("Mana").field("now", FieldType::U8, 10);
/// let mana = Schema::new().define(&mana)?;
/// let bundle = DynamicBundle::new().with(Wizard)?.with_value(mana, DynamicValue::fields([("now", 7)]))?;
///
/// let mut world = World::new();
/// let wizard = world.spawn_dynamic(bundle)?;
/// assert_eq!(world.inspect(wizard)?.to_string(), "entity 0v1\n  Mana: Mana { now: 7 }\n  Wizard");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct DynamicBundle(BTreeMap<String, (ComponentType, Option<AnyBox>)>);

impl DynamicBundle {
    /// An empty bundle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a Rust component. It needs no `Deserialize`.
    pub fn with<T: Component>(self, component: T) -> Result<Self, ReflectError> {
        self.with_boxed(ComponentType::of::<T>(), Some(AnyBox::new(vec![component])))
    }

    /// Adds a component that is read from `value`. A run-time component takes its defaults for the
    /// fields that are left out. A tag and a chunk component take `()`.
    pub fn with_value(
        self,
        component: ComponentType,
        value: impl Into<DynamicValue>,
    ) -> Result<Self, ReflectError> {
        let value = value.into();
        let boxed = match component.0.kind {
            Kind::Chunk(..) if value.is_null() => None,
            Kind::Chunk(..) => {
                return Err(component
                    .refuse("a chunk component is inserted with no value; set that afterwards"));
            }
            _ => Some(component.0.descriptor.edited(None, "", value)?),
        };
        self.with_boxed(component, boxed)
    }

    /// Adds a component with the value that its `Default` or its description gives.
    pub fn with_default(self, component: ComponentType) -> Result<Self, ReflectError> {
        if let Kind::Chunk(..) = component.0.kind {
            return self.with_boxed(component, None);
        }
        let default = component.0.descriptor.traits.defaults(1);
        let default =
            default.ok_or_else(|| component.refuse("it has no `Default`; give a value"))?;
        self.with_boxed(component, Some(default))
    }

    fn with_boxed(
        mut self,
        component: ComponentType,
        value: Option<AnyBox>,
    ) -> Result<Self, ReflectError> {
        let Entry::Vacant(entry) = self.0.entry(component.name()) else {
            return Err(component.refuse("the bundle has it already"));
        };
        entry.insert((component, value));
        Ok(self)
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = (&str, ComponentType)> {
        self.0.iter().map(|(name, (component, _))| (name.as_str(), *component))
    }

    pub(crate) fn into_payload(self, arena: &Bump) -> Payload<'_> {
        let (components, values): (Vec<_>, _) =
            self.0.into_values().map(|it| (it.0.0, it.1)).unzip();
        Payload::of_values(arena, run_time_bundle(&components), values)
    }
}

impl BundleType {
    /// That of a bundle of these components. Any repeats are left out.
    pub fn of_types(components: &[ComponentType]) -> &'static Self {
        let mut distinct = Vec::new();
        for (index, component) in components.iter().enumerate() {
            if !components[..index].contains(component) {
                distinct.push(component.0);
            }
        }
        distinct.sort_by_cached_key(|it| it.descriptor.stable_name());
        run_time_bundle(&distinct).bundle_type()
    }
}

impl fmt::Debug for DynamicBundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
