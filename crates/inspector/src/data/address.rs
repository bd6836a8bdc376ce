//! Where a value is in a world.

use std::fmt;

use throng::{DynamicValue, Entity, ReflectError, World};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) holder: Holder,
    /// As reflection takes it.
    pub(crate) path: String,
}

/// Types go by their stable names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    Component(Entity, String),
    Resource(String),
    /// The source, the relation and the target.
    Pair(Entity, String, Entity),
}

impl Address {
    pub(crate) fn whole(holder: Holder) -> Self {
        Self { holder, path: String::new() }
    }

    /// That of the part with a name, a key or an index. `None` if no path leads there.
    pub(crate) fn part(&self, key: &DynamicValue) -> Option<Self> {
        let step = match key.as_str() {
            Some(name) if name.contains("\"]") => return None,
            Some(name) if name.is_empty() || name.contains(['.', '[', ']']) => {
                format!("[\"{name}\"]")
            }
            Some(name) if self.path.is_empty() => name.to_owned(),
            Some(name) => format!(".{name}"),
            None => format!("[{}]", key.to::<i128>().ok()?),
        };
        Some(Self { holder: self.holder.clone(), path: self.path.clone() + &step })
    }

    pub(crate) fn entity(&self) -> Option<Entity> {
        match self.holder {
            Holder::Component(entity, _) | Holder::Pair(entity, ..) => Some(entity),
            Holder::Resource(_) => None,
        }
    }

    /// `None` while there is no such value.
    pub(crate) fn read(&self, world: &World) -> Option<DynamicValue> {
        let path = &self.path;
        let value = match &self.holder {
            Holder::Component(entity, name) => world.get_value(*entity, name, path),
            Holder::Resource(name) => world.get_resource_value(name, path),
            Holder::Pair(source, name, target) => {
                world.get_pair_value(*source, name, *target, path)
            }
        };
        value.ok()
    }

    pub(crate) fn write(
        &self,
        world: &mut World,
        value: &DynamicValue,
    ) -> Result<(), ReflectError> {
        let path = &self.path;
        match &self.holder {
            Holder::Component(entity, name) => world.set_value(*entity, name, path, value),
            Holder::Resource(name) => world.set_resource_value(name, path, value),
            Holder::Pair(source, name, target) => {
                world.set_pair_value(*source, name, *target, path, value)
            }
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.path;
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        match &self.holder {
            Holder::Component(entity, name) => write!(f, "{name}{dot}{path} of {entity}"),
            Holder::Resource(name) => write!(f, "{name}{dot}{path}"),
            Holder::Pair(source, name, target) => {
                write!(f, "{name}{dot}{path} of {source} and {target}")
            }
        }
    }
}
