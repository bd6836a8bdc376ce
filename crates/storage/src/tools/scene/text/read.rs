//! From text to a scene.

use std::collections::BTreeMap;
use std::rc::Rc;

use hashbrown::HashMap;
use toml::de::{DeTable, DeValue};

use super::fault::{Fault, unknown};
use super::syntax::{
    DISABLED, KEYWORDS, Key, PARENT, SOURCES, VERSIONS, Value, dynamic, in_file_order, stand_in,
};
use crate::base::erased::AnyBox;
use crate::base::link_form::LinkForm;
use crate::encoding::dynamic::DynamicValue;
use crate::tools::scene::checks::{Budget, cycle_of_parents, faulty_pair};
use crate::tools::scene::definition::{Labels, Scene};
use crate::tools::template::{Kept, Member, Pair, Template};
use crate::types::catalog::Catalog;
use crate::types::descriptor::Descriptor;
use crate::types::info::ComponentInfo;
use crate::types::relation::RelationInfo;
use crate::{Entity, LoadError, SceneError, Schema};

impl Scene {
    /// Reads a scene that is written in TOML, as `docs/scenes.md` specifies. It takes text, or a
    /// file's bytes: UTF-8, or UTF-16 with a byte-order mark. An error gives the line and the cause.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, serde::Serialize, serde::Deserialize)]
    /// struct Opens(Entity);
    ///
    /// let schema = throng::Schema::new().component::<Opens>();
    /// let scene = throng::Scene::from_toml("[door]\n[key]\nOpens = 'door'", &schema)?;
    /// let mut world = World::new();
    /// let merged = world.merge(&scene);
    /// let [key, door] = ["key", "door"].map(|label| merged.labelled(label).unwrap());
    /// assert_eq!(world.get::<Opens>(key).unwrap().0, door);
    ///
    /// let error = throng::Scene::from_toml("[key]\nOpen = 'key'", &schema).unwrap_err();
    /// assert_eq!(error.to_string(), "line 2: unknown component `Open`; the nearest is `Opens`");
    /// # Ok::<(), throng::SceneError>(())
    /// ```
    pub fn from_toml(text: impl AsRef<[u8]>, schema: &Schema) -> Result<Self, SceneError> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(text.as_ref());
        // A string of several lines would keep its carriage returns.
        let text = text.replace("\r\n", "\n");
        if is_malformed {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let cause = "a character is in an unknown encoding; save the file as UTF-8".to_owned();
            return Err(Fault { offset, cause }.in_text(&text));
        }
        let (template, labels) = read(&text, schema).map_err(|fault| fault.in_text(&text))?;
        Self::new(&template, AnyBox::as_slice, labels)
    }
}

fn read(text: &str, schema: &Schema) -> Result<(Template<AnyBox>, Labels), Fault> {
    if text.trim_start().is_empty() {
        return Err(Fault { offset: 0, cause: "the file is empty".to_owned() });
    }
    let root = DeTable::parse(text).map_err(|error| Fault::of_syntax(&error, text))?;
    let (tables, labels) = entities(root.get_ref())?;
    let labels = Rc::new(labels);
    let mut reader = Reader {
        catalog: &schema.catalog,
        versions: root
            .get_ref()
            .get(VERSIONS)
            .map_or(Ok(HashMap::new()), |it| versions(it, &schema.catalog))?,
        form: labelled(labels.clone()),
        labels,
        budget: Budget::new(schema, text.len()),
        relations: BTreeMap::new(),
    };
    let members = tables.iter().enumerate().map(|(position, it)| reader.member(position, it));
    let members = members.collect::<Result<Vec<_>, _>>()?;
    if let Some(parent) = cycle_of_parents(&members).and_then(|child| tables[child].get(PARENT)) {
        let label = parent.get_ref().as_str().unwrap_or_default();
        let cause = format_args!("the parents form a cycle: `{label}` would be its own ancestor");
        return Err(Fault::at(parent, cause));
    }
    for (name, Pairs { info, pairs, offsets, .. }) in &reader.relations {
        if let Some((pair, fault)) = faulty_pair(info, pairs, members.len()) {
            let cause = format!("the relation `{name}` {fault}");
            return Err(Fault { offset: offsets[pair], cause });
        }
    }
    for (target, table) in tables.iter().enumerate() {
        table.get(SOURCES).map_or(Ok(()), |lists| reader.order_sources(target, lists))?;
    }
    let relations = reader.relations.into_values().map(|it| (it.info, it.pairs)).collect();
    Ok((Template { members, relations }, (*reader.labels).clone()))
}

/// The entities' tables in the file's order, and their labels.
fn entities<'t, 'a>(root: &'t DeTable<'a>) -> Result<(Vec<&'t DeTable<'a>>, Labels), Fault> {
    let mut found = Vec::new();
    for (key, value) in in_file_order(root).into_iter().filter(|it| it.0.get_ref() != VERSIONS) {
        let name = &**key.get_ref();
        if name.is_empty() {
            return Err(Fault::at(key, "a label cannot be empty, as that stands for a dead link"));
        }
        let label = value.get_ref().is_table().then_some(name);
        for item in one_or_many(value) {
            let stray = || {
                Fault::at(key, format_args!("`{name}` is in no entity; begin one with `[label]`"))
            };
            found.push((item.span().start, label, item.get_ref().as_table().ok_or_else(stray)?));
        }
    }
    found.sort_by_key(|&(offset, ..)| offset);
    let labels = found.iter().zip(0..).filter_map(|(it, at)| Some((it.1?.to_owned(), at)));
    Ok((found.iter().map(|it| it.2).collect(), labels.collect()))
}

fn versions<'t>(table: &'t Value<'_>, catalog: &Catalog) -> Result<HashMap<&'t str, u32>, Fault> {
    let fault = |at| {
        Fault::at(
            at,
            format_args!(
                "`{VERSIONS}` is no entity, but a table of types and their version numbers"
            ),
        )
    };
    let entries = table.get_ref().as_table().ok_or_else(|| fault(table))?;
    let entry = |(name, number): (&'t Key<'_>, _)| {
        // A misspelt name would leave its values unmigrated.
        let now = catalog.current_name(name.get_ref());
        if let Some(now) = now.filter(|&now| type_names(catalog).all(|it| it != now)) {
            return Err(Fault::at(name, unknown("component", now, type_names(catalog))));
        }
        Ok((&**name.get_ref(), dynamic(number)?.to().map_err(|_| fault(number))?))
    };
    in_file_order(entries).into_iter().map(entry).collect()
}

/// Saves and binary scenes list components and relations apart, but text has one kind of key.
pub(super) fn ambiguous(name: &str) -> String {
    format!(
        "`{name}` is both a component and a relation, which text cannot tell apart; give one of \
         them another `name`"
    )
}

fn type_names(catalog: &Catalog) -> impl Iterator<Item = &str> {
    catalog.components.names().chain(catalog.relations.names())
}

fn one_or_many<'t, 'a>(value: &'t Value<'a>) -> &'t [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items)
}

fn position_of(labels: &Labels, label: &str) -> Result<usize, String> {
    let known = labels.keys().map(String::as_str);
    labels.get(label).copied().ok_or_else(|| unknown("label", label, known))
}

/// The form in which a link is the label of a member, or empty if it is dead.
pub(super) fn labelled(labels: Rc<Labels>) -> Rc<LinkForm> {
    Rc::new(LinkForm::Labelled(Box::new(move |label| match label {
        "" => Ok(Entity::DANGLING),
        label => position_of(&labels, label).map(stand_in),
    })))
}

struct Reader<'t> {
    catalog: &'t Catalog,
    /// By the names in the file.
    versions: HashMap<&'t str, u32>,
    labels: Rc<Labels>,
    form: Rc<LinkForm>,
    budget: Budget,
    /// By their present names.
    relations: BTreeMap<&'t str, Pairs>,
}

/// The pairs of one relation.
struct Pairs {
    info: &'static RelationInfo,
    pairs: Vec<Pair<AnyBox>>,
    /// Where each is in the text.
    offsets: Vec<usize>,
    /// Which pair has this source and target.
    positions: HashMap<(usize, usize), usize>,
}

impl<'t> Reader<'t> {
    fn member(&mut self, position: usize, table: &'t DeTable<'_>) -> Result<Member<AnyBox>, Fault> {
        let parent = table.get(PARENT).map(|label| self.position(label)).transpose()?;
        let mut components = BTreeMap::new();
        for (key, value) in in_file_order(table) {
            let written = Some(&**key.get_ref()).filter(|it| !KEYWORDS.contains(it));
            let Some(name) = written.and_then(|it| self.catalog.current_name(it)) else { continue };
            if let Some(info) = self.catalog.components.get(name) {
                if self.catalog.relations.get(name).is_some() {
                    return Err(Fault::at(key, ambiguous(name)));
                }
                if components.insert(name, self.component(info, key, value)?).is_some() {
                    return Err(Fault::at(
                        key,
                        format_args!("`{name}` is repeated, under an old name"),
                    ));
                }
            } else if let Some(info) = self.catalog.relations.get(name) {
                self.relate(position, name, info, key, value)?;
            } else {
                let known = type_names(self.catalog).chain(KEYWORDS);
                return Err(Fault::at(key, unknown("component", name, known)));
            }
        }
        for item in table.get(DISABLED).map_or(&[][..], one_or_many) {
            let written = text_of(item, "the name of a component")?;
            let Some(name) = self.catalog.current_name(written) else { continue };
            let refuse =
                |cause| Fault::at(item, format_args!("`{written}` cannot be disabled: {cause}"));
            let kept =
                components.get_mut(name).ok_or_else(|| refuse("the entity does not list it"))?;
            if !kept.info.enableable {
                return Err(refuse("its type is not `enableable`"));
            }
            kept.enabled = false;
        }
        let components = components.into_values().collect();
        Ok(Member { original: stand_in(position), parent, components })
    }

    fn component(
        &mut self,
        info: &'static ComponentInfo,
        key: &Key<'_>,
        value: &Value<'_>,
    ) -> Result<Kept<AnyBox>, Fault> {
        let refuse = |cause| Err(Fault::at(key, format_args!("`{}` {cause}", key.get_ref())));
        self.budget.spend(info).map_err(|error| Fault::at(key, SceneError::from(error)))?;
        let value = if info.reactions.sets_parent() {
            refuse("is written as `parent = \"label\"`")?
        } else if info.is_kept() {
            Some(self.build(info.descriptor, key, &dynamic(value)?, value)?)
        } else if !info.needs_no_value() {
            refuse("is transient, so its type needs `Default`")?
        } else if !value.get_ref().as_table().is_some_and(DeTable::is_empty) {
            refuse("is a transient or a chunk component, and takes no value; write `{}`")?
        } else {
            None
        };
        Ok(Kept { info, value, enabled: true })
    }

    /// `targets` is a label, a list of them, or a table of them with each pair's data.
    fn relate(
        &mut self,
        source: usize,
        name: &'t str,
        info: &'static RelationInfo,
        key: &Key<'_>,
        targets: &Value<'_>,
    ) -> Result<(), Fault> {
        let mut found = Vec::new();
        if let DeValue::Table(table) = targets.get_ref() {
            for (label, data) in in_file_order(table) {
                let target = position_of(&self.labels, label.get_ref());
                found.push((target.map_err(|it| Fault::at(label, it))?, dynamic(data)?, data));
            }
        } else {
            for label in one_or_many(targets) {
                found.push((self.position(label)?, ().into(), label));
            }
        }
        for (target, data, place) in found {
            let value = self.build(info.descriptor, key, &data, place).map_err(|mut fault| {
                if !targets.get_ref().is_table() {
                    fault.cause +=
                        &format!("; give a pair its data as `{name} = {{ label = data }}`");
                }
                fault
            })?;
            let Pairs { pairs, offsets, positions, .. } =
                self.relations.entry(name).or_insert(Pairs {
                    info,
                    pairs: Vec::new(),
                    offsets: Vec::new(),
                    positions: HashMap::new(),
                });
            positions.insert((source, target), pairs.len());
            pairs.push(Pair { source, target, rank: place.span().start, value });
            offsets.push(place.span().start);
        }
        Ok(())
    }

    /// Puts the listed sources behind the target's others, in the order of the list.
    fn order_sources(&mut self, target: usize, lists: &Value<'_>) -> Result<(), Fault> {
        const BEHIND_ANY_TEXT: usize = u32::MAX as usize / 2;
        let misshapen = || {
            Fault::at(
                lists,
                format_args!("`{SOURCES}` is a table of relations, each with a list of labels"),
            )
        };
        for (key, list) in in_file_order(lists.get_ref().as_table().ok_or_else(misshapen)?) {
            let Some(name) = self.catalog.current_name(key.get_ref()) else { continue };
            for (nth, label) in one_or_many(list).iter().enumerate() {
                let ends = (self.position(label)?, target);
                let pairs = self.relations.get_mut(name);
                let pair = pairs.and_then(|it| it.pairs.get_mut(*it.positions.get(&ends)?));
                let written = label.get_ref().as_str().unwrap_or_default();
                let unrelated =
                    || Fault::at(label, format_args!("`{written}` has no `{name}` to this entity"));
                pair.ok_or_else(unrelated)?.rank = BEHIND_ANY_TEXT + nth;
            }
        }
        Ok(())
    }

    /// The value of the type that `key` names, migrated if the file has it in an older version.
    fn build(
        &self,
        descriptor: &Descriptor,
        key: &Key<'_>,
        given: &DynamicValue,
        place: &Value<'_>,
    ) -> Result<AnyBox, Fault> {
        let (name, current) = (&**key.get_ref(), descriptor.version);
        let version = self.versions.get(name).copied().unwrap_or(current);
        let built = self.form.apply(|| match version == current {
            true => Some(descriptor.traits.build(given)),
            false => descriptor.traits.build_older(given, version, &self.catalog.migrations),
        });
        let unmigrated = || {
            let error = LoadError::Version { name: name.to_owned(), saved: version, current };
            Fault::at(key, SceneError::from(error))
        };
        built.ok_or_else(unmigrated)?.map_err(|error| Fault::within(name, place, &error))
    }

    fn position(&self, label: &Value<'_>) -> Result<usize, Fault> {
        let text = text_of(label, "the label of an entity")?;
        position_of(&self.labels, text).map_err(|cause| Fault::at(label, cause))
    }
}

fn text_of<'t>(value: &'t Value<'_>, what: &str) -> Result<&'t str, Fault> {
    let found = value.get_ref().type_str();
    let fault =
        || Fault::at(value, format_args!("expected {what} in quotes, and found this {found}"));
    value.get_ref().as_str().ok_or_else(fault)
}
