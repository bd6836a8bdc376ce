//! Which plugins an app has, and which of them is being built.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use throng_storage::__private::without_paths;

#[derive(Default)]
pub(super) struct Plugins {
    /// Each has the plugin that required it, until it is added in its own right.
    added: HashMap<Identity, Option<String>>,
    /// The name of the one that is being built.
    pub(super) current: Option<String>,
}

/// A plugin's name. The closures of one function share theirs, so they have their type too.
type Identity = (String, Option<TypeId>);

fn identity<P: 'static>(name: &str) -> Identity {
    (name.to_owned(), name.ends_with("{{closure}}").then(TypeId::of::<P>))
}

impl Plugins {
    pub(super) fn contains<P: 'static>(&self, name: &str) -> bool {
        self.added.contains_key(&identity::<P>(name))
    }

    /// Records a plugin that is added in its own right, and returns whether it has yet to be built.
    #[track_caller]
    pub(super) fn add<P: 'static>(&mut self, name: &str) -> bool {
        match self.added.get(&identity::<P>(name)) {
            Some(None) => panic!(
                "the plugin `{name}` is added twice; add it once, or with `App::require_plugin` \
                 where another plugin depends on it"
            ),
            Some(Some(dependent)) if size_of::<P>() > 0 => panic!(
                "the plugin `{name}` was already added for `{dependent}`, so these settings would \
                 be lost; add it before that"
            ),
            _ => self.added.insert(identity::<P>(name), None).is_none(),
        }
    }

    /// Records a dependency, and returns whether it has yet to be built.
    pub(super) fn require<P: 'static>(&mut self, name: &str) -> bool {
        let is_new = !self.contains::<P>(name);
        if is_new {
            let dependent = self.current.as_deref().unwrap_or("the app");
            self.added.insert(identity::<P>(name), Some(dependent.to_owned()));
        }
        is_new
    }

    /// What stands for the current plugin in its systems' keys: its name without the crate. A
    /// function or a type that is just called "plugin" goes by its module, or else by its crate.
    pub(super) fn key(&self) -> Option<Arc<str>> {
        let name = self.current.as_ref()?.replace("::{{closure}}", " closure");
        let name = name.strip_suffix("::plugin").or(name.strip_suffix("::Plugin")).unwrap_or(&name);
        let (path, arguments) = name.split_at(name.find('<').unwrap_or(name.len()));
        let path = path.split_once("::").map_or(path, |it| it.1);
        Some(format!("{path}{}", without_paths(arguments)).into())
    }
}
