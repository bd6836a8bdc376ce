//! The types that a save may hold, by stable name, and what has become of old names.

use hashbrown::{HashMap, HashSet};

use super::descriptor::Descriptor;
use super::event_list::EventInfo;
use super::info::ComponentInfo;
use super::input::{Input, Migrations, SavedType, SavedValue};
use super::names::refuse_shared_name;
use super::relation::RelationInfo;
use super::value::Value;
use crate::LoadError;
use crate::base::erased::AnyBox;
use crate::base::type_key::TypeKey;
use crate::encoding::save_error::corrupt;
use crate::encoding::values::{Encoding, Run};

pub(crate) struct Catalog {
    pub(crate) components: ByName<&'static ComponentInfo>,
    pub(crate) resources: ByName<&'static Descriptor>,
    /// `None` for one that is transient or never sent: what an older save holds of it is skipped.
    pub(crate) events: ByName<Option<&'static EventInfo>>,
    pub(crate) relations: ByName<&'static RelationInfo>,
    /// What each old name has become; `None` if it is discarded.
    pub(crate) renames: HashMap<String, Option<String>>,
    pub(crate) migrations: Migrations,
}

/// The types of one kind, each with its id and its Rust name.
pub(crate) struct ByName<T>(&'static str, HashMap<String, (TypeKey, &'static str, T)>);

impl Catalog {
    pub(crate) fn new() -> Self {
        Self {
            components: ByName("component", HashMap::new()),
            resources: ByName("resource", HashMap::new()),
            events: ByName("event", HashMap::new()),
            relations: ByName("relation", HashMap::new()),
            renames: HashMap::new(),
            migrations: Migrations::default(),
        }
    }

    /// What a saved name is now; `None` if it is discarded.
    pub(crate) fn current_name<'a>(&'a self, saved: &'a str) -> Option<&'a str> {
        self.renames.get(saved).map_or(Some(saved), Option::as_deref)
    }

    /// What a saved type is now; `None` if it is discarded.
    pub(crate) fn find<T: Copy>(
        &self,
        types: &ByName<T>,
        saved: &SavedType,
    ) -> Result<Option<T>, LoadError> {
        let Some(name) = self.current_name(&saved.name) else { return Ok(None) };
        let unknown = || LoadError::UnknownType { kind: types.0, name: name.to_owned() };
        types.1.get(name).map(|entry| Some(entry.2)).ok_or_else(unknown)
    }

    /// One value would silently replace the other, as when a rename leads to a name that is saved too.
    pub(crate) fn refuse_repeats<'a>(
        &'a self,
        kind: &str,
        types: impl Iterator<Item = &'a SavedType>,
    ) -> Result<(), LoadError> {
        let mut seen = HashSet::new();
        match types.filter_map(|it| self.current_name(&it.name)).find(|&name| !seen.insert(name)) {
            Some(name) => Err(corrupt(format!("it has the {kind} `{name}` twice"))),
            None => Ok(()),
        }
    }
}

impl<T> ByName<T> {
    #[track_caller]
    pub(crate) fn add<Type: 'static>(&mut self, name: String, entry: T) {
        self.insert(name, TypeKey::of::<Type>(), std::any::type_name::<Type>(), entry);
    }

    /// Returns whether the type is new.
    #[track_caller]
    pub(crate) fn insert(
        &mut self,
        name: String,
        type_id: impl Into<TypeKey>,
        rust_name: &'static str,
        entry: T,
    ) -> bool {
        let type_id = type_id.into();
        if let Some((_, other, _)) = self.1.get(&name).filter(|it| it.0 != type_id) {
            refuse_shared_name(self.0, &name, other, rust_name);
        }
        self.1.insert(name, (type_id, rust_name, entry)).is_none()
    }

    /// In no particular order.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.1.keys().map(String::as_str)
    }

    pub(crate) fn get(&self, name: &str) -> Option<T>
    where
        T: Copy,
    {
        self.1.get(name).map(|entry| entry.2)
    }
}

impl ByName<&'static ComponentInfo> {
    /// Adds a component, unless another has its name. Returns the one that now has it.
    pub(crate) fn get_or_add(&mut self, info: &'static ComponentInfo) -> &'static ComponentInfo {
        let entry = self.1.entry(info.descriptor.stable_name());
        entry.or_insert((info.type_id, (info.rust_name)(), info)).2
    }
}

/// A catalog, applied to one save.
pub(crate) struct Loader<'a> {
    pub(crate) catalog: &'a Catalog,
    pub(crate) encoding: Encoding,
    /// Greater than every other change version in the save.
    pub(crate) change_version: u64,
}

impl Loader<'_> {
    /// `count` values from a run that has so many or, if it `repeats`, one.
    pub(crate) fn values(
        &self,
        descriptor: &Descriptor,
        of_type: &SavedType,
        run: &Run,
        count: usize,
        repeats: bool,
    ) -> Result<AnyBox, LoadError> {
        let mut input = Input::new(&self.catalog.migrations, &self.encoding, of_type, run)?;
        let values = descriptor.traits.load(descriptor.version, &mut input, count, repeats)?;
        input.finish().map(|()| values)
    }

    /// A resource or a `Local`; `None` if its type is discarded or transient.
    pub(crate) fn value(&self, saved: &SavedValue) -> Result<Option<Value>, LoadError> {
        let found = self.catalog.find(&self.catalog.resources, &saved.of_type)?;
        let Some(descriptor) = found.filter(|it| !it.transient) else { return Ok(None) };
        let boxed = self.values(descriptor, &saved.of_type, &saved.bytes, 1, false)?;
        Ok(Some(Value { descriptor, boxed }))
    }
}
