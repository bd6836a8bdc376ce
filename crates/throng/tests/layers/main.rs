//! In every crate the modules form a stack: no import points upward, and none closes a cycle.
//!
//! The check reads paths. It does not see the call of a method that a higher module adds to a type.

mod modules;
mod rules;
mod samples;

use std::fs;
use std::path::Path;

use crate::modules::Modules;

/// The crates whose top modules have a fixed order, from the bottom up.
const STACKS: &[(&str, &str)] = &[
    (
        "benches",
        "engine random components kernels side row score turns adapter checksum engines workloads \
         anatomy",
    ),
    ("htn", "mix tasks network plan search domain builder planner text"),
    ("inspector", "text crowd subject data time action panels inspector"),
    ("nav", "geometry grid spatial sight building map formats field search"),
    (
        "npc-sim",
        "base prelude map sight cell_tries places sites items jobs agents movement presentation intents bodies passages event_log actions behaviour \
         claims work saves pipeline embed simulation",
    ),
    (
        "schedule",
        "fixed_step system config plan state node registry costs executor probe errors report schedule inspection app __params",
    ),
    (
        "storage",
        "base parallel encoding types layout moves query parts world tools __derive __private",
    ),
];

#[test]
fn the_modules_of_every_crate_form_a_stack() {
    let mut complaints = Vec::new();
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let packages = fs::read_dir(crates).unwrap().map(|entry| entry.unwrap().path());
    for package in packages.chain([crates.with_file_name("benches")]) {
        let (name, source) = (package.file_name().unwrap().to_str().unwrap(), package.join("src"));
        if source.is_dir() {
            let modules = Modules::read(&|file| fs::read_to_string(source.join(file)).ok());
            let stack = STACKS.iter().find(|it| it.0 == name).map_or("", |it| it.1);
            let stack: Vec<_> = stack.split_whitespace().collect();
            for mut fault in rules::faults(&modules, &stack) {
                fault.within.insert(0, name.to_owned());
                complaints.push(format!("in `{}`, {}", fault.within.join("::"), fault.message));
            }
        }
    }
    assert!(complaints.is_empty(), "\n{}", complaints.join("\n"));
}
