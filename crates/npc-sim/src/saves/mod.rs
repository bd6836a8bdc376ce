//! Opening saves that were made under other rules, or by an earlier release.

pub(crate) mod format_1;
mod migration;
mod patch;
mod reloads;
#[cfg(test)]
mod tests;

pub use self::migration::{Format1Migration, Migration};
pub(crate) use self::patch::{PatchPlugin, SavedRules, follow_reloads, replace_domain};
