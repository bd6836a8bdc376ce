//! A scene in memory.
//!
//! It keeps its values encoded, and decodes them for each merge. So a type needs no `Clone`, and
//! serde finds every link in it, however deep.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::error::SceneError;
use crate::base::erased::{AnyBox, AnySlice};
use crate::base::link_form::LinkForm;
use crate::encoding::shape::SavedShapes;
use crate::encoding::values::{Encoding, Run, ValueWriter};
use crate::tools::template::{Copier, Template};
use crate::types::descriptor::Descriptor;
use crate::types::input::{Input, Migrations, SavedType};
use crate::{Entity, LoadError, SaveError, World};

/// Each set of components needs a page of its own, and a world has only so many.
const MAX_ARCHETYPES: usize = 1 << 15;

/// Entities that are kept outside any world, to be [merged](World::merge) into any. It comes from
/// [`World::scene`], from [bytes](Self::read) or from text (`from_toml`, with the feature `toml`).
///
/// Every [`Entity`] in a value is a link, wherever it lies and whether or not it is marked
/// `#[entities]`. A merge points the links to members at the new entities. All others become
/// [`Entity::DANGLING`], unless [`with_links`](Self::with_links) says where they lead.
///
/// Cloning it is cheap. A scene is a definition, not state: keep it in a transient resource.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component, serde::Serialize, serde::Deserialize)]
/// struct Wields(Entity);
///
/// let (mut town, mut cave) = (World::new(), World::new());
/// let hero = town.spawn(());
/// let sword = town.spawn(ChildOf(hero));
/// town.insert(hero, Wields(sword))?;
///
/// cave.spawn(());
/// let merged = cave.merge(&town.scene([hero])?);
/// let [hero, sword] = [hero, sword].map(|old| merged.get(old).unwrap());
/// assert_eq!(cave.get::<Wields>(hero).unwrap().0, sword);
/// assert_eq!(cave.parent(sword), Some(hero));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Scene(pub(super) Arc<Linked>);

pub(super) struct Linked {
    pub(super) contents: Arc<Contents>,
    pub(super) outside: Box<dyn Fn(Entity) -> Option<Entity> + Send + Sync>,
}

pub(super) struct Contents {
    /// Each run is one value, in its type's present version.
    pub(super) template: Template<Run>,
    /// The `SavedShapes` of the runs, encoded. `Shapes` cannot be shared between threads.
    pub(super) shapes: Vec<u8>,
    pub(super) positions: HashMap<Entity, usize>,
    pub(super) labels: Labels,
}

/// The positions of the members that have a label.
pub(super) type Labels = BTreeMap<String, usize>;

impl World {
    /// Copies entities and their descendants into a [`Scene`]. The world stays as it is.
    ///
    /// Components of every kind come along, with their enable bits, and so do the order of children
    /// and the pairs of relations among the members. A parent or a pair that leads outside is left
    /// out. A transient component gets its default at each merge, and a chunk component no value.
    /// All others must be serializable, as for a [save](Self::save).
    pub fn scene(&self, entities: impl IntoIterator<Item = Entity>) -> Result<Scene, SceneError> {
        Scene::new(&Template::of(self, entities)?, |&value| value, Labels::new())
    }
}

impl Scene {
    pub(super) fn new<V>(
        values: &Template<V>,
        borrow: impl Fn(&V) -> AnySlice<'_>,
        labels: Labels,
    ) -> Result<Self, SceneError> {
        refuse_too_varied(values)?;
        let writer = &mut ValueWriter::default();
        // As in a save, values that vary in form show their whole shape in the first pass.
        for _ in 0..2 {
            let template = values.try_map(|_, descriptor, value| {
                descriptor.save(borrow(value), writer).map(|()| writer.end_run())
            })?;
            let Some(shapes) = writer.finish()? else { continue };
            let shapes = postcard::to_stdvec(&shapes).expect("shapes have known lengths");
            let contents = Contents { positions: template.positions(), template, shapes, labels };
            return Ok(Self(Arc::new(Linked {
                contents: Arc::new(contents),
                outside: Box::new(|_| None),
            })));
        }
        let cause = "some `Serialize` gives another form at each call";
        Err(SaveError::Value("Scene", cause.into()).into())
    }

    /// The number of its entities.
    pub fn len(&self) -> usize {
        self.0.contents.template.members.len()
    }

    /// Whether it has no entities.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The same scene, whose links to outside entities lead where `outside` says, or are dead for
    /// `None`. It is given the ids of the world that the scene was taken from. To bring a scene back
    /// into that world with all its links, pass `Some`. The function is not written with the scene.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, serde::Serialize, serde::Deserialize)]
    /// struct Hunts(Entity);
    ///
    /// let mut world = World::new();
    /// let player = world.spawn(());
    /// let wolf = world.spawn(Hunts(player));
    /// let scene = world.scene([wolf])?;
    ///
    /// let lost = world.merge(&scene).entities()[0];
    /// assert_eq!(world.get::<Hunts>(lost).unwrap().0, Entity::DANGLING);
    /// let back = world.merge(&scene.with_links(Some)).entities()[0];
    /// assert_eq!(world.get::<Hunts>(back).unwrap().0, player);
    /// # Ok::<(), throng::SceneError>(())
    /// ```
    #[must_use]
    pub fn with_links(
        &self,
        outside: impl Fn(Entity) -> Option<Entity> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(Linked { contents: self.0.contents.clone(), outside: Box::new(outside) }))
    }

    /// Decodes values so that links to members lead to `ids`, which has one for each.
    pub(super) fn decoder(&self, ids: Vec<Entity>) -> Decoder {
        let linked = self.0.clone();
        let map = Rc::new(move |link| match linked.contents.positions.get(&link) {
            Some(&position) => ids[position],
            None if link == Entity::DANGLING => link,
            None => (linked.outside)(link).unwrap_or(Entity::DANGLING),
        });
        let mapped = Rc::new(RefCell::new(Vec::new()));
        let (noted, inner) = (mapped.clone(), map.clone());
        let form = Rc::new(LinkForm::Mapped(Box::new(move |link| {
            let new = inner(link);
            noted.borrow_mut().push(new);
            new
        })));
        let shapes = postcard::from_bytes::<SavedShapes>(&self.0.contents.shapes).ok();
        let shapes = shapes.and_then(|it| it.try_into().ok()).expect("the scene wrote them");
        Decoder { encoding: Encoding::Named(shapes), form, map, mapped }
    }
}

fn refuse_too_varied<V>(template: &Template<V>) -> Result<(), SceneError> {
    let mut archetypes = HashSet::new();
    for member in &template.members {
        let types: Vec<_> = member.components.iter().map(|it| it.info.type_id).collect();
        if archetypes.insert(types) && archetypes.len() > MAX_ARCHETYPES {
            return Err(SceneError::TooVaried(MAX_ARCHETYPES));
        }
    }
    Ok(())
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("entities", &self.len()).finish()
    }
}

/// Makes the values of a scene, with their links mapped.
pub(super) struct Decoder {
    encoding: Encoding,
    form: Rc<LinkForm>,
    map: Rc<dyn Fn(Entity) -> Entity>,
    /// The links that serde has put into the present value.
    mapped: Rc<RefCell<Vec<Entity>>>,
}

impl Decoder {
    pub(super) fn decode(&self, descriptor: &Descriptor, run: &Run) -> Result<AnyBox, LoadError> {
        let (of_type, none) =
            (SavedType { name: String::new(), version: descriptor.version }, Migrations::default());
        let mut input = Input::new(&none, &self.encoding, &of_type, run)?;
        let load = || descriptor.traits.load(descriptor.version, &mut input, 1, false);
        let mut value = self.form.apply(load)?;
        // A field may hide its handle from serde, as a number does that is made by `to_bits`.
        let mut mapped = self.mapped.borrow_mut();
        mapped.sort_unstable();
        descriptor.traits.visit_links(&mut value, &mut |link, _| {
            if mapped.binary_search(link).is_err() {
                *link = (self.map)(*link);
            }
        });
        mapped.clear();
        Ok(value)
    }
}

impl Copier<Run> for Decoder {
    const ADDS_REQUIRED: bool = true;

    fn boxed(&mut self, descriptor: &Descriptor, run: &Run) -> AnyBox {
        self.decode(descriptor, run).unwrap_or_else(|error| {
            let cause =
                if let LoadError::Value(_, cause) = error { cause } else { error.to_string() };
            panic!(
                "a `{}` of the scene cannot be read with its links mapped: {cause}; its \
                 `Deserialize` has to accept any entity, a dead one too",
                (descriptor.rust_name)()
            )
        })
    }
}
