//! `throng inspect`: shows a save of any game, in outline or value by value.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use serde::Serialize;
use throng::{DynamicValue, Entity, LoadError, SaveContents, SavedComponent};

use super::open::OpenSave;
use super::outline::Outline;
use crate::error::Error;
use crate::output::print_all;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A save of any game
    #[arg(value_name = "SAVE")]
    save: PathBuf,

    /// Show the values of one entity, given as 7v1 or by its index alone
    #[arg(long, value_name = "ID", group = "part")]
    entity: Option<EntityId>,

    /// Show the values of every entity
    #[arg(long, group = "part")]
    entities: bool,

    /// Show the resource, the events or the local of this name
    #[arg(long, value_name = "NAME", group = "part")]
    value: Option<String>,

    /// Print JSON, one object on a line
    #[arg(long)]
    json: bool,
}

pub(crate) fn inspect(arguments: &Arguments) -> Result<(), Error> {
    let OpenSave { contents, format, crowd } = OpenSave::read(&arguments.save)?;
    let (file, json) = (&arguments.save, arguments.json);
    let lacking = |what| Error::NotInSave { file: file.clone(), what };
    if arguments.entities {
        print_all(contents.entities().filter_map(|it| EntityView::of(&contents, it)), json)
    } else if let Some(id) = arguments.entity {
        let entity = contents.entities().find(|entity| entity.index() == id.index);
        let entity =
            entity.filter(|entity| id.generation.is_none_or(|it| it == entity.generation()));
        let view = entity.and_then(|entity| EntityView::of(&contents, entity));
        print_all([view.ok_or_else(|| lacking(format!("living entity {id}")))?], json)
    } else if let Some(name) = &arguments.value {
        let views = contents.globals().filter(|it| it.1 == name).map(|(kind, name)| {
            let value =
                contents.global(kind, name).ok_or_else(|| Error::load(file, LoadError::Unnamed))?;
            Ok(GlobalView { kind: kind.to_string(), name, value })
        });
        let views = views.collect::<Result<Vec<_>, Error>>()?;
        if views.is_empty() {
            return Err(lacking(format!("resource, events or local named `{name}`")));
        }
        print_all(views, json)
    } else {
        print_all([Outline::of(&contents, format, crowd)], json)
    }
}

/// An entity as people write it, perhaps without its generation.
#[derive(Clone, Copy)]
struct EntityId {
    index: u32,
    generation: Option<u32>,
}

impl FromStr for EntityId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.parse().map_err(|_| "write an entity as 7v1, or as 7");
        let (index, generation) =
            text.split_once('v').map_or((text, None), |it| (it.0, Some(it.1)));
        Ok(Self { index: number(index)?, generation: generation.map(number).transpose()? })
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.index)?;
        self.generation.iter().try_for_each(|generation| write!(f, "v{generation}"))
    }
}

/// Here and below, the field names are the JSON keys.
#[derive(Serialize)]
struct EntityView<'a> {
    entity: String,
    components: Vec<SavedComponent<'a>>,
    children: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    relations: Vec<RelationView<'a>>,
}

#[derive(Serialize)]
struct RelationView<'a> {
    name: &'a str,
    version: u32,
    /// Each with the pair's data.
    targets: Vec<(String, DynamicValue)>,
    sources: Vec<String>,
}

#[derive(Serialize)]
struct GlobalView<'a> {
    kind: String,
    name: &'a str,
    value: DynamicValue,
}

impl<'a> EntityView<'a> {
    fn of(contents: &'a SaveContents, entity: Entity) -> Option<Self> {
        let saved = contents.entity(entity)?;
        let children = saved.children.iter().map(Entity::to_string).collect();
        let relations = saved.relations.into_iter().map(|it| RelationView {
            name: it.name,
            version: it.version,
            targets: it
                .targets
                .into_iter()
                .map(|(target, data)| (target.to_string(), data))
                .collect(),
            sources: it.sources.iter().map(Entity::to_string).collect(),
        });
        let (components, relations) = (saved.components, relations.collect());
        Some(Self { entity: entity.to_string(), components, children, relations })
    }
}

impl fmt::Display for EntityView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity {}", self.entity)?;
        for SavedComponent { name, enabled, value, .. } in &self.components {
            write!(f, "\n  {}{}", name.escape_debug(), if *enabled { "" } else { " (disabled)" })?;
            value.iter().try_for_each(|value| write!(f, ": {value}"))?;
        }
        if !self.children.is_empty() {
            write!(f, "\n  children: {}", self.children.join(", "))?;
        }
        for RelationView { name, targets, sources, .. } in &self.relations {
            let name = name.escape_debug();
            targets
                .iter()
                .try_for_each(|(target, data)| write!(f, "\n  {name} -> {target}: {data}"))?;
            sources.iter().try_for_each(|source| write!(f, "\n  {name} <- {source}"))?;
        }
        Ok(())
    }
}

impl fmt::Display for GlobalView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}", self.kind, self.name.escape_debug(), self.value)
    }
}
