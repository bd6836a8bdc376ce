//! In every crate the modules form a stack: no import points upward, and none closes a cycle.
//!
//! The check reads paths. It does not see the call of a method that a higher module adds to a type.

mod modules;
mod rules;
mod samples;

use std::fs;

use crate::modules::Modules;

/// The crates, and the folders of crates, whose modules form no stack yet.
const TANGLED: &[&str] = &["htn", "nav", "npc-sim", "scenarios", "viewer"];

/// The crates whose top modules have a fixed order, from the bottom up.
const STACKS: &[(&str, &[&str])] = &[
    (
        "schedule",
        &[
            "fixed_step",
            "system",
            "config",
            "plan",
            "state",
            "node",
            "registry",
            "executor",
            "report",
            "schedule",
        ],
    ),
    (
        "storage",
        &[
            "base",
            "parallel",
            "encoding",
            "types",
            "layout",
            "moves",
            "query",
            "parts",
            "world",
            "tools",
            "__derive",
            "__private",
        ],
    ),
];

/// Each fault of each crate, with the module in which it lies.
fn all_faults() -> Vec<(String, String)> {
    let mut all = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap() {
        let entry = entry.unwrap();
        let (name, source) = (entry.file_name().into_string().unwrap(), entry.path().join("src"));
        if source.is_dir() {
            let modules = Modules::read(&|file| fs::read_to_string(source.join(file)).ok());
            let stack = STACKS.iter().find(|it| it.0 == name).map_or(&[][..], |it| it.1);
            for mut fault in rules::faults(&modules, stack) {
                fault.within.insert(0, name.clone());
                all.push((fault.within.join("::"), fault.message));
            }
        }
    }
    all
}

fn lies_in(module: &str, folder: &str) -> bool {
    module.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

#[test]
fn the_modules_of_every_crate_form_a_stack_unless_it_is_listed() {
    let faults = all_faults();
    let unlisted = faults.iter().filter(|it| !TANGLED.iter().any(|listed| lies_in(&it.0, listed)));
    let clean = TANGLED.iter().filter(|listed| !faults.iter().any(|it| lies_in(&it.0, listed)));
    let complaints: Vec<_> = (unlisted.map(|(module, fault)| format!("in `{module}`, {fault}")))
        .chain(clean.map(|it| format!("`{it}` is clean; take it off the list `TANGLED`")))
        .collect();
    assert!(complaints.is_empty(), "\n{}", complaints.join("\n"));
}
