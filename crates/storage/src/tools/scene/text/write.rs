//! From a scene to text.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use toml::de::DeValue;
use toml_writer::TomlWrite;

use super::read::{ambiguous, labelled};
use super::syntax::{DISABLED, KEYWORDS, PARENT, SOURCES, Speller, VERSIONS, dynamic, stand_in};
use crate::base::link_form::LinkForm;
use crate::encoding::dynamic::DynamicValue;
use crate::tools::scene::definition::{Labels, Scene};
use crate::tools::template::{Pair, Template};
use crate::types::descriptor::Descriptor;
use crate::{SaveError, SceneError};

impl Scene {
    /// The scene as text that [`from_toml`](Self::from_toml) reads. An entity with no label gets
    /// one, and links that lead outside are written as dead.
    ///
    /// Each value is read back first. One that TOML cannot tell from another, as `Some(None)` from
    /// `None`, is an error.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// let mut world = World::new();
    /// let ship = world.spawn(());
    /// world.spawn(ChildOf(ship));
    /// assert_eq!(world.scene([ship])?.to_toml()?, "[e0]\n\n[e1]\nparent = \"e0\"\n");
    /// # Ok::<(), throng::SceneError>(())
    /// ```
    pub fn to_toml(&self) -> Result<String, SceneError> {
        let labels = self.label_all();
        let form = labelled(Rc::new(labels.iter().cloned().zip(0..).collect()));
        let decoder = self.with_links(|_| None).decoder((0..self.len()).map(stand_in).collect());
        let template = self.0.contents.template.try_map(|_, descriptor, run| {
            let value = decoder.decode(descriptor, run)?;
            let spelled =
                (descriptor.traits.reflect(value.as_slice()).map_err(|it| it.to_string()))
                    .and_then(|value| spell(descriptor, &value, &labels, &form));
            spelled.map_err(|cause| {
                SceneError::from(SaveError::Value((descriptor.rust_name)(), cause))
            })
        })?;
        let kept = template.members.iter().flat_map(|it| &it.components);
        let types = (kept.map(|it| it.info.descriptor))
            .chain(template.relations.iter().map(|(info, _)| info.descriptor));
        let (mut versions, mut keys) = (BTreeMap::new(), BTreeMap::new());
        for descriptor in types {
            let (saved, key) = (descriptor.saved_type(), descriptor.key());
            if KEYWORDS.contains(&&*saved.name) {
                let cause =
                    format!("`{}` is a keyword in text; give it another `name`", saved.name);
                return Err(SaveError::Value((descriptor.rust_name)(), cause).into());
            }
            if keys.insert(saved.name.clone(), key).is_some_and(|it| it != key) {
                let cause = ambiguous(&saved.name);
                return Err(SaveError::Value((descriptor.rust_name)(), cause).into());
            }
            versions.insert(saved.name, saved.version);
        }
        let mut file = Speller { text: String::new(), labels: &labels };
        file.scene(&template, &versions).expect("a string takes any text");
        Ok(file.text)
    }

    fn label_all(&self) -> Vec<String> {
        let given: &Labels = &self.0.contents.labels;
        let mut labels = vec![None; self.len()];
        // Only forged bytes could hold a label that text cannot.
        for (label, &position) in given.iter().filter(|it| !["", VERSIONS].contains(&&**it.0)) {
            labels[position] = Some(label.clone());
        }
        let mut unused = (0u64..).map(|it| format!("e{it}")).filter(|it| !given.contains_key(it));
        labels.into_iter().filter_map(|label| label.or_else(|| unused.next())).collect()
    }
}

/// The value in TOML, if that reads as the same value.
fn spell(
    descriptor: &Descriptor,
    value: &DynamicValue,
    labels: &[String],
    form: &Rc<LinkForm>,
) -> Result<String, String> {
    let mut speller = Speller { text: String::new(), labels };
    speller.value(value).expect("a string takes any text");
    let again = || {
        let given = dynamic(&DeValue::parse(&speller.text).ok()?).ok()?;
        let built = form.apply(|| descriptor.traits.build(&given)).ok()?;
        descriptor.traits.reflect(built.as_slice()).ok()
    };
    if again().as_ref() != Some(value) {
        return Err(format!("TOML has no form that reads as {value}; write the scene as bytes"));
    }
    Ok(speller.text)
}

/// The pairs that one member has in one relation.
#[derive(Default)]
struct Ends<'a> {
    outgoing: Vec<&'a Pair<String>>,
    incoming: Vec<&'a Pair<String>>,
}

impl Speller<'_> {
    /// The template's values are spelled already.
    fn scene(
        &mut self,
        template: &Template<String>,
        versions: &BTreeMap<String, u32>,
    ) -> fmt::Result {
        // An empty file is refused, as it is more likely to be a failed export than a scene.
        if !versions.is_empty() || template.members.is_empty() {
            self.header(VERSIONS)?;
        }
        for (name, &version) in versions {
            self.line(name, |this| this.text.value(version))?;
        }
        let mut ends: Vec<_> = template.members.iter().map(|_| BTreeMap::new()).collect();
        for (info, pairs) in &template.relations {
            let name = info.descriptor.saved_type().name;
            for pair in pairs {
                let of_source: &mut Ends<'_> = ends[pair.source].entry(name.clone()).or_default();
                of_source.outgoing.push(pair);
                ends[pair.target].entry(name.clone()).or_default().incoming.push(pair);
            }
        }
        let labels = self.labels;
        for ((member, label), ends) in template.members.iter().zip(labels).zip(ends) {
            self.header(label)?;
            if let Some(parent) = member.parent {
                self.line(PARENT, |this| this.text.value(&labels[parent]))?;
            }
            let mut disabled = Vec::new();
            for kept in &member.components {
                let name = kept.info.descriptor.saved_type().name;
                self.line(&name, |this| this.punctuation(kept.value.as_deref().unwrap_or("{}")))?;
                disabled.extend((!kept.enabled).then_some(name));
            }
            if !disabled.is_empty() {
                self.line(DISABLED, |this| this.list(disabled, |this, it| this.text.value(it)))?;
            }
            self.relations(ends)?;
        }
        Ok(())
    }

    fn relations(&mut self, ends: BTreeMap<String, Ends<'_>>) -> fmt::Result {
        let (labels, mut sources) = (self.labels, Vec::new());
        let list = |this: &mut Self, members: Vec<usize>| {
            this.list(members, |this, member| this.text.value(&labels[member]))
        };
        for (name, Ends { outgoing, mut incoming }) in ends {
            if outgoing.iter().any(|pair| pair.value != "{}") {
                let entries = outgoing.iter().map(|pair| (&labels[pair.target], &*pair.value));
                self.line(&name, |this| this.table(entries, Self::punctuation))?;
            } else if !outgoing.is_empty() {
                self.line(&name, |this| list(this, outgoing.iter().map(|it| it.target).collect()))?;
            }
            incoming.sort_by_key(|pair| pair.rank);
            if !incoming.is_sorted_by_key(|pair| pair.source) {
                sources.push((name, incoming.iter().map(|pair| pair.source).collect()));
            }
        }
        if sources.is_empty() {
            Ok(())
        } else {
            self.line(SOURCES, |this| this.table(sources, list))
        }
    }

    fn header(&mut self, name: &str) -> fmt::Result {
        self.punctuation(if self.text.is_empty() { "[" } else { "\n[" })?;
        self.text.key(name)?;
        self.punctuation("]\n")
    }

    fn line(&mut self, key: &str, value: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        self.text.key(key)?;
        self.punctuation(" = ")?;
        value(self)?;
        self.punctuation("\n")
    }
}
