//! A component's type as a value, and the making of one from a description.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::description::{ComponentDescription, FieldType};
use super::error::ReflectError;
use super::fields::{Fields, exact_default};
use crate::base::erased::{AnyBox, AnySlice};
use crate::base::memory::Record;
use crate::encoding::shape::MAX_NAME_BYTES;
use crate::types::descriptor::Descriptor;
use crate::types::info::{BundleType, ComponentInfo, Kind, Part};
use crate::types::names::RUN_TIME;
use crate::types::reactions::Reactions;
use crate::{AnyComponent, ChildOf, DynamicValue};

/// A value has a bit for each of its fields while it is read or borrowed.
const MAX_FIELDS: usize = u128::BITS as usize;

/// A type of component, of Rust or of a mod, for bundles and queries that are built at run time.
///
/// It comes from [`of`](Self::of), from a [`Schema`](crate::Schema), or from
/// [`World::components_of`](crate::World::components_of), and is valid in every world.
#[derive(Clone, Copy)]
pub struct ComponentType(pub(crate) &'static ComponentInfo);

/// Each definition is made once and lasts as long as the process, so that all worlds and schemas
/// agree on it, and defining it again takes no memory.
fn definitions() -> MutexGuard<'static, BTreeMap<&'static ComponentDescription, ComponentType>> {
    static ALL: Mutex<BTreeMap<&ComponentDescription, ComponentType>> = Mutex::new(BTreeMap::new());
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ComponentType {
    /// That of `T`, `Shared<T>` or `PerChunk<T>`.
    pub fn of<T: AnyComponent>() -> Self {
        Self(T::INFO)
    }

    /// The stable name.
    pub fn name(self) -> String {
        self.0.descriptor.stable_name()
    }

    /// What a run-time component was defined from; `None` for a Rust type.
    pub fn description(self) -> Option<&'static ComponentDescription> {
        let name = self.0.type_id.record()?.name();
        let (all, first) = (definitions(), ComponentDescription::new(name).version(0));
        let mut from_there = all.range::<ComponentDescription, _>(&first..);
        from_there.find(|it| *it.1 == self).map(|it| *it.0)
    }

    /// The value that its `Default` or its description gives, if it has one.
    pub fn default_value(self) -> Option<DynamicValue> {
        let traits = &self.0.descriptor.traits;
        traits.reflect(traits.defaults(1)?.as_slice()).ok()
    }

    pub(crate) fn define(description: &ComponentDescription) -> Result<Self, ReflectError> {
        let description = checked(description)?;
        let mut all = definitions();
        if let Some(&known) = all.get(&description) {
            return Ok(known);
        }
        let description = &*Box::leak(Box::new(description));
        Ok(*all.entry(description).or_insert(Self(new_info(description))))
    }

    pub(crate) fn refuse(self, cause: impl fmt::Display) -> ReflectError {
        ReflectError::component(self.name(), cause)
    }
}

/// The description in its exact form.
fn checked(description: &ComponentDescription) -> Result<ComponentDescription, ReflectError> {
    let ComponentDescription { name, fields, .. } = description;
    if name.is_empty() {
        return Err(ReflectError::component(name, "its name is empty"));
    } else if fields.len() > MAX_FIELDS {
        let cause = format_args!("it has more than {MAX_FIELDS} fields; split it");
        return Err(ReflectError::component(name, cause));
    }
    let mut exact = description.clone();
    for (index, field) in exact.fields.iter_mut().enumerate() {
        let refuse = |cause: &str| {
            let (path, cause) = (field.name.clone(), cause.to_owned());
            Err(ReflectError::Value { name: name.clone(), path, cause })
        };
        if !(1..=MAX_NAME_BYTES).contains(&field.name.len()) || field.name.contains(['.', '[', ']'])
        {
            return refuse(&format!(
                "a field's name has 1 to {MAX_NAME_BYTES} bytes, and no dot or bracket"
            ));
        } else if fields[..index].iter().any(|it| it.name == field.name) {
            return refuse("two fields have this name");
        }
        let item =
            if let FieldType::List(item) = &field.field_type { item } else { &field.field_type };
        let is_empty = field.default.is_null() || field.default.as_list() == Some(&[]);
        match item {
            FieldType::List(_) => return refuse("a list cannot hold lists"),
            FieldType::Entity if !is_empty => return refuse("a default cannot name an entity"),
            _ => {}
        }
        field.default = exact_default(field)
            .map_err(|it| ReflectError::value(name, &it.within(&field.name)))?;
    }
    Ok(exact)
}

fn new_info(description: &'static ComponentDescription) -> &'static ComponentInfo {
    let traits = Fields::new(description);
    let (record, drop) = (traits.record, traits.record.drop_fn());
    let descriptor: &Descriptor = Box::leak(Box::new(Descriptor {
        name: || unreachable!("a run-time component is named by its record"),
        transient: false,
        tracks_changes: false,
        version: description.version,
        type_id: TypeId::of::<Record>(),
        record: Some(record),
        rust_name: || RUN_TIME,
        is_copy: drop.is_none(),
        traits,
    }));
    let mut reactions = Reactions::untracked::<Record>(false);
    reactions.drop = drop;
    let info = &*Box::leak(Box::new(ComponentInfo {
        type_id: descriptor.key(),
        rust_name: descriptor.rust_name,
        layout: record.layout(),
        is_mutable: true,
        reactions,
        alone: [(); 2].map(|()| BundleType::run_time(Vec::new(), drop)),
        // That takes nothing from the type but what is replaced here.
        ..ComponentInfo::new::<ChildOf>(Kind::Row, descriptor)
    }));
    for (bundle, enabled) in info.alone.iter().zip([false, true]) {
        bundle.set_parts(vec![Part { info, offset: 0, enabled }]);
    }
    info
}

impl Descriptor {
    /// The part at `path` of one value.
    pub(crate) fn get(
        &self,
        value: AnySlice<'_>,
        path: &str,
    ) -> Result<DynamicValue, ReflectError> {
        let whole = self.traits.reflect(value);
        let part = if path.is_empty() { whole } else { whole.and_then(|it| it.get(path)) };
        part.map_err(|error| ReflectError::value(self.stable_name(), &error))
    }

    /// A new value that has `part` at `path`, and is otherwise like `old`.
    pub(crate) fn edited(
        &self,
        old: Option<AnySlice<'_>>,
        path: &str,
        part: DynamicValue,
    ) -> Result<AnyBox, ReflectError> {
        let refuse = |error| ReflectError::value(self.stable_name(), &error);
        let old = old.filter(|_| !path.is_empty()).map(|it| self.traits.reflect_in_order(it));
        let mut whole = old.unwrap_or(Ok(().into())).map_err(refuse)?;
        whole.set(path, part).map_err(refuse)?;
        self.traits.build(&whole).map_err(|error| {
            // Under `flatten` and `untagged`, serde does not say where the fault lies.
            let found = error.path();
            let path = if found.len() < path.len() { path.to_owned() } else { found };
            ReflectError::Value { name: self.stable_name(), path, cause: error.cause().to_owned() }
        })
    }
}

impl PartialEq for ComponentType {
    fn eq(&self, other: &Self) -> bool {
        self.0.type_id == other.0.type_id
    }
}

impl Eq for ComponentType {}

/// By name, so that it is the same in every run.
impl Hash for ComponentType {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name().hash(hasher);
    }
}

impl fmt::Debug for ComponentType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}
