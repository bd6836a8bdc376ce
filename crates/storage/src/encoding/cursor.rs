//! A place in bytes of format 2, and the steps by which their shapes lead through them.

use super::error::ValueError;
use super::numbers::Number;
use super::shape::{Form, Kind, Node, NodeId, Shapes};
use super::wire::Unread;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) bytes: Unread<'a>,
    pub(super) shapes: &'a Shapes,
}

/// What is left of a compound value: a number of like items, or else a chain.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub(super) left: usize,
    /// Of each item or key, or the next link.
    node: NodeId,
    /// Of each value of a map.
    pub(super) value: Option<NodeId>,
    is_chain: bool,
}

impl Parts {
    pub(super) const NONE: Self = Self { left: 0, node: 0, value: None, is_chain: false };

    #[inline]
    pub(super) fn chain(link: NodeId) -> Self {
        Self { node: link, is_chain: true, ..Self::NONE }
    }

    #[inline]
    pub(super) fn count(self) -> Option<usize> {
        (!self.is_chain).then_some(self.left)
    }
}

/// One field, element, item or entry.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    /// Of a field.
    pub(super) name: Option<&'a str>,
    /// Of the value, or of a map's key.
    pub(super) node: NodeId,
}

impl<'a> Cursor<'a> {
    /// The form of the value that comes next, which belongs at `node`.
    #[inline]
    pub(super) fn form(&mut self, node: NodeId) -> Result<&'a Form, ValueError> {
        let node = &self.shapes.nodes[node as usize];
        if node.is_tagged() { self.tagged_form(node) } else { Ok(&node.only) }
    }

    fn tagged_form(&mut self, node: &'a Node) -> Result<&'a Form, ValueError> {
        let number = usize::try_from(self.bytes.varint()?).ok();
        number.and_then(|number| node.forms.get(number)).ok_or_else(misshapen)
    }

    /// `None`, with nothing read, if the form is not that of a number. So too for those below.
    pub(super) fn number(&mut self, form: &Form) -> Result<Option<Number>, ValueError> {
        let bytes = &mut self.bytes;
        Ok(Some(match form.kind {
            Kind::U8 => Number::Natural(bytes.byte()?.into()),
            Kind::U16 | Kind::U32 | Kind::U64 => Number::Natural(bytes.varint()?.into()),
            Kind::U128 => Number::Natural(bytes.wide_varint()?),
            Kind::I8 => i128::from(bytes.byte()? as i8).into(),
            Kind::I16 | Kind::I32 | Kind::I64 | Kind::I128 => bytes.wide_signed()?.into(),
            Kind::F32 => Number::Single(f32::from_le_bytes(bytes.array()?)),
            Kind::F64 => Number::Double(f64::from_le_bytes(bytes.array()?)),
            _ => return Ok(None),
        }))
    }

    #[inline]
    pub(super) fn text(&mut self, form: &'a Form) -> Result<Option<&'a str>, ValueError> {
        match form.kind {
            Kind::Text | Kind::Char => self.bytes.text().map(Some),
            Kind::UnitVariant => Ok(Some(&form.name)),
            _ => Ok(None),
        }
    }

    #[inline]
    pub(super) fn parts(&mut self, form: &Form) -> Result<Option<Parts>, ValueError> {
        let (node, value) = match form.kind {
            Kind::Struct | Kind::Tuple => return Ok(Some(Parts::chain(form.inner))),
            Kind::Unit => return self.bytes.byte().map(|_| Some(Parts::NONE)),
            Kind::List | Kind::Set => (form.inner, None),
            Kind::Map => (form.inner, Some(form.next)),
            Kind::Bytes => (Shapes::BYTE, None),
            _ => return Ok(None),
        };
        Ok(Some(Parts { left: self.bytes.count()?, node, value, is_chain: false }))
    }

    #[inline(always)]
    pub(super) fn next_part(&mut self, parts: &mut Parts) -> Result<Option<Part<'a>>, ValueError> {
        if parts.left > 0 {
            parts.left -= 1;
            return Ok(Some(Part { name: None, node: parts.node }));
        } else if !parts.is_chain {
            return Ok(None);
        }
        let form = self.form(parts.node)?;
        let name = match form.kind {
            Kind::Field => Some(&*form.name),
            Kind::Element => None,
            _ => {
                parts.is_chain = false;
                let is_end = matches!(form.kind, Kind::End | Kind::Empty);
                return if is_end { Ok(None) } else { Err(misshapen()) };
            }
        };
        parts.node = form.next;
        Ok(Some(Part { name, node: form.inner }))
    }
}

#[cold]
pub(super) fn misshapen() -> ValueError {
    ValueError::new("a value does not have its shape")
}
