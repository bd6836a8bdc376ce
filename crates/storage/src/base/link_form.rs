//! How `Entity::deserialize` reads a handle on this thread.
//!
//! A handle can lie anywhere in a value: in a nested struct, or as the key of a map. Only serde
//! reaches all of them, and it passes no context along, so a scene sets one for the thread.

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;
use std::rc::Rc;

use serde::{Deserialize, Deserializer};

use super::entity::Entity;

pub(crate) enum LinkForm {
    /// An id, which is then replaced.
    Mapped(Box<dyn Fn(Entity) -> Entity>),
    /// A label, which is looked up.
    #[cfg(feature = "toml")]
    Labelled(Box<LookUp>),
}

#[cfg(feature = "toml")]
type LookUp = dyn Fn(&str) -> Result<Entity, String>;

thread_local! {
    static FORM: RefCell<Option<Rc<LinkForm>>> = const { RefCell::new(None) };
    /// With no destructor it takes one load to read, which is all that loading a save pays.
    static IS_SET: Cell<bool> = const { Cell::new(false) };
}

impl LinkForm {
    /// Makes this the form of every handle that `read` deserializes.
    pub(crate) fn apply<R>(self: &Rc<Self>, read: impl FnOnce() -> R) -> R {
        struct Restore(Option<Rc<LinkForm>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                IS_SET.set(self.0.is_some());
                FORM.set(self.0.take());
            }
        }
        let _restore = Restore(FORM.replace(Some(self.clone())));
        IS_SET.set(true);
        read()
    }
}

#[derive(Deserialize)]
#[serde(remote = "Entity", rename = "Entity", expecting = "struct Entity")]
struct Id {
    index: u32,
    generation: NonZeroU32,
}

impl<'de> Deserialize<'de> for Entity {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if IS_SET.get() { in_form(deserializer) } else { Id::deserialize(deserializer) }
    }
}

#[cold]
fn in_form<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Entity, D::Error> {
    match &*FORM.with_borrow(Clone::clone).expect("it is set") {
        LinkForm::Mapped(map) => Id::deserialize(deserializer).map(map),
        #[cfg(feature = "toml")]
        LinkForm::Labelled(look_up) => deserializer.deserialize_str(Label(look_up)),
    }
}

#[cfg(feature = "toml")]
struct Label<'a>(&'a LookUp);

#[cfg(feature = "toml")]
impl serde::de::Visitor<'_> for Label<'_> {
    type Value = Entity;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the label of an entity, in quotes")
    }

    fn visit_str<E: serde::de::Error>(self, label: &str) -> Result<Entity, E> {
        (self.0)(label).map_err(E::custom)
    }
}
