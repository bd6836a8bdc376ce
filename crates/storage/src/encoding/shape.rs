//! What the values of a type look like, which a save says once for all of them.
//!
//! A shape is a tree. Each node is a place in a type, and lists the forms that values took there.
//! Where there is a choice, a value begins with the number of its form. Elsewhere it is bare data.
//! The fields of a struct are a chain of nodes, so one that is sometimes left out is a fork in it.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

pub(super) type NodeId = u32;

/// Each value that has a field repeats its name once it is decoded, so this bounds that memory.
pub(crate) const MAX_NAME_BYTES: usize = 256;

/// The positions of the variants are part of format 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Kind {
    Unit,
    Bool,
    U8,
    U16,
    U32,
    U64,
    U128,
    I8,
    I16,
    I32,
    I64,
    I128,
    F32,
    F64,
    Char,
    Text,
    Bytes,
    None,
    Some,
    UnitVariant,
    Variant,
    List,
    Set,
    Map,
    Tuple,
    Struct,
    // The links of a tuple's or a struct's chain.
    Element,
    Field,
    End,
    /// The end of a chain of no links.
    Empty,
    /// Stands in a node that has no single form. No file holds it.
    #[serde(skip)]
    Tagged,
}

impl Kind {
    /// How many of a form's `inner` and `next` it uses.
    pub(super) fn children(self) -> u32 {
        match self {
            Self::Map | Self::Element | Self::Field => 2,
            Self::Some | Self::Variant | Self::List | Self::Set | Self::Tuple | Self::Struct => 1,
            _ => 0,
        }
    }

    /// Whether it is numbered even while it is the only one: it is one of several by nature, or it
    /// would take no bytes.
    fn is_a_choice(self) -> bool {
        matches!(self, Self::None | Self::Some | Self::UnitVariant | Self::Variant | Self::Empty)
    }
}

#[derive(Clone)]
pub(super) struct Form {
    pub(super) kind: Kind,
    /// Of a field or a variant.
    pub(super) name: Cow<'static, str>,
    /// The content, the item, the key, or the first link of the chain.
    pub(super) inner: NodeId,
    /// A map's value, or the next link of the chain.
    pub(super) next: NodeId,
}

impl Form {
    const fn bare(kind: Kind) -> Self {
        Self { kind, name: Cow::Borrowed(""), inner: 0, next: 0 }
    }
}

#[derive(Clone)]
pub(super) struct Node {
    /// The one form, or `Tagged` if values begin with the number of theirs. It is a copy, as a
    /// walk down a chain waits for each load in turn.
    pub(super) only: Form,
    pub(super) forms: Vec<Form>,
    /// Whether the type that wrote this reads it in a way that would otherwise be refused: it
    /// ignores the field, or takes a list for a struct.
    pub(super) is_loose: Cell<bool>,
    /// Fields that the chain from here is known to hold, all of them and in their order.
    known_fields: Cell<Option<&'static [&'static str]>>,
}

impl Node {
    pub(super) fn new(forms: Vec<Form>) -> Self {
        let mut node = Self {
            only: Form::bare(Kind::Tagged),
            forms: Vec::new(),
            is_loose: false.into(),
            known_fields: None.into(),
        };
        forms.into_iter().for_each(|form| node.add(form));
        node
    }

    pub(super) fn add(&mut self, form: Form) {
        let is_only = self.forms.is_empty() && !form.kind.is_a_choice();
        self.only = if is_only { form.clone() } else { Form::bare(Kind::Tagged) };
        self.forms.push(form);
    }

    #[inline]
    pub(super) fn is_tagged(&self) -> bool {
        self.only.kind == Kind::Tagged
    }
}

/// The shapes of all types in a save.
#[derive(Clone)]
pub(crate) struct Shapes {
    pub(super) nodes: Vec<Node>,
    /// By node, the buffered fields that are known not to be dropped.
    checked: RefCell<HashMap<NodeId, HashSet<String>>>,
}

impl Shapes {
    /// The node of each byte of a byte string. It is the first in every save.
    pub(super) const BYTE: NodeId = 0;

    /// Whether every struct whose chain starts at `link` has just these fields, in this order,
    /// and `also` holds. A yes is remembered.
    #[inline]
    pub(super) fn has_fields(
        &self,
        link: NodeId,
        fields: &'static [&'static str],
        also: fn() -> bool,
    ) -> bool {
        let known = self.nodes[link as usize].known_fields.get();
        known.is_some_and(|known| std::ptr::eq(known, fields))
            || also() && self.compare_fields(link, fields)
    }

    fn compare_fields(&self, first: NodeId, fields: &'static [&'static str]) -> bool {
        let form = |link: NodeId| &self.nodes[link as usize].only;
        let end = fields.iter().try_fold(form(first), |link, &name| {
            (link.kind == Kind::Field && link.name == name).then(|| form(link.next))
        });
        let is_alike = end.is_some_and(|end| end.kind == Kind::End);
        self.nodes[first as usize].known_fields.set(is_alike.then_some(fields));
        is_alike
    }

    pub(super) fn is_checked(&self, node: NodeId, name: &str) -> bool {
        self.checked.borrow().get(&node).is_some_and(|names| names.contains(name))
    }

    /// Returns whether that is news.
    pub(super) fn note_checked(&self, node: NodeId, name: &str) -> bool {
        self.checked.borrow_mut().entry(node).or_default().insert(name.to_owned())
    }

    /// For when a chain may have gained a fork.
    pub(super) fn forget_fields(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.known_fields.set(None));
    }
}

impl Default for Shapes {
    fn default() -> Self {
        Self { nodes: vec![Node::new(vec![Form::bare(Kind::U8)])], checked: RefCell::default() }
    }
}

/// [`Shapes`] as format 2 stores them.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedShapes {
    names: Vec<String>,
    /// From node 1 on: whether it is loose, and its forms.
    nodes: Vec<(bool, Vec<SavedForm>)>,
}

#[derive(Serialize, Deserialize)]
struct SavedForm {
    kind: Kind,
    name: u32,
    inner: NodeId,
    next: NodeId,
}

impl From<&Shapes> for SavedShapes {
    fn from(shapes: &Shapes) -> Self {
        let (mut names, mut numbers) = (Vec::new(), HashMap::new());
        let mut nodes = Vec::new();
        for node in &shapes.nodes[1..] {
            let forms = node.forms.iter().map(|&Form { kind, ref name, inner, next }| {
                let name = *numbers.entry(name).or_insert_with(|| {
                    names.push(name.to_string());
                    names.len() as u32 - 1
                });
                SavedForm { kind, name, inner, next }
            });
            nodes.push((node.is_loose.get(), forms.collect()));
        }
        Self { names, nodes }
    }
}

impl TryFrom<SavedShapes> for Shapes {
    type Error = &'static str;

    fn try_from(SavedShapes { names, nodes }: SavedShapes) -> Result<Self, Self::Error> {
        if names.iter().any(|name| name.len() > MAX_NAME_BYTES) {
            return Err("the name of a field is too long");
        }
        let last = nodes.len();
        let checked = |SavedForm { kind, name, inner, next }| {
            let name = names.get(name as usize).filter(|_| inner.max(next) as usize <= last);
            let name = name.ok_or("a shape refers to something that is not there")?;
            Ok(Form { kind, name: name.clone().into(), inner, next })
        };
        let mut shapes = Self::default();
        for (is_loose, forms) in nodes {
            let node = Node::new(forms.into_iter().map(checked).collect::<Result<_, _>>()?);
            shapes.nodes.push(Node { is_loose: is_loose.into(), ..node });
        }
        // Otherwise a value could take no bytes, and a few could stand for any number.
        let forms = shapes.nodes.iter().flat_map(|node| &node.forms);
        let mut chains = forms.filter(|form| matches!(form.kind, Kind::Struct | Kind::Tuple));
        if chains.any(|form| shapes.nodes[form.inner as usize].only.kind == Kind::End) {
            return Err("a shape ends before it begins");
        }
        Ok(shapes)
    }
}
