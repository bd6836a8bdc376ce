//! The types that a system's parameters name, for a schema. Without saves the list stays empty.

#[cfg(feature = "serde")]
use throng_storage::Schema;
use throng_storage::{Event, Resource};

/// Those that no query of the system lists.
#[derive(Default)]
pub(crate) struct NamedTypes(#[cfg(feature = "serde")] pub(crate) Vec<fn(Schema) -> Schema>);

#[cfg_attr(not(feature = "serde"), expect(clippy::extra_unused_type_parameters))]
impl NamedTypes {
    pub(crate) fn resource<R: Resource>(&mut self) {
        #[cfg(feature = "serde")]
        self.0.extend((!R::DESCRIPTOR.transient).then_some(Schema::resource::<R> as fn(_) -> _));
    }

    pub(crate) fn event<E: Event>(&mut self) {
        #[cfg(feature = "serde")]
        self.0.push(Schema::event::<E>);
    }
}
