//! Turns a [`DynamicValue`] into a value of a type.
//!
//! It is written as a save would hold it and read by the decoder of saves, so a type needs no
//! further copy of its `Deserialize`, and a field that it would drop is noticed in the same way.

use super::dynamic::{Data, DynamicValue};
use super::error::{MAX_DEPTH, ValueError};
use super::shape::{Form, Kind, Node, NodeId, Shapes};
use super::wire::{put_varint, put_wide_varint, zigzag};

/// One value in format 2. Each part of it has a form of its own, so no form is searched for.
pub(super) struct Given {
    pub(super) bytes: Vec<u8>,
    pub(super) shapes: Shapes,
    pub(super) root: NodeId,
}

impl Given {
    pub(super) fn new(value: &DynamicValue) -> Result<Self, ValueError> {
        let mut given = Self { bytes: Vec::new(), shapes: Shapes::default(), root: 0 };
        given.root = given.add_node(false);
        given.write(given.root, value, 0).map(|()| given)
    }

    fn add_node(&mut self, is_key: bool) -> NodeId {
        let node = Node::new(Vec::new());
        node.is_loose.set(is_key);
        self.shapes.nodes.push(node);
        self.shapes.nodes.len() as NodeId - 1
    }

    /// Says which form comes at `node`, and returns that form's `inner` and `next`.
    fn begin(&mut self, node: NodeId, kind: Kind, name: &str) -> (NodeId, NodeId) {
        let inner = if kind.children() > 0 { self.add_node(kind == Kind::Map) } else { 0 };
        let next = if kind.children() > 1 { self.add_node(false) } else { 0 };
        let forms = &mut self.shapes.nodes[node as usize].forms;
        put_varint(&mut self.bytes, forms.len() as u64);
        forms.push(Form { kind, name: name.to_owned().into(), inner, next });
        (inner, next)
    }

    fn write(&mut self, node: NodeId, value: &DynamicValue, depth: u32) -> Result<(), ValueError> {
        if depth == MAX_DEPTH {
            return Err(ValueError::too_deep());
        }
        let (kind, name) = match &value.0 {
            Data::Unit => (Kind::Unit, ""),
            Data::Bool(_) => (Kind::Bool, ""),
            Data::Negative(_) => (Kind::I128, ""),
            Data::Natural(_) => (Kind::U128, ""),
            Data::Single(_) => (Kind::F32, ""),
            Data::Double(_) => (Kind::F64, ""),
            Data::Text(_) => (Kind::Text, ""),
            Data::Bytes(_) => (Kind::Bytes, ""),
            Data::Optional(None) => (Kind::None, ""),
            Data::Optional(Some(_)) => (Kind::Some, ""),
            Data::Variant(name, None) => (Kind::UnitVariant, &**name),
            Data::Variant(name, Some(_)) => (Kind::Variant, &**name),
            Data::List(_) | Data::Set(_) => (Kind::List, ""),
            Data::Map(_) | Data::Struct(_) => (Kind::Map, ""),
        };
        let (inner, next) = self.begin(node, kind, name);
        match &value.0 {
            Data::Unit => self.bytes.push(0),
            &Data::Bool(it) => self.bytes.push(it.into()),
            &Data::Negative(it) => put_wide_varint(&mut self.bytes, zigzag(it)),
            &Data::Natural(it) => put_wide_varint(&mut self.bytes, it),
            Data::Single(bits) => self.bytes.extend(bits.to_le_bytes()),
            Data::Double(bits) => self.bytes.extend(bits.to_le_bytes()),
            Data::Text(it) => self.counted(it.as_bytes()),
            Data::Bytes(it) => self.counted(it),
            Data::Optional(content) | Data::Variant(_, content) => {
                content.iter().try_for_each(|it| self.write(inner, it, depth + 1))?;
            }
            Data::List(items) | Data::Set(items) => {
                put_varint(&mut self.bytes, items.len() as u64);
                items.iter().try_for_each(|it| self.write(inner, it, depth + 1))?;
            }
            Data::Map(entries) => {
                put_varint(&mut self.bytes, entries.len() as u64);
                for (key, value) in entries {
                    self.write(inner, key, depth + 1)?;
                    self.write(next, value, depth + 1)?;
                }
            }
            Data::Struct(fields) => {
                put_varint(&mut self.bytes, fields.len() as u64);
                for (name, value) in fields {
                    self.begin(inner, Kind::Text, "");
                    self.counted(name.as_bytes());
                    self.write(next, value, depth + 1)?;
                }
            }
        }
        Ok(())
    }

    fn counted(&mut self, bytes: &[u8]) {
        put_varint(&mut self.bytes, bytes.len() as u64);
        self.bytes.extend_from_slice(bytes);
    }
}
