//! In every crate the modules form a stack: no import points upward, and none closes a cycle.
//!
//! The check reads paths. It does not see the call of a method that a higher module adds to a type.

mod modules;
mod rules;
mod samples;

use std::fs;

use crate::modules::Modules;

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

#[test]
fn the_modules_of_every_crate_form_a_stack() {
    let mut complaints = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap() {
        let entry = entry.unwrap();
        let (name, source) = (entry.file_name().into_string().unwrap(), entry.path().join("src"));
        if source.is_dir() {
            let modules = Modules::read(&|file| fs::read_to_string(source.join(file)).ok());
            let stack = STACKS.iter().find(|it| it.0 == name).map_or(&[][..], |it| it.1);
            for mut fault in rules::faults(&modules, stack) {
                fault.within.insert(0, name.clone());
                complaints.push(format!("in `{}`, {}", fault.within.join("::"), fault.message));
            }
        }
    }
    assert!(complaints.is_empty(), "\n{}", complaints.join("\n"));
}
