//! A place in bytes of format 2, and the steps by which their shapes lead through them.

use super::error::ValueError;
use super::numbers::Number;
use super::shape::{Form, Kind, NodeId, Shapes};
use super::wire::Unread;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) bytes: Unread<'a>,
    pub(super) shapes: &'a Shapes,
}

/// What is left of a compound value.
#[derive(Clone, Copy)]
pub(super) enum Parts {
    Chain {
        link: NodeId,
        is_first: bool,
    },
    /// `value` is used by maps alone.
    Counted {
        left: usize,
        item: NodeId,
        value: NodeId,
    },
}

impl Parts {
    pub(super) const NONE: Self = Self::Counted { left: 0, item: 0, value: 0 };

    pub(super) fn count(self) -> Option<usize> {
        match self {
            Self::Chain { .. } => None,
            Self::Counted { left, .. } => Some(left),
        }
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
        let node = &self.shapes.0[node as usize];
        let number = if node.is_tagged { self.bytes.varint()? } else { 0 };
        let form = usize::try_from(number).ok().and_then(|number| node.forms.get(number));
        form.ok_or_else(misshapen)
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
            Kind::F32 => Number::Float(f32::from_le_bytes(bytes.array()?).into()),
            Kind::F64 => Number::Float(f64::from_le_bytes(bytes.array()?)),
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
        let (item, value) = match form.kind {
            Kind::Struct | Kind::Tuple => {
                return Ok(Some(Parts::Chain { link: form.inner, is_first: true }));
            }
            Kind::Unit => return self.bytes.byte().map(|_| Some(Parts::NONE)),
            Kind::List | Kind::Set | Kind::Map => (form.inner, form.next),
            Kind::Bytes => (Shapes::BYTE, 0),
            _ => return Ok(None),
        };
        Ok(Some(Parts::Counted { left: self.bytes.count()?, item, value }))
    }

    #[inline]
    pub(super) fn next_part(&mut self, parts: &mut Parts) -> Result<Option<Part<'a>>, ValueError> {
        match parts {
            Parts::Counted { left: 0, .. } => Ok(None),
            Parts::Counted { left, item, .. } => {
                *left -= 1;
                Ok(Some(Part { name: None, node: *item }))
            }
            &mut Parts::Chain { link, is_first } => {
                let form = self.form(link)?;
                let name = match form.kind {
                    Kind::Field => Some(&*form.name),
                    Kind::Element => None,
                    Kind::End => {
                        *parts = Parts::NONE;
                        return if is_first { self.bytes.byte().map(|_| None) } else { Ok(None) };
                    }
                    _ => return Err(misshapen()),
                };
                *parts = Parts::Chain { link: form.next, is_first: false };
                Ok(Some(Part { name, node: form.inner }))
            }
        }
    }
}

#[cold]
pub(super) fn misshapen() -> ValueError {
    ValueError::new("a value does not have its shape")
}
