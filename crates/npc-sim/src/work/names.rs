//! The part of the rules that names kinds of item and of job.

use std::fmt::Debug;

use super::handle_item::HandleItem;
use super::job_work::Work;
use crate::behaviour::Rules;
use crate::prelude::*;

impl<G: Game> Rules<G> {
    /// Adds a kind of item, and the action that handles items. Saves go by its number. Panics if it is
    /// there already.
    #[track_caller]
    pub fn item(mut self, kind: ItemKind, name: &'static str) -> Self {
        check_is_new(kind, name, self.item_kinds.insert(kind, name));
        self.action::<HandleItem>()
    }

    /// Adds a kind of job, and the action that works on jobs. Saves go by its number. Panics if it is
    /// there already.
    #[track_caller]
    pub fn job(mut self, kind: JobKind, name: &'static str) -> Self {
        check_is_new(kind, name, self.job_kinds.insert(kind, name));
        self.action::<Work>()
    }

    /// The name of a kind of item.
    pub fn item_name(&self, kind: ItemKind) -> Option<&'static str> {
        self.item_kinds.get(&kind).copied()
    }

    /// The name of a kind of job.
    pub fn job_name(&self, kind: JobKind) -> Option<&'static str> {
        self.job_kinds.get(&kind).copied()
    }
}

#[track_caller]
fn check_is_new(kind: impl Debug, name: &str, earlier: Option<&str>) {
    if let Some(earlier) = earlier {
        panic!("the kinds `{earlier}` and `{name}` are both {kind:?}; give each its own number");
    }
}
