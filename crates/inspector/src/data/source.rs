//! The running world and a save, read in one way.

use throng::{DynamicValue, Entity, GlobalKind, SaveContents, World};

use crate::text;

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    World(&'a World),
    Save(&'a SaveContents),
}

/// A value, or what can be said of one that has no `Serialize`.
pub(crate) type Reading = Result<DynamicValue, String>;

pub(crate) struct EntityView {
    /// Each with its name and its enable bit.
    pub(crate) components: Vec<(String, bool, Reading)>,
    pub(crate) children: Vec<Entity>,
    pub(crate) relations: Vec<RelationView>,
}

pub(crate) struct RelationView {
    pub(crate) name: String,
    /// Each with the pair's data, if that can be read.
    pub(crate) targets: Vec<(Entity, Option<DynamicValue>)>,
    pub(crate) sources: Vec<Entity>,
}

pub(crate) struct Archetype {
    pub(crate) components: Vec<String>,
    pub(crate) entities: usize,
    pub(crate) chunks: usize,
    /// A save does not tell.
    pub(crate) bytes: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Global {
    pub(crate) kind: GlobalKind,
    pub(crate) name: String,
}

const NOT_STORED: &str = "no value is stored, or the save is of format 1";

impl Source<'_> {
    pub(crate) fn entities_with(self, is_wanted: impl FnMut(&[&str]) -> bool) -> Vec<Entity> {
        match self {
            Self::World(world) => world.entities_with(is_wanted),
            Self::Save(save) => save.entities_with(is_wanted),
        }
    }

    /// `None` if it is not alive.
    pub(crate) fn entity(self, entity: Entity) -> Option<EntityView> {
        match self {
            Self::World(world) => in_world(world, entity),
            Self::Save(save) => in_save(save, entity),
        }
    }

    pub(crate) fn value(
        self,
        entity: Entity,
        name: &str,
        path: &str,
    ) -> Result<DynamicValue, String> {
        match self {
            Self::World(world) => world.get_value(entity, name, path).map_err(|it| it.to_string()),
            Self::Save(save) => {
                let components = save.entity(entity).map(|it| it.components).unwrap_or_default();
                let whole =
                    components.into_iter().find(|it| it.name == name).and_then(|it| it.value);
                whole.ok_or(NOT_STORED)?.get(path).map_err(|it| it.to_string())
            }
        }
    }

    /// Its id, and then its `Name` if it has one, or else its components.
    pub(crate) fn title(self, entity: Entity) -> String {
        #[cfg(feature = "npc-sim")]
        if let Self::World(world) = self
            && let Some(id) = world.get::<npc_sim::embed::AgentId>(entity)
        {
            return format!("{entity}  agent {}", crate::crowd::name_of(id.uuid()));
        }
        let names: Option<Vec<String>> = match self {
            Self::World(world) => (world.components_of(entity).ok())
                .map(|all| all.into_iter().map(|it| it.name().to_string()).collect()),
            Self::Save(save) => (save.entity(entity))
                .map(|it| it.components.into_iter().map(|it| it.name.to_owned()).collect()),
        };
        let Some(names) = names else { return format!("{entity}  (not alive)") };
        let values = names.iter().filter(|it| it.ends_with("Name"));
        let name = values
            .filter_map(|it| self.value(entity, it, "").ok())
            .find_map(|it| Some(text::abridged(it.as_str()?.lines().next()?, 60)));
        format!("{entity}  {}", name.unwrap_or_else(|| names.join(", ")))
    }

    /// The largest first.
    pub(crate) fn archetypes(self) -> Vec<Archetype> {
        let mut archetypes = match self {
            Self::World(world) => Vec::from_iter(world.stats().archetypes.into_iter().map(|it| {
                let (entities, chunks, bytes) = (it.entities, it.chunks, Some(it.bytes));
                Archetype { components: it.components, entities, chunks, bytes }
            })),
            Self::Save(save) => Vec::from_iter(save.archetypes().into_iter().map(|it| {
                let components = it.components.into_iter().map(str::to_owned).collect();
                Archetype { components, entities: it.entities, chunks: it.chunks, bytes: None }
            })),
        };
        archetypes.sort_by_key(|it| std::cmp::Reverse(it.chunks));
        archetypes
    }

    /// A world gives its resources. A save also gives its events and `Local`s.
    pub(crate) fn globals(self) -> Vec<Global> {
        let global = |(kind, name): (_, &str)| Global { kind, name: name.to_owned() };
        match self {
            Self::World(world) => world
                .resource_names()
                .into_iter()
                .map(|it| global((GlobalKind::Resource, it)))
                .collect(),
            Self::Save(save) => save.globals().map(global).collect(),
        }
    }

    pub(crate) fn global(self, Global { kind, name }: &Global) -> Reading {
        match self {
            Self::World(world) => world.get_resource_value(name, "").map_err(|it| it.to_string()),
            Self::Save(save) => save.global(*kind, name).ok_or_else(|| NOT_STORED.to_owned()),
        }
    }
}

fn in_world(world: &World, entity: Entity) -> Option<EntityView> {
    let inspection = world.inspect(entity).ok()?;
    let components = inspection.components.into_iter().map(|it| {
        let value = world.get_value(entity, &it.name, "");
        (it.name, it.enabled, value.map_err(|error| it.value.unwrap_or_else(|| error.to_string())))
    });
    let relations = inspection.relations.into_iter().map(|it| {
        let data = |target| world.get_pair_value(entity, &it.name, target, "").ok();
        let targets = it.targets.iter().map(|&(target, _)| (target, data(target))).collect();
        RelationView { name: it.name, targets, sources: it.sources }
    });
    let children = world.children(entity).collect();
    Some(EntityView { components: components.collect(), children, relations: relations.collect() })
}

fn in_save(save: &SaveContents, entity: Entity) -> Option<EntityView> {
    let saved = save.entity(entity)?;
    let components = (saved.components.into_iter())
        .map(|it| (it.name.to_owned(), it.enabled, it.value.ok_or_else(|| NOT_STORED.to_owned())));
    let relations = saved.relations.into_iter().map(|it| RelationView {
        name: it.name.to_owned(),
        targets: it.targets.into_iter().map(|(target, data)| (target, Some(data))).collect(),
        sources: it.sources,
    });
    let children = saved.children.to_vec();
    Some(EntityView { components: components.collect(), children, relations: relations.collect() })
}
