//! The types that a system's parameters name, for a schema. Without saves nothing is kept.

#[cfg(feature = "serde")]
use throng_storage::Schema;
use throng_storage::{Event, Resource};

/// Those that no query of the system lists. Each has whether it is a `Local`'s.
#[derive(Default)]
pub(crate) struct NamedTypes(#[cfg(feature = "serde")] Vec<(AddType, bool)>);

#[cfg(feature = "serde")]
type AddType = fn(Schema) -> Schema;

#[cfg_attr(not(feature = "serde"), allow(clippy::extra_unused_type_parameters, unused_variables))]
impl NamedTypes {
    pub(crate) fn resource<R: Resource>(&mut self, is_local: bool) {
        #[cfg(feature = "serde")]
        if !R::DESCRIPTOR.transient {
            self.0.push((Schema::resource::<R>, is_local));
        }
    }

    pub(crate) fn event<E: Event>(&mut self) {
        #[cfg(feature = "serde")]
        self.0.push((Schema::event::<E>, false));
    }

    /// The `Local`s of a read-only schedule are in no save.
    #[cfg(feature = "serde")]
    pub(crate) fn add_to(&self, schema: Schema, is_read_only: bool) -> Schema {
        let saved = self.0.iter().filter(|(_, is_local)| !(*is_local && is_read_only));
        saved.fold(schema, |schema, (add, _)| add(schema))
    }
}
