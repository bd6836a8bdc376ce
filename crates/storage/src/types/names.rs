//! Stable names: those that types have in hashes and saves.

use std::any::type_name;

/// The Rust name of `T` without any module path: `Cooldown<Sword>`.
pub fn short_name<T: ?Sized>() -> String {
    without_paths(type_name::<T>())
}

/// A Rust name of a type or a function without any module path.
pub fn without_paths(rust_name: &str) -> String {
    let is_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    rust_name
        .split_inclusive(|letter| !is_path(letter))
        .map(|path| path.rsplit("::").next().unwrap_or(path))
        .collect()
}

/// Stands for the Rust name of every run-time component.
pub(crate) const RUN_TIME: &str = "a run-time component";

/// The stable names in use by one kind of type.
#[derive(Default)]
pub(crate) struct Names(hashbrown::HashMap<String, &'static str>);

impl Names {
    /// Call once for each type; panics if another type has the name.
    pub(crate) fn claim(&mut self, kind: &str, name: &str, rust_name: &'static str) {
        if let Some(owner) = self.0.get(name) {
            refuse_shared_name(kind, name, owner, rust_name);
        }
        self.0.insert(name.to_owned(), rust_name);
    }
}

#[track_caller]
pub(crate) fn refuse_shared_name(kind: &str, name: &str, first: &str, second: &str) -> ! {
    assert!(
        first != RUN_TIME && second != RUN_TIME,
        "two different {kind}s are named `{name}`, and at least one was defined at run time; give \
         it another name, or save the world and load it with a schema of the new definition"
    );
    panic!(
        "the {kind} types `{first}` and `{second}` are both named `{name}`; \
         give one another name with `#[{kind}(name = \"...\")]`"
    );
}

#[cfg(test)]
mod tests {
    #[test]
    fn short_names_lose_every_path() {
        assert_eq!(
            super::short_name::<Vec<(Option<String>, [u8; 2])>>(),
            "Vec<(Option<String>, [u8; 2])>"
        );
    }
}
