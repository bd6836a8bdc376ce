//! A scene as bytes: the frame of a save, around a `Body` in postcard's encoding.
//!
//! These types *are* the format. Changing one takes a new version, and a way to read this one.
//! Nothing in a file is trusted.

use std::borrow::Cow;
use std::io::{Read, Write};

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::checks::{Budget, cycle_of_parents, faulty_pair};
use super::definition::{Labels, Scene};
use super::error::SceneError;
use crate::base::erased::AnyBox;
use crate::encoding::save_error::corrupt;
use crate::encoding::shape::SavedShapes;
use crate::encoding::values::{Encoding, Run};
use crate::tools::save::footprint::default_budget;
use crate::tools::save::frame::{Header, MAX_LENGTH, read_frame, write_frame};
use crate::tools::template::{Kept, Member, Pair, Template};
use crate::types::catalog::Loader;
use crate::types::info::ComponentInfo;
use crate::types::input::{SavedType, unreadable};
use crate::{Entity, LoadError, SaveError, Schema};

const SCENE: Header = Header { magic: b"THRONGSC", version: 1 };

/// `R` is a run of one value, or a reference to that. Members are referred to by position.
#[derive(Serialize, Deserialize)]
struct Body<'a, R> {
    /// Encoded `SavedShapes`.
    shapes: Cow<'a, [u8]>,
    components: Vec<SavedType>,
    members: Vec<SavedMember<R>>,
    relations: Vec<(SavedType, Vec<SavedPair<R>>)>,
    labels: Cow<'a, Labels>,
    /// Makes the file long enough for the memory that its defaults take.
    padding: Run,
}

#[derive(Serialize, Deserialize)]
struct SavedMember<R> {
    original: Entity,
    parent: Option<usize>,
    /// The position of each one's type, whether it is enabled, and its value.
    components: Vec<(usize, bool, Option<R>)>,
}

#[derive(Serialize, Deserialize)]
struct SavedPair<R> {
    source: usize,
    target: usize,
    rank: usize,
    value: R,
}

impl Scene {
    /// Writes the scene as bytes. Types and fields go by name, as in a [save](crate::World::save).
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, serde::Serialize, serde::Deserialize)]
    /// struct Height(f32);
    ///
    /// let mut world = World::new();
    /// let (oak, mut bytes) = (world.spawn(Height(30.5)), Vec::new());
    /// world.scene([oak])?.write(&mut bytes)?;
    ///
    /// let scene = throng::Scene::read(&bytes[..], &throng::Schema::new().component::<Height>())?;
    /// let second = world.merge(&scene).get(oak).unwrap();
    /// assert_eq!(world.get::<Height>(second).unwrap().0, 30.5);
    /// # Ok::<(), throng::SceneError>(())
    /// ```
    pub fn write(&self, writer: impl Write) -> Result<(), SceneError> {
        let mut body = self.body();
        let length_of = |body: &Body<'_, _>| {
            let size = postcard::ser_flavors::Size::default();
            postcard::serialize_with_flavor(body, size).expect("a body has known lengths") as u64
        };
        let kept = self.0.contents.template.members.iter().flat_map(|it| &it.components);
        // Twice, as the values may be larger where they are read.
        let memory: u64 = kept.map(|it| 2 * it.info.layout.size() as u64).sum();
        let mut length = length_of(&body);
        while default_budget(length) < memory {
            body.padding.0 = vec![0; body.padding.0.len() + length as usize].into();
            length = length_of(&body);
        }
        if length > MAX_LENGTH {
            return Err(SaveError::TooLarge(MAX_LENGTH).into());
        }
        Ok(write_frame(SCENE, &body, length, writer).map_err(SaveError::Io)?)
    }

    fn body(&self) -> Body<'_, &Run> {
        let contents = &*self.0.contents;
        let (mut components, mut positions, mut members) = (Vec::new(), HashMap::new(), Vec::new());
        for member in &contents.template.members {
            let saved = member.components.iter().map(|Kept { info, value, enabled }| {
                let position = positions.entry(info.type_id).or_insert_with(|| {
                    components.push(info.descriptor.saved_type());
                    components.len() - 1
                });
                (*position, *enabled, value.as_ref())
            });
            let Member { original, parent, .. } = *member;
            members.push(SavedMember { original, parent, components: saved.collect() });
        }
        let relations =
            contents.template.relations.iter().map(|(info, pairs)| {
                let pairs = pairs.iter().map(|&Pair { source, target, rank, ref value }| {
                    SavedPair { source, target, rank, value }
                });
                (info.descriptor.saved_type(), pairs.collect())
            });
        Body {
            shapes: Cow::Borrowed(&contents.shapes),
            components,
            members,
            relations: relations.collect(),
            labels: Cow::Borrowed(&contents.labels),
            padding: Run::default(),
        }
    }

    /// Reads what [`write`](Self::write) wrote, and no further. The schema's renames, discards,
    /// migrations and memory limit apply as they do to a save.
    pub fn read(reader: impl Read, schema: &Schema) -> Result<Self, SceneError> {
        let (_, bytes) = read_frame(SCENE, reader, schema.memory_limit.unwrap_or(MAX_LENGTH))?;
        let body: Body<'_, Run> = parse(&bytes)?;
        let shapes = parse::<SavedShapes>(&body.shapes)?.try_into().map_err(corrupt)?;
        let encoding = Encoding::Named(shapes);
        let loader = Loader { catalog: &schema.catalog, encoding, change_version: 0 };
        let template = body.load(&loader, Budget::new(schema, bytes.len()))?;
        Self::new(&template, AnyBox::as_slice, body.labels.into_owned())
    }
}

fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, LoadError> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(corrupt("its contents cannot be parsed")),
    }
}

impl Body<'_, Run> {
    fn load(&self, loader: &Loader<'_>, budget: Budget) -> Result<Template<AnyBox>, LoadError> {
        let pairs = self.relations.iter().flat_map(|(_, pairs)| pairs);
        let mut positions = (self.members.iter().filter_map(|it| it.parent))
            .chain(pairs.flat_map(|pair| [pair.source, pair.target]))
            .chain(self.labels.values().copied());
        if let Some(position) = positions.find(|&it| it >= self.members.len()) {
            return Err(corrupt(format!("there is no entity {position}")));
        }
        let members = self.load_members(loader, budget)?;
        let mut template = Template { members, relations: Vec::new() };
        let originals = template.positions();
        if originals.len() < self.members.len() || originals.contains_key(&Entity::DANGLING) {
            return Err(corrupt("its entities do not each have an id of their own"));
        } else if cycle_of_parents(&template.members).is_some() {
            return Err(corrupt("its hierarchy has a cycle"));
        }
        let catalog = loader.catalog;
        catalog.refuse_repeats("relation", self.relations.iter().map(|it| &it.0))?;
        for (of_type, saved) in &self.relations {
            let Some(info) = catalog.find(&catalog.relations, of_type)? else { continue };
            let pairs = saved.iter().map(|&SavedPair { source, target, rank, ref value }| {
                let value = loader.values(info.descriptor, of_type, value, 1, false)?;
                Ok(Pair { source, target, rank, value })
            });
            let pairs = pairs.collect::<Result<Vec<_>, LoadError>>()?;
            if let Some((_, fault)) = faulty_pair(info, &pairs, self.members.len()) {
                return Err(corrupt(format!("the relation `{}` {fault}", of_type.name)));
            }
            template.relations.push((info, pairs));
        }
        Ok(template)
    }

    fn load_members(
        &self,
        loader: &Loader<'_>,
        mut budget: Budget,
    ) -> Result<Vec<Member<AnyBox>>, LoadError> {
        let catalog = loader.catalog;
        let types = self.components.iter().map(|it| catalog.find(&catalog.components, it));
        let types = types.collect::<Result<Vec<_>, _>>()?;
        if types.iter().flatten().any(|info| info.reactions.sets_parent()) {
            return Err(corrupt("it has a parent among its components"));
        }
        for &(position, ..) in self.members.iter().flat_map(|it| &it.components) {
            let missing = || corrupt(format!("there is no component {position}"));
            types.get(position).ok_or_else(missing)?.map_or(Ok(()), |info| budget.spend(info))?;
        }
        let load = |&SavedMember { original, parent, ref components }| {
            let mut kept = Vec::<Kept<_>>::new();
            for &(position, enabled, ref run) in components {
                let (Some(info), of_type) = (types[position], &self.components[position]) else {
                    continue;
                };
                if kept.iter().any(|it| it.info.type_id == info.type_id) {
                    return Err(corrupt(format!("an entity has `{}` twice", of_type.name)));
                }
                let value = load_value(loader, info, of_type, run.as_ref())?;
                kept.push(Kept { info, value, enabled: enabled || !info.enableable });
            }
            Ok(Member { original, parent, components: kept })
        };
        self.members.iter().map(load).collect()
    }
}

fn load_value(
    loader: &Loader<'_>,
    info: &ComponentInfo,
    of_type: &SavedType,
    run: Option<&Run>,
) -> Result<Option<AnyBox>, LoadError> {
    match run.filter(|_| info.is_kept()) {
        Some(run) => loader.values(info.descriptor, of_type, run, 1, false).map(Some),
        None if info.needs_no_value() => Ok(None),
        None => Err(unreadable(of_type, "it has no saved value, and its type has no `Default`")),
    }
}
