//! Reads a domain and its sub-domains, and builds it.

use std::collections::BTreeMap;

use super::blame::blame;
use super::file::{DomainFile, FileError};
use super::node::{Mistake, Name, Node, Read, parse};
use super::tasks::TaskReader;
use super::vocabulary::Vocabulary;
use crate::builder::DomainBuilder;
use crate::domain::Domain;
use crate::mix::{Fingerprint, mix};
use crate::tasks::Subtask;

/// How deep sub-domains can be plugged into each other.
const MAX_DEPTH: usize = 16;

/// How many bytes all plugs together can copy. A few lines that plug each level twice would
/// otherwise fill the memory.
const MAX_COPIED: usize = 64 << 20;

const KEYS: [&str; 8] =
    ["root", "domain", "version", "watch", "slots", "plug", "primitive", "compound"];

impl<State, Action, Argument> Vocabulary<State, Action, Argument>
where
    State: Clone + 'static,
    Action: Clone,
    Argument: Copy + Default + 'static,
{
    /// Builds the domain that a file describes. Its [fingerprint](Domain::fingerprint) changes with
    /// anything that the file means, and not with comments, layout or the order of tasks.
    ///
    /// # Errors
    /// The first mistake found, with its line.
    pub fn read(&self, file: &DomainFile) -> Result<Domain<State, Action, Argument>, FileError> {
        let domain = parse(file.text()).and_then(|tree| self.read_top(Node::top(&tree)));
        domain.map_err(|Mistake(offset, cause)| file.error(offset, cause))
    }

    fn read_top(&self, top: Node<'_>) -> Read<Domain<State, Action, Argument>> {
        top.allow(&KEYS)?;
        let sub_domains = top.entries_of("domain")?;
        let mut reader = DomainReader {
            vocabulary: self,
            in_file: sub_domains.iter().map(|&node| (node.key.text, node)).collect(),
            done: BTreeMap::new(),
            open: Vec::new(),
            copied: 0,
        };
        let Part { builder, words, .. } = reader.tasks(top)?;
        sub_domains.iter().try_for_each(|unused| reader.sub_domain(unused.key))?;
        let root = top.require("root", "the file, before its first `[…]`,")?.name()?;

        let names: Vec<_> = task_names(&builder).map(str::to_owned).collect();
        let mut domain = builder.build(root.text).map_err(|error| blame(&error, top, &names))?;
        domain.fingerprint = mix(mix(domain.fingerprint, words), self.version.into());
        Ok(domain)
    }
}

/// A domain or a sub-domain, with all that is plugged into it.
struct Part<State, Action, Argument> {
    builder: DomainBuilder<State, Action, Argument>,
    /// A sum of hashes, so that the order of tasks does not count.
    words: u64,
    /// The levels of sub-domains within it.
    depth: usize,
}

struct DomainReader<'a, State, Action, Argument> {
    vocabulary: &'a Vocabulary<State, Action, Argument>,
    in_file: BTreeMap<&'a str, Node<'a>>,
    done: BTreeMap<&'a str, Part<State, Action, Argument>>,
    /// The sub-domains that are being read, outermost first.
    open: Vec<&'a str>,
    copied: usize,
}

impl<'a, State, Action, Argument> DomainReader<'a, State, Action, Argument>
where
    State: Clone + 'static,
    Action: Clone,
    Argument: Copy + Default + 'static,
{
    fn tasks(&mut self, node: Node<'a>) -> Read<Part<State, Action, Argument>> {
        let (vocabulary, mut builder) = (self.vocabulary, Domain::builder());
        let (mut words, mut depth) = (0_u64, 0);
        let mut count = |hash: Fingerprint| words = words.wrapping_add(hash.0);
        let reader = |name: Name<'_>| TaskReader { vocabulary, words: hash_of(name.text) };

        if let Some(version) = node.get("version") {
            builder = builder.version(version.integer([0, u32::MAX])?);
        }
        for watch in node.list("watch") {
            let name = watch.name()?;
            builder = builder.watching(vocabulary.watches.find(name)?.clone());
            count(hash_of(name.text));
        }
        for slot in node.list("slots") {
            builder = builder.slot(slot.name()?.text);
        }
        for task in node.entries_of("primitive")? {
            let mut reader = reader(task.key);
            builder = builder.primitive(reader.primitive(task)?);
            count(reader.words);
        }
        for task in node.entries_of("compound")? {
            let mut reader = reader(task.key);
            builder = builder.compound(reader.compound(task)?);
            count(reader.words);
        }
        for plug in node.entries_of("plug")? {
            plug.allow(&["domain", "root"])?;
            let (slot, name) = (plug.key.text, plug.require("domain", "a plug")?.name()?);
            let root = plug.require("root", "a plug")?.name()?;
            self.sub_domain(name)?;
            let inner = &self.done[name.text];
            if !task_names(&inner.builder).any(|task| task == root.text) {
                return Err(root.unknown("task", task_names(&inner.builder)));
            }
            depth = depth.max(inner.depth + 1);
            if depth > MAX_DEPTH {
                return Err(too_deep(name));
            }
            self.copied = self.copied.saturating_add(bytes_to_copy(&inner.builder, slot));
            if self.copied > MAX_COPIED {
                let most = MAX_COPIED >> 20;
                return Err(name.mistake(format_args!("the plugs copy over {most} MiB of tasks")));
            }
            let mut hash = hash_of(slot);
            hash.number(inner.words);
            count(hash);
            builder = builder.plug(slot, inner.builder.clone(), root.text);
        }
        Ok(Part { builder, words, depth })
    }

    /// Sees to it that it is `done`.
    fn sub_domain(&mut self, name: Name<'a>) -> Read<()> {
        if !self.done.contains_key(name.text) {
            let part = self.new_sub_domain(name)?;
            self.done.insert(name.text, part);
        }
        Ok(())
    }

    fn new_sub_domain(&mut self, name: Name<'a>) -> Read<Part<State, Action, Argument>> {
        let (text, in_code) = (name.text, &self.vocabulary.domains);
        match (self.in_file.get(text).copied(), in_code.by_name.get(text)) {
            (None, None) => {
                Err(name.unknown("domain", in_code.names().chain(self.in_file.keys().copied())))
            }
            (None, Some(builder)) => {
                Ok(Part { builder: builder.clone(), words: hash_of(text).0, depth: 0 })
            }
            (Some(node), Some(_)) => Err(node
                .key
                .mistake(format_args!("the game has a domain `{text}`; rename this one"))),
            _ if self.open.contains(&text) => {
                Err(name.mistake(format_args!("the domain `{text}` is plugged into itself")))
            }
            _ if self.open.len() == MAX_DEPTH => Err(too_deep(name)),
            (Some(node), None) => {
                if let Some(root) = node.get("root") {
                    return Err(root.mistake("a sub-domain has no `root`; each plug names one"));
                }
                node.allow(&KEYS[2..])?;
                self.open.push(text);
                let part = self.tasks(node);
                self.open.pop();
                part
            }
        }
    }
}

/// Of tasks and slots.
fn task_names<State, Action, Argument>(
    builder: &DomainBuilder<State, Action, Argument>,
) -> impl Iterator<Item = &str> {
    (builder.primitives.iter().map(|task| &*task.name))
        .chain(builder.compounds.iter().map(|task| &*task.name))
        .chain(builder.slots.iter().map(String::as_str))
}

/// An estimate that is the same on every platform.
fn bytes_to_copy<State, Action, Argument>(
    builder: &DomainBuilder<State, Action, Argument>,
    slot: &str,
) -> usize {
    const ITEM: usize = 128;
    let methods = || builder.compounds.iter().flat_map(|task| &task.methods);
    let calls = methods().flat_map(|method| &method.subtasks).map(|subtask| match subtask {
        Subtask::Call { task, .. } => task.as_str(),
        Subtask::Pause => "",
    });
    let names = task_names(builder).chain(calls).chain(builder.watches.iter().map(|it| &*it.name));
    let of_primitives = (builder.primitives.iter())
        .map(|task| task.conditions.len() + task.executing_conditions.len() + task.effects.len());
    let items = of_primitives.chain(methods().map(|method| 1 + method.conditions.len()));
    (names.map(|name| ITEM + slot.len() + name.len()).chain(items.map(|count| ITEM * count)))
        .fold(0, usize::saturating_add)
}

fn hash_of(name: &str) -> Fingerprint {
    let mut hash = Fingerprint(0);
    hash.text(name);
    hash
}

fn too_deep(name: Name<'_>) -> Mistake {
    name.mistake(format_args!("domains are plugged into each other over {MAX_DEPTH} deep"))
}
