//! The schema as the list of a program's components, to which mods add their own.

use crate::{ComponentDescription, ComponentType, DynamicValue, ReflectError, Schema, ValueError};

impl Schema {
    /// Defines a run-time component, and adds it. Defining it again in just the same way gives the
    /// same type, in any schema. It is an error if another component here has its name.
    ///
    /// Its values lie in a column, with numbers, flags and links inline. It is hashed, copied and
    /// saved like a Rust struct with those fields. A save of this or an older version loads by the
    /// fields' names, and a field that the save lacks gets its default.
    ///
    /// Each distinct definition keeps a little memory until the process ends.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// use throng::{ComponentDescription, FieldType, Schema};
    ///
    /// let mana = ComponentDescription::new("Mana").field("now", FieldType::U8, 10);
    /// let (mut world, mut schema, mut save) = (World::new(), Schema::new(), Vec::new());
    /// schema.define(&mana)?;
    /// let wizard = world.spawn(());
    /// world.insert_by_name(&schema, wizard, "Mana", ())?;
    /// world.save(&mut save)?;
    ///
    /// // The next version of the mod.
    /// let mut schema = Schema::new();
    /// schema.define(&mana.field("most", FieldType::U8, 50))?;
    /// world.load(&save[..], &schema)?;
    /// assert_eq!(world.get_value(wizard, "Mana", "")?.to_string(), "{now: 10, most: 50}");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn define(
        &mut self,
        description: &ComponentDescription,
    ) -> Result<ComponentType, ReflectError> {
        let component = ComponentType::define(description)?;
        let owner = ComponentType(self.catalog.components.get_or_add(component.0));
        if owner == component {
            Ok(component)
        } else {
            Err(ReflectError::name_taken(&description.name))
        }
    }

    /// Edits each saved value of an older version of a run-time component before it is read. Only
    /// a field that was removed, renamed or given another meaning needs this. As with
    /// [`migrate`](Self::migrate), each old version needs its own, straight to the present fields.
    ///
    /// Panics if `component` is a Rust type.
    #[track_caller]
    pub fn migrate_dynamic(
        mut self,
        component: ComponentType,
        version: u32,
        edit: impl Fn(&mut DynamicValue) -> Result<(), ValueError> + Send + Sync + 'static,
    ) -> Self {
        let key = component.0.type_id;
        assert!(key.record().is_some(), "`{component:?}` is a Rust type; use `Schema::migrate`");
        self.catalog.migrations.add_rewrite(key, version, Box::new(edit));
        self
    }

    /// The component with this stable name, of Rust or of a mod.
    pub fn component_type(&self, name: &str) -> Result<ComponentType, ReflectError> {
        let found = self.catalog.components.get(name);
        found.map(ComponentType).ok_or_else(|| ReflectError::UnknownComponent(name.to_owned()))
    }

    /// All of its components, sorted by name.
    pub fn component_types(&self) -> Vec<ComponentType> {
        let mut names: Vec<_> = self.catalog.components.names().collect();
        names.sort_unstable();
        names.into_iter().filter_map(|name| self.component_type(name).ok()).collect()
    }
}
