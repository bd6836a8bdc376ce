//! What it takes for a crate's modules to form a stack.

use std::collections::{BTreeMap, VecDeque};

use crate::modules::{Modules, Path};

/// An import, or a ring of them, that breaks the stack of one module's children.
pub struct Fault {
    pub within: Path,
    pub message: String,
}

/// For each child of one module, the siblings that it imports from, each with one such import.
type Graph = BTreeMap<String, BTreeMap<String, String>>;

/// A module stands above its children, and siblings form no cycle, where a folder counts with all
/// that is in it. `stack` lists the root's children from the bottom up, or is empty.
pub fn faults(modules: &Modules, stack: &[&str]) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut graphs = BTreeMap::<Path, Graph>::new();
    let height = |name: &String| {
        let height = stack.iter().position(|it| it == name);
        height.unwrap_or_else(|| panic!("the module `{name}` has no place in the crate's stack"))
    };
    for (from, to, written) in modules.imports() {
        let depth = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let (within, Some(importer)) = (from[..depth].to_vec(), from.get(depth)) else { continue };
        let import = format!("`{}` imports `{written}`", from.join("::"));
        let is_ranked = depth == 0 && !stack.is_empty();
        match to.get(depth).filter(|it| !is_ranked || height(it) < height(importer)) {
            Some(sibling) => {
                let edges = graphs.entry(within).or_default().entry(importer.clone()).or_default();
                edges.entry(sibling.clone()).or_insert(import);
            }
            None => faults.push(Fault { within, message: format!("upward: {import}") }),
        }
    }
    for (within, graph) in graphs {
        for cycle in graph.keys().filter_map(|start| shortest_cycle(&graph, start)) {
            faults.push(Fault { within: within.clone(), message: format!("cycle: {cycle}") });
        }
    }
    faults
}

/// Looks only at names after `start`, so that a cycle is found once.
fn shortest_cycle(graph: &Graph, start: &String) -> Option<String> {
    let mut seen = vec![start];
    let mut open = VecDeque::from([(start, Vec::new())]);
    while let Some((module, imports)) = open.pop_front() {
        for (next, import) in graph.get(module).into_iter().flatten() {
            let imports = [&imports[..], &[import.as_str()]].concat();
            if next == start {
                return Some(imports.join(", and "));
            } else if next > start && !seen.contains(&next) {
                seen.push(next);
                open.push_back((next, imports));
            }
        }
    }
    None
}
