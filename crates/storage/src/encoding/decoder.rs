//! Where the reading of a value of format 2 has got to, and the steps that all types of value share.

use std::any::type_name;

use serde::de::{Deserializer, Error, Expected, IgnoredAny, Unexpected};

use super::cursor::{Cursor, Part, Parts};
use super::error::{MAX_DEPTH, ValueError};
use super::numbers::Number;
use super::shape::{Form, Kind, NodeId};

pub(super) type Read<T> = Result<T, ValueError>;

/// Why a value is being read, which decides what it may be taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Load,
    /// The game has said which fields that version had, so structs and tuples are alike.
    Migrate,
    /// The type that wrote it reads it back. Whatever it does is right, and is noted for later.
    Check,
    /// A person or a script gave it, so floats are rounded, and a list may stand for a struct.
    Edit,
}

pub(super) struct Decoder<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) purpose: Purpose,
    /// Where the next value belongs.
    pub(super) node: NodeId,
    depth: u32,
    /// Whether the last value was read to its end.
    is_whole: bool,
    /// Whether a value was passed over since this was last cleared.
    pub(super) has_ignored: bool,
    /// Whether the last key was the name of a field, and not a map's data.
    pub(super) has_read_a_name: bool,
    /// The fields that went to a type which does not list its own, and have yet to be checked.
    pub(super) buffered: Vec<(NodeId, &'a str)>,
    /// The next such field of this name is given twice.
    pub(super) repeated: Option<&'a str>,
}

impl<'a> Decoder<'a> {
    #[inline]
    pub(super) fn new(cursor: Cursor<'a>, purpose: Purpose) -> Self {
        Self {
            cursor,
            purpose,
            node: 0,
            depth: 0,
            is_whole: false,
            has_ignored: false,
            has_read_a_name: false,
            buffered: Vec::new(),
            repeated: None,
        }
    }

    /// Lets `read` at the value at `node`, and ends up behind that value.
    #[inline(always)]
    pub(super) fn read_at<T>(
        &mut self,
        node: NodeId,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        if self.depth == MAX_DEPTH {
            return Err(ValueError::too_deep());
        }
        let start = self.cursor.bytes;
        (self.node, self.depth, self.is_whole) = (node, self.depth + 1, false);
        let value = read(self);
        self.depth -= 1;
        // A type may swallow an error and fall back on a default. What follows must still be right.
        if !self.is_whole && value.is_ok() {
            self.cursor.bytes = start;
            self.skip(node)?;
        }
        value
    }

    #[cold]
    fn skip(&mut self, node: NodeId) -> Read<IgnoredAny> {
        self.read_at(node, |this| this.deserialize_any(IgnoredAny))
    }

    /// The form of the next value, for a type that is no `Option`: a `Some` is its content.
    #[inline]
    pub(super) fn form(&mut self) -> Read<&'a Form> {
        loop {
            let form = self.cursor.form(self.node)?;
            if form.kind != Kind::Some {
                return Ok(form);
            }
            self.node = form.inner;
        }
    }

    #[inline]
    pub(super) fn ended<T>(&mut self, value: Read<T>) -> Read<T> {
        self.is_whole = value.is_ok();
        value
    }

    /// Whether what is at `node` may be read in a way that is otherwise refused.
    pub(super) fn allows_loosely(&self, node: NodeId) -> bool {
        let is_loose = &self.cursor.shapes.nodes[node as usize].is_loose;
        is_loose.set(is_loose.get() || self.purpose == Purpose::Check);
        is_loose.get()
    }

    #[inline]
    pub(super) fn is_always(&self, kind: Kind) -> bool {
        self.cursor.shapes.nodes[self.node as usize].only.kind == kind
    }

    #[cold]
    pub(super) fn converted<T>(&mut self, convert: fn(Number) -> Option<T>) -> Read<T> {
        let form = self.form()?;
        let number = self.number(form)?.ok_or_else(|| self.mismatch(form, &type_name::<T>()))?;
        let rounded = || {
            let takes_fractions = convert(Number::Single(0.5)).is_some();
            (self.purpose == Purpose::Edit && takes_fractions).then_some(())?;
            convert(Number::Double(number.rounded()))
                .or_else(|| convert(number.rounded_to_single()?))
        };
        convert(number).or_else(rounded).ok_or_else(|| {
            ValueError::new(format_args!("{number} does not fit in `{}`", type_name::<T>()))
        })
    }

    /// JSON can only give a map's key, or a float that is not finite, as text.
    fn number(&mut self, form: &'a Form) -> Read<Option<Number>> {
        if self.purpose != Purpose::Edit || form.kind != Kind::Text {
            return self.cursor.number(form);
        }
        let text = self.cursor.bytes.text()?;
        let is_allowed = self.allows_loosely(self.node) || matches!(text, "NaN" | "inf" | "-inf");
        Ok(Number::parse(text).filter(|_| is_allowed))
    }

    #[cold]
    pub(super) fn flag(&mut self, expected: &dyn Expected) -> Read<bool> {
        let form = self.form()?;
        let is_key = self.purpose == Purpose::Edit && self.allows_loosely(self.node);
        let flag = match form.kind {
            Kind::Bool => Some(self.cursor.bytes.bool()?),
            Kind::Text if is_key => self.cursor.bytes.text()?.parse().ok(),
            _ => None,
        };
        flag.ok_or_else(|| self.mismatch(form, expected))
    }

    /// The parts of a value of this form, or an error if the type does not want that form.
    #[inline]
    pub(super) fn parts(
        &mut self,
        form: &Form,
        is_wanted: bool,
        expected: &dyn Expected,
    ) -> Read<Parts> {
        let parts = if is_wanted { self.cursor.parts(form)? } else { None };
        parts.ok_or_else(|| self.mismatch(form, expected))
    }

    #[inline]
    pub(super) fn closed<T>(&mut self, value: Read<T>, parts: Parts) -> Read<T> {
        self.is_whole = false;
        let value = value?;
        self.refuse_more(parts)?;
        self.ended(Ok(value))
    }

    #[inline]
    pub(super) fn refuse_more(&mut self, mut parts: Parts) -> Read<()> {
        match self.cursor.next_part(&mut parts)? {
            None => Ok(()),
            Some(Part { name: Some(name), .. }) => Err(self.unknown_field(name)),
            Some(_) => Err(self.miscount("more items were", " than the type takes")),
        }
    }

    /// The name of the next variant, and the node of its content.
    #[inline]
    pub(super) fn variant(&mut self, expected: &dyn Expected) -> Read<(&'a str, Option<NodeId>)> {
        let form = self.form()?;
        if form.kind == Kind::Variant {
            return Ok((&form.name, Some(form.inner)));
        }
        // In JSON a variant with content is a map of one entry.
        let is_map = form.kind == Kind::Map && self.cursor.bytes.count()? == 1;
        let name = if is_map { self.cursor.form(form.inner)? } else { form };
        let name = self.cursor.text(name)?.ok_or_else(|| self.mismatch(form, expected))?;
        Ok((name, is_map.then_some(form.next)))
    }

    #[cold]
    pub(super) fn mismatch(&self, form: &Form, expected: &dyn Expected) -> ValueError {
        let found = match (form.kind, self.purpose) {
            (Kind::Variant | Kind::UnitVariant, _) => format!("the variant `{}`", form.name),
            (Kind::U128 | Kind::I128 | Kind::F32 | Kind::F64, Purpose::Edit) => "a number".into(),
            (Kind::Unit | Kind::None, Purpose::Edit) => "null".into(),
            (Kind::Text, Purpose::Edit) => "text".into(),
            (Kind::Bytes, Purpose::Edit) => "bytes".into(),
            (kind, _) => format!("a {}{}", self.saved(), format!("{kind:?}").to_lowercase()),
        };
        ValueError::invalid_type(Unexpected::Other(&found), expected)
    }

    #[cold]
    pub(super) fn unknown_field(&self, name: &str) -> ValueError {
        ValueError::new(format_args!("the {}field `{name}` is not in the type", self.saved()))
    }

    /// The error that says how much was saved, or given.
    #[cold]
    pub(super) fn miscount(&self, what: &str, rest: &str) -> ValueError {
        let verb = if self.purpose == Purpose::Edit { "given" } else { "saved" };
        ValueError::new(format_args!("{what} {verb}{rest}"))
    }

    fn saved(&self) -> &'static str {
        if self.purpose == Purpose::Edit { "" } else { "saved " }
    }
}
