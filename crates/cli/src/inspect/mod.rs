//! `throng inspect`: shows a save of any game, in outline or value by value.

mod summary;

use std::fmt;

use serde::Serialize;
use throng::{DynamicValue, Entity, SaveContents, SavedComponent};

use self::summary::Summary;
use crate::arguments::InspectArguments;
use crate::error::Error;
use crate::output::print_all;
use crate::saves::OpenSave;

pub(crate) fn inspect(arguments: &InspectArguments) -> Result<(), Error> {
    let OpenSave { contents, format, crowd } = OpenSave::read(&arguments.save)?;
    let (file, json) = (|| arguments.save.clone(), arguments.json);
    let lacking = |what| Error::NotInSave { file: file(), what };
    if arguments.entities {
        print_all(contents.entities().filter_map(|it| EntityView::of(&contents, it)), json)
    } else if let Some(id) = arguments.entity {
        let entity = contents.entities().find(|&entity| id.matches(entity));
        let view = entity.and_then(|entity| EntityView::of(&contents, entity));
        print_all([view.ok_or_else(|| lacking(format!("living entity {id}")))?], json)
    } else if let Some(name) = &arguments.value {
        let views = contents.globals().filter(|it| it.1 == name).map(|(kind, name)| {
            let value = contents.global(kind, name).ok_or_else(|| Error::unnamed(&file()))?;
            Ok(GlobalView { kind: kind.to_string(), name, value })
        });
        let views = views.collect::<Result<Vec<_>, Error>>()?;
        if views.is_empty() {
            return Err(lacking(format!("resource, events or local named `{name}`")));
        }
        print_all(views, json)
    } else {
        print_all([Summary::of(&contents, format, crowd)], json)
    }
}

/// Here and below, the field names are the JSON keys.
#[derive(Serialize)]
struct EntityView<'a> {
    entity: String,
    components: Vec<SavedComponent<'a>>,
    children: Vec<String>,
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
        Some(Self { entity: entity.to_string(), components: saved.components, children })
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
        Ok(())
    }
}

impl fmt::Display for GlobalView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}", self.kind, self.name.escape_debug(), self.value)
    }
}
