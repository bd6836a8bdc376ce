//! What a program tells the loader about its types, and how they have changed.

use std::any::{Any, TypeId, type_name};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::SavedValues;
use crate::base::memory::AccessCell;
use crate::encoding::values::{Run, ValueWriter, decode};
use crate::parts::events::queue::{Queue, load_events};
use crate::parts::resources::AnyResource;
use crate::parts::systems::claimant::Claimant;
use crate::types::event::Header;
use crate::types::info::{ComponentInfo, Erase};
use crate::types::saved::{Migration, Migrations, Reading, SavedType, SavedValue, unreadable};
use crate::types::staged::Staged;
use crate::types::value::SharedValue;
use crate::{
    Added, ChildOf, ChunkComponent, Component, Event, LoadError, PerChunk, Removed, Resource,
    Shared, SharedComponent,
};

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
#[must_use]
pub struct Schema {
    pub(super) components: Loaders<ComponentLoader>,
    /// A resource or an event that is transient has no loader: what an older save holds is skipped.
    pub(super) resources: Loaders<Option<ResourceLoader>>,
    pub(super) events: Loaders<Option<QueueLoader>>,
    /// What each old name has become; `None` if it is discarded.
    pub(super) fates: HashMap<String, Option<String>>,
    /// What it has been told about the program's systems.
    pub(super) systems: Vec<Arc<Claimant>>,
    pub(super) migrations: Migrations,
    pub(super) memory_limit: Option<u64>,
}

type ResourceLoader = fn(&Reading<'_>, &SavedValue) -> Result<Box<dyn AnyResource>, LoadError>;
type QueueLoader = fn(&Reading<'_>, &SavedType, Vec<Header>, &Run) -> Result<Queue, LoadError>;

/// Loaders of one kind by stable name, each with its type's id and Rust name.
pub(super) struct Loaders<L> {
    kind: &'static str,
    by_name: HashMap<String, (TypeId, &'static str, L)>,
}

#[derive(Clone, Copy)]
pub(super) struct ComponentLoader {
    pub(super) info: &'static ComponentInfo,
    /// Gives values of `info`'s type and kind; of a row component, one for each of the rows.
    pub(super) load: fn(&Reading<'_>, &SavedType, &SavedValues, usize) -> Result<Loaded, LoadError>,
}

pub(super) enum Loaded {
    Rows(Box<dyn Staged>),
    Shared(Box<dyn SharedValue>),
    Chunk(Option<Box<dyn Any>>),
}

impl Schema {
    /// A schema that knows [`ChildOf`], and the integers and `bool` as resources.
    pub fn new() -> Self {
        let schema = Self {
            components: Loaders::new("component"),
            resources: Loaders::new("resource"),
            events: Loaders::new("event"),
            fates: HashMap::new(),
            systems: Vec::new(),
            migrations: Migrations::default(),
            memory_limit: None,
        };
        let schema = schema
            .component::<ChildOf>()
            .resource::<bool>()
            .resource::<usize>()
            .resource::<isize>();
        let schema = schema.resource::<u8>().resource::<u16>().resource::<u32>().resource::<u64>();
        schema.resource::<i8>().resource::<i16>().resource::<i32>().resource::<i64>()
    }

    /// Adds a component, with its [`Added`] and [`Removed`] events. A transient one is needed too,
    /// as the save says who has it.
    #[track_caller]
    pub fn component<T: Component>(self) -> Self {
        let schema = self.add_component::<T>(|reading, of_type, values, rows| {
            let description = &T::DESCRIPTOR;
            let values: VecDeque<T> = match values {
                SavedValues::EachRow(bytes) if !description.transient => {
                    reading.read_many(of_type, bytes, description, rows)?.into()
                }
                SavedValues::One(bytes) if !description.transient => (0..rows)
                    .map(|row| match description.unit {
                        // A tag has one value, so checking it once is enough.
                        Some(unit) if row > 0 => Ok(unit()),
                        _ => reading.read_one(of_type, bytes, description),
                    })
                    .collect::<Result<_, _>>()?,
                _ => (0..rows).map(|_| description.fresh()).collect::<Result<_, _>>().map_err(
                    |_| {
                        unreadable(of_type, "it has no saved values, and its type has no `Default`")
                    },
                )?,
            };
            Ok(Loaded::Rows(Box::new(values)))
        });
        schema.event::<Added<T>>().event::<Removed<T>>()
    }

    /// Adds a shared component.
    #[track_caller]
    pub fn shared<T: SharedComponent>(self) -> Self {
        self.add_component::<Shared<T>>(|reading, of_type, values, _| match values {
            SavedValues::One(bytes) => Ok(Loaded::Shared(Box::new(Shared(reading.read_one(
                of_type,
                bytes,
                &T::DESCRIPTOR,
            )?)))),
            _ => Err(unreadable(of_type, "it was not saved as a shared component")),
        })
    }

    /// Adds a chunk component.
    #[track_caller]
    pub fn chunk<T: ChunkComponent>(self) -> Self {
        self.add_component::<PerChunk<T>>(|reading, of_type, values, _| match values {
            SavedValues::EachRow(_) => {
                Err(unreadable(of_type, "it was not saved as a chunk component"))
            }
            SavedValues::One(bytes) if !T::DESCRIPTOR.transient => Ok(Loaded::Chunk(Some(
                Box::new(reading.read_one(of_type, bytes, &T::DESCRIPTOR)?),
            ))),
            _ => Ok(Loaded::Chunk(None)),
        })
    }

    /// Adds a resource, or the type of a system's `Local`.
    #[track_caller]
    pub fn resource<R: Resource>(mut self) -> Self {
        let load: ResourceLoader = |reading, saved| {
            let value = reading.read_one(&saved.of_type, &saved.bytes, &R::DESCRIPTOR)?;
            Ok(Box::new(AccessCell::new(value)))
        };
        let load = (!R::DESCRIPTOR.transient).then_some(load);
        self.resources.add::<R>((R::DESCRIPTOR.name)(), load);
        self
    }

    /// Adds an event.
    #[track_caller]
    pub fn event<E: Event>(mut self) -> Self {
        // As a constant, it compiles no queue for the many components that are not tracked.
        let load = const {
            if E::IS_SENT && !E::DESCRIPTOR.transient {
                Some(load_events::<E> as QueueLoader)
            } else {
                None
            }
        };
        self.events.add::<E>((E::DESCRIPTOR.name)(), load);
        self
    }

    /// Reads the type or system that was saved as `old` as the one now named `new`.
    pub fn rename(self, old: &str, new: &str) -> Self {
        self.set_fate(old, Some(new))
    }

    /// Leaves out the type, or the state of the system, that was saved under this name.
    pub fn discard(self, name: &str) -> Self {
        self.set_fate(name, None)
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
        self.migrations.add(version, false, Box::new(move |values| decode(values).map(&convert)));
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
        self.migrations.add(version, true, migration);
        self
    }

    /// Refuses a save that is longer than this, or whose rows would take more.
    ///
    /// By default a save may be 16 GiB long, and its rows may take 256 MiB plus 1,024 times its
    /// length. That bounds what a damaged or hostile file can cost. [`save`](crate::World::save)
    /// pads a file that would be too short for its rows.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    #[track_caller]
    fn add_component<T: Erase>(
        mut self,
        load: fn(&Reading<'_>, &SavedType, &SavedValues, usize) -> Result<Loaded, LoadError>,
    ) -> Self {
        let loader = ComponentLoader { info: T::INFO, load };
        self.components.add::<T>((T::INFO.name)(), loader);
        self
    }

    fn set_fate(mut self, old: &str, new: Option<&str>) -> Self {
        for (open, close) in [("", ""), ("Added<", ">"), ("Removed<", ">")] {
            self.fates.insert(
                format!("{open}{old}{close}"),
                new.map(|new| format!("{open}{new}{close}")),
            );
        }
        self
    }

    /// What a saved name is now; `None` if it is discarded.
    pub(super) fn current_name<'a>(&'a self, saved: &'a str) -> Option<&'a str> {
        self.fates.get(saved).map_or(Some(saved), Option::as_deref)
    }

    /// The loader for a saved type; `None` if it is discarded.
    pub(super) fn loader<L: Copy>(
        &self,
        loaders: &Loaders<L>,
        saved: &SavedType,
    ) -> Result<Option<L>, LoadError> {
        let Some(name) = self.current_name(&saved.name) else { return Ok(None) };
        let unknown = || LoadError::UnknownType { kind: loaders.kind, name: name.to_owned() };
        loaders.by_name.get(name).map(|entry| Some(entry.2)).ok_or_else(unknown)
    }
}

impl Default for Schema {
    fn default() -> Self {
        Self::new()
    }
}

impl<L> Loaders<L> {
    fn new(kind: &'static str) -> Self {
        Self { kind, by_name: HashMap::new() }
    }

    #[track_caller]
    fn add<T: 'static>(&mut self, name: String, loader: L) {
        if let Some((_, other, _)) = self.by_name.get(&name).filter(|it| it.0 != TypeId::of::<T>())
        {
            crate::types::description::refuse_shared_name(
                self.kind,
                &name,
                other,
                type_name::<T>(),
            );
        }
        self.by_name.insert(name, (TypeId::of::<T>(), type_name::<T>(), loader));
    }
}
