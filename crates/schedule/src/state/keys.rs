//! The names under which a schedule's systems keep their state.
//!
//! A system's key comes from its own name and its schedule's. It has a place too, which counts only
//! where names clash. Only systems that agree in all of that are numbered in the order of adding.

use std::any::TypeId;
use std::collections::{BTreeSet, HashMap};

use throng_storage::__private::{SystemKey, without_paths};

use super::owner::{Identity, Owner};
use crate::plan::member::{Kind, Member, Members};
use crate::system::access::Keeps;
use crate::system::function::System;

/// The nodes that keep something in the world, each as an owner. `systems` is by node.
pub(crate) fn owners(
    schedule: Option<&str>,
    members: &Members,
    systems: &[&System],
) -> Vec<(usize, Owner)> {
    let prefix = schedule.map(|name| format!("{name}.")).unwrap_or_default();
    let (mut old_counts, mut counts) = (HashMap::new(), HashMap::new());
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    let mut owners = Vec::new();
    for (index, member) in members.all.iter().enumerate() {
        let guarded = member.node().map(|node| systems[node]);
        // The function plays no part for a set, or for a system that was given a name.
        let function = members.all[members.namesake(index)].node().map(|node| systems[node]);
        let function = function.filter(|it| !it.is_named);
        let name = function.map_or(member.name.to_owned(), |it| short_name(it.name));
        for &node in member.node().iter().chain(&member.conditions) {
            let (system, is_condition) = (systems[node], member.node() != Some(node));
            let kind = if is_condition { SystemKey::CONDITION } else { "" };
            let old_name = format!("{prefix}{}{kind}", short_name(member.name));
            let old_key = match next(&mut old_counts, old_name.clone()) {
                1 => old_name,
                nth => format!("{old_name}#{nth}"),
            };
            let Some(keeps) = system.access().keeps() else { continue };

            let is_shared = keeps == Keeps::LastRunForCommands;
            let kind = if is_shared { SystemKey::COMMANDS } else { kind };
            let name = format!("{prefix}{name}{kind}");
            let plugin = members.plugins.get(&node).map(|it| &**it);
            let place = place(plugin, member, function, is_condition.then_some(system));
            let function = function.filter(|_| !is_shared).map(|it| it.function_type);
            let copy = next(&mut counts, (name.clone(), place.clone(), function));
            let key = SystemKey { name: name.as_str().into(), place: place.as_str().into(), copy };
            namesakes
                .entry((name, place))
                .or_default()
                .push((owners.len(), likeness(members, member, guarded)));
            let owner = Owner {
                identity: Identity { key, function },
                old_key: SystemKey::parse(&old_key),
                name: member.name,
                keeps,
                goes_by_order: false,
                locals: system.access().locals.iter().flatten().copied().collect(),
            };
            owners.push((node, owner));
        }
    }
    for group in namesakes.values().filter(|group| group.iter().any(|it| it.1 != group[0].1)) {
        group.iter().for_each(|it| owners[it.0].1.goes_by_order = true);
    }
    owners
}

/// Equal for members that can swap their state and leave the future as it was.
#[derive(PartialEq)]
enum Likeness {
    CopyOf(TypeId),
    Unique(*const Member),
}

fn likeness(members: &Members, member: &Member, system: Option<&System>) -> Likeness {
    match system.filter(|it| is_plain(members, member) && !it.has_captures) {
        Some(system) => Likeness::CopyOf(system.function_type),
        None => Likeness::Unique(member),
    }
}

/// Whether it runs in every tick, and is in no named set.
fn is_plain(members: &Members, member: &Member) -> bool {
    let mut sets = member.sets.iter().map(|&it| &members.all[it]);
    member.conditions.is_empty()
        && sets.all(|set| matches!(set.kind, Kind::Tuple { .. }) && is_plain(members, set))
}

/// Counts one more of `key`, from 1.
fn next<K: Eq + std::hash::Hash>(counts: &mut HashMap<K, u64>, key: K) -> u64 {
    *counts.entry(key).and_modify(|count| *count += 1).or_insert(1)
}

/// A function's name without paths; a closure goes by the function that it was written in.
fn short_name(rust_name: &str) -> String {
    without_paths(&rust_name.replace("::{{closure}}", " closure"))
}

/// Tells functions of one name apart by their plugin, their module and their transition, closures
/// also by the types that they use, and the conditions of one system by their own names.
fn place(
    plugin: Option<&str>,
    member: &Member,
    function: Option<&System>,
    condition: Option<&System>,
) -> String {
    let plugin = plugin.map(|it| format!("{}::", it.replace(' ', "_")));
    let mut place = plugin.unwrap_or_default() + function.map_or("named", |it| module(it.name));
    if let Some(transition) = &member.scope.transition {
        place += &format!(" {transition}");
    }
    if let Kind::Tuple { goes_by: Some(_) } = member.kind {
        place += " tuple";
    }
    if let Some(closure) = function.filter(|it| it.name.ends_with("{{closure}}")) {
        let marked =
            |(name, writes)| format!("{}{}", if writes { "mut " } else { "" }, without_paths(name));
        let types: BTreeSet<_> = closure.access().types().map(marked).collect();
        place += &format!(" ({})", Vec::from_iter(types).join(", "));
    }
    if let Some(condition) = condition {
        place += &format!(" if {}", short_name(condition.name));
    }
    // A constant argument of a type can hold the marks that keys are written with.
    place.replace(['@', '#'], "_")
}

/// The path between the crate and the function; `crate` if there is none.
fn module(rust_name: &str) -> &str {
    let is_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    let path = rust_name.split(|letter| !is_path(letter)).next().unwrap_or_default();
    let inner = path.trim_end_matches(':').split_once("::").and_then(|it| it.1.rsplit_once("::"));
    inner.map_or("crate", |it| it.0)
}
