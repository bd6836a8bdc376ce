//! What a program tells the loader about its types, and how they have changed.

use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::encoding::values::{ValueWriter, decode};
use crate::parts::schedules::Schedules;
use crate::query::access::QueryAccess;
use crate::types::catalog::Catalog;
use crate::types::descriptor::Descriptor;
use crate::types::event_list::EventInfo;
use crate::types::info::ComponentInfo;
use crate::types::input::Migration;
use crate::types::relation::{Relation, RelationInfo};
use crate::{
    AnyComponent, ChildOf, ChunkComponent, Component, Event, PerChunk, Resource, Shared,
    SharedComponent,
};

/// How the names begin of a type, and of the engine's types that are named after it.
const HOLDERS: [&str; 6] = ["", "Added<", "Removed<", "State<", "NextState<", "DespawnOnExit<"];

/// The types that a save may hold, for [`World::load`](crate::World::load), in any order. It also
/// says what has become of the types and systems of older saves.
///
/// Each method that adds a type panics if another type of that kind has the same stable name.
///
/// ```
/// # use throng::prelude::*;
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Component, Serialize, Deserialize)]
/// struct Life(u8);
/// #[derive(Component)]
/// struct Cursed;
///
/// let mut world = World::new();
/// let knight = world.spawn((Life(7), Cursed));
/// let mut save = Vec::new();
/// world.save(&mut save)?;
///
/// // The next version of the game.
/// #[derive(Component, Serialize, Deserialize)]
/// #[component(version = 2)]
/// struct Health { now: u32, most: u32 }
///
/// let schema = throng::Schema::new()
///     .component::<Health>()
///     .rename("Life", "Health")
///     .migrate(1, |life: u8| Health { now: life.into(), most: 10 })
///     .discard("Cursed");
/// world.load(&save[..], &schema)?;
/// assert_eq!(world.get::<Health>(knight).unwrap().now, 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # When a type changes
///
/// | Change | What to do |
/// |---|---|
/// | Fields or variants are reordered, or a variant is added | Nothing. |
/// | A field is added | Give it `#[serde(default)]`, or make it an `Option`. |
/// | A field or a variant is renamed | Give it `#[serde(alias = "old")]`. |
/// | A number gets another type, or a field is wrapped in an `Option` or a newtype | Nothing. Each number has to fit exactly. |
/// | A field is removed, or its meaning changes | Raise the derive's `version`, and [`migrate`](Self::migrate). |
/// | A type moves to another module, becomes transient, or gains or loses `enableable` | Nothing. |
/// | A type is renamed or removed | [`rename`](Self::rename) or [`discard`](Self::discard) it. |
/// | A shared component becomes an ordinary one | Nothing. The reverse is refused. |
///
/// Any other change is an error that names the type and the field, with two exceptions. A tuple's
/// fields have no names, so reordering them needs a version. Under `flatten`, `tag` and `untagged`,
/// serde converts numbers itself, and rounds one that becomes a narrower float.
///
/// Renames and migrations do not chain, so lead each old name and version straight to the present
/// one. A name in `rename` or `discard` applies to both types and systems, in saves of any age. Do
/// not reuse it. `Added<T>` and `Removed<T>` follow `T`.
///
/// # When a system changes
///
/// A system's state is saved as `SYSTEM`, or as `SCHEDULE.SYSTEM` in a named schedule. `SYSTEM` is
/// the function's name, or the one given with `named`. A closure is `FUNCTION closure`, after the
/// function that it is written in. A run condition is `SYSTEM condition`, and follows its system.
///
/// | Change | What to do |
/// |---|---|
/// | Systems are added or reordered, or a function moves to another module | Nothing. |
/// | A system is renamed | `.rename("old", "new")`. Otherwise it starts anew, but gets no event that it had read. |
/// | A schedule is renamed or removed | `.rename("old.", "new.")` or `.discard("old.")`. An unnamed schedule is `"."`. |
/// | A system moves to another schedule | `.rename("old.system", "new.system")` |
/// | One of two functions with one name moves | `.rename("update@weather", "update@climate")`, with the module's path in its crate |
/// | A system is removed | `.discard("old")`. Until then events wait for it, and the tick's report names it. |
/// | A system no longer reads an event | `.discard("system/Event")` |
/// | A `Local` gets another type | Rename and migrate the type, or `.discard("system/local 1")`. `Local`s count from 1. |
/// | A system gains a `Local` | Put it after the others. |
#[must_use]
pub struct Schema {
    pub(crate) catalog: Catalog,
    /// What it has been told about the program's systems.
    pub(super) schedules: Option<Box<dyn Schedules>>,
    pub(crate) memory_limit: Option<u64>,
}

impl Schema {
    /// A schema that knows [`ChildOf`], and the integers and `bool` as resources.
    pub fn new() -> Self {
        let schema = Self { catalog: Catalog::new(), schedules: None, memory_limit: None };
        let schema = schema
            .component::<ChildOf>()
            .resource::<bool>()
            .resource::<usize>()
            .resource::<isize>();
        let schema = schema.resource::<u8>().resource::<u16>().resource::<u32>().resource::<u64>();
        schema.resource::<i8>().resource::<i16>().resource::<i32>().resource::<i64>()
    }

    /// Adds a component, with its `Added` and `Removed` events and the components that it requires.
    /// A transient one is needed too, as the save says who has it.
    #[track_caller]
    pub fn component<T: Component>(self) -> Self {
        self.any_component::<T>()
    }

    /// Adds a shared component.
    #[track_caller]
    pub fn shared<T: SharedComponent>(self) -> Self {
        self.any_component::<Shared<T>>()
    }

    /// Adds a chunk component.
    #[track_caller]
    pub fn chunk<T: ChunkComponent>(self) -> Self {
        self.any_component::<PerChunk<T>>()
    }

    /// Adds a resource, or the type of a system's `Local`.
    #[track_caller]
    pub fn resource<R: Resource>(mut self) -> Self {
        self.catalog.resources.add::<R>((R::DESCRIPTOR.name)(), R::DESCRIPTOR);
        self
    }

    /// Adds a relation.
    #[track_caller]
    pub fn relation<R: Relation>(mut self) -> Self {
        self.add_relation(RelationInfo::of::<R>());
        self
    }

    /// Adds an event.
    ///
    /// An event type with nothing left to read in the save may be left out.
    #[track_caller]
    pub fn event<E: Event>(mut self) -> Self {
        // As a constant, it compiles no queue for an event that is never sent.
        let info = const { if E::IS_SENT { Some(EventInfo::of::<E>()) } else { None } };
        self.add_event((E::DESCRIPTOR.name)(), info);
        self
    }

    /// Reads the type or system that was saved as `old` as the one now named `new`.
    pub fn rename(self, old: &str, new: &str) -> Self {
        self.set_new_name(old, Some(new))
    }

    /// Leaves out the type, or the state of the system, that was saved under this name.
    pub fn discard(self, name: &str) -> Self {
        self.set_new_name(name, None)
    }

    /// Reads `New`'s values of an older version as `Old`, which has the fields of that version, and
    /// converts them. Each old version needs its own migration, straight to the present type.
    ///
    /// `Old` is a struct with those fields' names, or a tuple of them in their order.
    pub fn migrate<Old: DeserializeOwned, New: 'static>(
        mut self,
        version: u32,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> Self {
        self.catalog.migrations.add(
            version,
            false,
            Box::new(move |values| decode(values).map(&convert)),
        );
        self
    }

    /// Gives names to the values of `New` in saves of format 1, which stores none. They are read by
    /// position as `Old`, a copy of the type as it was in that version. What `convert` makes of that
    /// is then loaded by name, as if a save of format 2 had held it.
    ///
    /// Add this when a type changes in a way that needs no new version, if players have such saves:
    /// `schema.migrate_format_1::<Health, _, _>(1, |old: OldHealth| old)`. In those saves it takes
    /// the place of a [`migrate`](Self::migrate) from the same version.
    pub fn migrate_format_1<New, Old, Named>(
        mut self,
        version: u32,
        convert: impl Fn(Old) -> Named + Send + Sync + 'static,
    ) -> Self
    where
        New: DeserializeOwned + 'static,
        Old: DeserializeOwned,
        Named: Serialize + 'static,
    {
        let writer = Mutex::new(ValueWriter::default());
        let migration: Migration<New> = Box::new(move |values| {
            let named = convert(decode(values)?);
            writer.lock().unwrap_or_else(PoisonError::into_inner).transcribe(&named)
        });
        self.catalog.migrations.add(version, true, migration);
        self
    }

    /// Refuses a save that is longer than this, or whose rows would take more.
    ///
    /// By default a save may be 16 GiB long, and its rows may take 256 MiB plus 1,024 times its
    /// length. That bounds what a damaged or hostile file can cost. [`save`](crate::World::save)
    /// pads a file that would be too short for its rows.
    ///
    /// Lower the limit for files from strangers. Other memory grows only with the bytes that really
    /// arrive, but no limit covers what a type's own `Deserialize` allocates. The checksums find
    /// accidents, not forgery.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Adds a component of any kind.
    #[doc(hidden)]
    #[track_caller]
    pub fn any_component<T: AnyComponent>(mut self) -> Self {
        self.add_components(vec![T::INFO]);
        self
    }

    /// Adds all that a query names.
    #[doc(hidden)]
    #[track_caller]
    pub fn query(mut self, query: &QueryAccess) -> Self {
        self.add_components(query.components.clone());
        query.named_relations.iter().for_each(|&info| self.add_relation(info));
        self
    }

    #[track_caller]
    fn add_components(&mut self, mut infos: Vec<&'static ComponentInfo>) {
        while let Some(info) = infos.pop() {
            let (name, reactions) = (info.descriptor.stable_name(), &info.reactions);
            let is_new = self.catalog.components.insert(
                name.clone(),
                info.type_id,
                (info.rust_name)(),
                info,
            );
            if is_new && info.is_row() {
                self.add_event(format!("Added<{name}>"), reactions.added.map(|it| it.0));
                self.add_event(format!("Removed<{name}>"), reactions.removed.map(|it| it.0));
                (info.required)(&mut infos);
            }
        }
    }

    #[track_caller]
    fn add_relation(&mut self, info: &'static RelationInfo) {
        let Descriptor { type_id, rust_name, .. } = *info.descriptor;
        self.catalog.relations.insert(
            info.descriptor.saved_type().name,
            type_id,
            rust_name(),
            info,
        );
    }

    /// `info` is `None` for an event that is never sent.
    #[track_caller]
    fn add_event(&mut self, name: String, info: Option<&'static EventInfo>) {
        let Some(info) = info else { return self.catalog.events.add::<()>(name, None) };
        let saved = (!info.descriptor.transient).then_some(info);
        self.catalog.events.insert(name, info.descriptor.type_id, (info.rust_name)(), saved);
    }

    fn set_new_name(mut self, old: &str, new: Option<&str>) -> Self {
        for (open, close) in HOLDERS.map(|it| (it, if it.is_empty() { "" } else { ">" })) {
            self.catalog.renames.insert(
                format!("{open}{old}{close}"),
                new.map(|new| format!("{open}{new}{close}")),
            );
        }
        self
    }
}

impl Default for Schema {
    fn default() -> Self {
        Self::new()
    }
}
