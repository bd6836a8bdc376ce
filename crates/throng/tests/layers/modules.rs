//! A crate's modules, and the module that defines what each of them imports.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Item;

/// The segments of a path. That of a module starts at the crate's root, which is empty.
pub type Path = Vec<String>;

/// Gives the text of a file by its path from `src`.
pub type Files<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Default)]
pub struct Modules {
    all: BTreeMap<Path, Module>,
    /// A `#[macro_export]` macro is named through the root, wherever it is defined.
    exported_macros: BTreeMap<String, Path>,
}

#[derive(Default)]
struct Module {
    defined: BTreeSet<String>,
    for_tests: BTreeSet<String>,
    /// The paths of its `use` items, each with the name that it binds; `*` for a glob.
    bindings: Vec<(Path, String)>,
    inline_paths: Vec<Path>,
}

impl Modules {
    /// Reads all modules under any features, but not those of tests.
    pub fn read(files: Files<'_>) -> Self {
        let root = files("lib.rs").or_else(|| files("main.rs")).expect("a crate has a root");
        let mut modules = Self::default();
        modules.add(Path::new(), parse(&root), files);
        modules
    }

    /// Each module with each that it imports from, and the path as it is written.
    pub fn imports(&self) -> impl Iterator<Item = (&Path, Path, String)> {
        self.all.iter().flat_map(move |(from, module)| {
            let paths = module.bindings.iter().map(|it| &it.0).chain(&module.inline_paths);
            paths.filter_map(move |path| Some((from, self.resolve(from, path)?, path.join("::"))))
        })
    }

    fn add(&mut self, path: Path, items: Vec<Item>, files: Files<'_>) {
        let mut module = Module::default();
        for item in items {
            // A module with a `path` is borrowed from another crate.
            if has_attribute(&item, "cfg(test)") || has_attribute(&item, "path=") {
                module.for_tests.extend(name_of(&item));
                continue;
            }
            if let Item::Macro(it) = &item
                && has_attribute(&item, "macro_export")
            {
                self.exported_macros
                    .extend(it.ident.iter().map(|it| (it.to_string(), path.clone())));
            }
            module.defined.extend(name_of(&item));
            match item {
                Item::Mod(child) => {
                    let path = [&path[..], &[child.ident.to_string()]].concat();
                    let items = child.content.map(|it| it.1).unwrap_or_else(|| {
                        let stem = path.join("/");
                        let text = files(&format!("{stem}.rs"));
                        let text = text.or_else(|| files(&format!("{stem}/mod.rs")));
                        parse(&text.unwrap_or_else(|| panic!("the module `{stem}` has no file")))
                    });
                    self.add(path, items, files);
                }
                Item::Use(it) => module.bindings.extend(paths_at(&list(it.tree.to_token_stream()))),
                other => find_inline_paths(other.to_token_stream(), &mut module.inline_paths),
            }
        }
        self.all.insert(path, module);
    }

    /// The module that `path` names, or that defines its item; `None` for another crate or a test.
    fn resolve(&self, from: &Path, path: &[String]) -> Option<Path> {
        let mut here = from.clone();
        for (nth, segment) in path.iter().enumerate() {
            let (module, rest) = (&self.all[&here], &path[nth + 1..]);
            let child = [&here[..], std::slice::from_ref(segment)].concat();
            // A binding such as `use name;` is that of another crate, and leads only to itself.
            let binding = module.bindings.iter().find(|it| it.1 == *segment && it.0[0] != it.1);
            match (segment.as_str(), binding) {
                ("crate", _) => here.clear(),
                ("super", _) => _ = here.pop(),
                ("self" | "*", _) => {}
                _ if self.all.contains_key(&child) => here = child,
                _ if module.defined.contains(segment) => break,
                (_, Some((bound, _))) => return self.resolve(&here, &[bound, rest].concat()),
                _ if nth == 0 || module.for_tests.contains(segment) => return None,
                _ => return Some(self.exporter(&here, &path[nth..]).unwrap_or(here)),
            }
        }
        Some(here)
    }

    /// Where an item is from that `here` has only as an exported macro, or through a glob.
    fn exporter(&self, here: &Path, item: &[String]) -> Option<Path> {
        if let Some(module) = self.exported_macros.get(&item[0]).filter(|_| here.is_empty()) {
            return Some(module.clone());
        }
        let globs = self.all[here].bindings.iter().filter(|it| it.1 == "*");
        globs.filter_map(|glob| self.resolve(here, &glob.0)).find_map(|source| {
            let is_below = source.len() > here.len();
            self.resolve(&source, item)
                .or_else(|| is_below.then(|| self.exporter(&source, item))?)
        })
    }
}

fn parse(text: &str) -> Vec<Item> {
    syn::parse_file(text).expect("the source parses").items
}

fn list(tokens: TokenStream) -> Vec<TokenTree> {
    tokens.into_iter().collect()
}

fn has_attribute(item: &Item, attribute: &str) -> bool {
    let tokens = list(item.to_token_stream());
    let mut attributes = tokens.chunks_exact(2).take_while(|it| is_punct(&it[0], '#'));
    attributes.any(|it| it[1].to_string().replace(' ', "").starts_with(&format!("[{attribute}")))
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(it) => &it.ident,
        Item::Enum(it) => &it.ident,
        Item::Fn(it) => &it.sig.ident,
        Item::Mod(it) => &it.ident,
        Item::Static(it) => &it.ident,
        Item::Struct(it) => &it.ident,
        Item::Trait(it) => &it.ident,
        Item::Type(it) => &it.ident,
        Item::Union(it) => &it.ident,
        _ => return None,
    };
    Some(name.to_string())
}

fn is_punct(token: &TokenTree, letter: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == letter)
}

/// Works on tokens, so that it also sees into macros and their calls.
fn find_inline_paths(tokens: TokenStream, found: &mut Vec<Path>) {
    let tokens = list(tokens);
    let is_root =
        |it: &TokenTree| matches!(it, TokenTree::Ident(it) if it == "crate" || it == "super");
    for (nth, token) in tokens.iter().enumerate() {
        let follows_super =
            nth >= 3 && is_root(&tokens[nth - 3]) && is_punct(&tokens[nth - 1], ':');
        match token {
            // A visibility such as `pub(in crate::a)` imports nothing.
            TokenTree::Ident(word) if word == "in" && nth == 0 => return,
            TokenTree::Group(group) => find_inline_paths(group.stream(), found),
            _ if is_root(token) && !follows_super => {
                let paths = paths_at(&tokens[nth..]).into_iter().map(|it| it.0);
                found.extend(paths.filter(|path| path.len() > 1));
            }
            _ => {}
        }
    }
}

/// The path or the tree of paths with which the tokens begin, and the name that each would bind.
fn paths_at(tokens: &[TokenTree]) -> Vec<(Path, String)> {
    match tokens {
        [TokenTree::Ident(name), colon, second, rest @ ..]
            if is_punct(colon, ':') && is_punct(second, ':') =>
        {
            let name = name.to_string();
            let mut paths = paths_at(rest);
            if paths.is_empty() {
                paths.push((Path::new(), name.clone()));
            }
            for (path, bound) in &mut paths {
                path.insert(0, name.clone());
                if bound == "self" {
                    bound.clone_from(&name);
                }
            }
            paths
        }
        [TokenTree::Ident(name), TokenTree::Ident(word), alias, ..] if word == "as" => {
            vec![(vec![name.to_string()], alias.to_string())]
        }
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            list(group.stream()).split(|it| is_punct(it, ',')).flat_map(paths_at).collect()
        }
        [last, ..] if matches!(last, TokenTree::Ident(_)) || is_punct(last, '*') => {
            vec![(vec![last.to_string()], last.to_string())]
        }
        _ => Vec::new(),
    }
}
