//! Reads values of format 2 by name, into types that may have changed since they were saved.
//!
//! It accepts what `serde_json` would, except where that could lose or swap data: a field that the
//! type no longer has, a number that would be rounded, or a list taken for a struct.

use std::any::type_name;

use serde::de::value::StrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, Expected, IgnoredAny, MapAccess, SeqAccess,
    Unexpected, VariantAccess, Visitor,
};

use super::cursor::{Cursor, Part, Parts, misshapen};
use super::error::{MAX_DEPTH, ValueError};
use super::numbers::Number;
use super::shape::{Form, Kind, NodeId};

type Read<T> = Result<T, ValueError>;

/// Why a value is being read, which decides what it may be taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Load,
    /// The game has said which fields that version had, so structs and tuples are alike.
    Migrate,
    /// The type that wrote it reads it back. Whatever it does is right, and is noted for later.
    Check,
}

pub(super) struct Decoder<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) purpose: Purpose,
    /// Where the next value belongs.
    node: NodeId,
    depth: u32,
    /// Whether the last value was read to its end.
    is_whole: bool,
    /// Whether a value was passed over since this was last cleared.
    has_ignored: bool,
    /// Whether the last key was the name of a field, and not a map's data.
    has_read_a_name: bool,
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
    fn form(&mut self) -> Read<&'a Form> {
        loop {
            let form = self.cursor.form(self.node)?;
            if form.kind != Kind::Some {
                return Ok(form);
            }
            self.node = form.inner;
        }
    }

    #[inline]
    fn ended<T>(&mut self, value: Read<T>) -> Read<T> {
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
    fn is_always(&self, kind: Kind) -> bool {
        self.cursor.shapes.nodes[self.node as usize].only.kind == kind
    }

    #[cold]
    fn converted<T>(&mut self, convert: fn(Number) -> Option<T>) -> Read<T> {
        let form = self.form()?;
        let number = self.cursor.number(form)?.ok_or_else(|| mismatch(form, &type_name::<T>()))?;
        convert(number).ok_or_else(|| {
            ValueError::new(format_args!("{number} does not fit in `{}`", type_name::<T>()))
        })
    }

    #[cold]
    fn expect(&mut self, kind: Kind, expected: &dyn Expected) -> Read<()> {
        let form = self.form()?;
        if form.kind == kind { Ok(()) } else { Err(mismatch(form, expected)) }
    }

    /// The parts of a value of this form, or an error if the type does not want that form.
    #[inline]
    fn parts(&mut self, form: &Form, is_wanted: bool, expected: &dyn Expected) -> Read<Parts> {
        let parts = if is_wanted { self.cursor.parts(form)? } else { None };
        parts.ok_or_else(|| mismatch(form, expected))
    }

    #[inline]
    fn visit_items<'de, V: Visitor<'de>>(
        &mut self,
        mut parts: Parts,
        visitor: V,
    ) -> Read<V::Value> {
        let value = visitor.visit_seq(Items { decoder: self, parts: &mut parts });
        self.closed(value, parts)
    }

    #[inline]
    fn visit_entries<'de, V: Visitor<'de>>(
        &mut self,
        parts: Parts,
        fields: Option<&'static [&'static str]>,
        visitor: V,
    ) -> Read<V::Value> {
        let mut entries = Entries::new(self, parts, fields);
        let value = visitor.visit_map(&mut entries);
        let parts = entries.parts;
        self.closed(value, parts)
    }

    #[inline]
    fn closed<T>(&mut self, value: Read<T>, parts: Parts) -> Read<T> {
        self.is_whole = false;
        let value = value?;
        self.refuse_more(parts)?;
        self.ended(Ok(value))
    }

    #[inline]
    fn refuse_more(&mut self, mut parts: Parts) -> Read<()> {
        match self.cursor.next_part(&mut parts)? {
            None => Ok(()),
            Some(Part { name: Some(name), .. }) => Err(unknown_field(name)),
            Some(_) => Err(ValueError::new("more items were saved than the type takes")),
        }
    }

    /// The name of the next variant, and the node of its content.
    #[inline]
    fn variant(&mut self, expected: &dyn Expected) -> Read<(&'a str, Option<NodeId>)> {
        let form = self.form()?;
        if form.kind == Kind::Variant {
            return Ok((&form.name, Some(form.inner)));
        }
        // In JSON a variant with content is a map of one entry.
        let is_map = form.kind == Kind::Map && self.cursor.bytes.count()? == 1;
        let name = if is_map { self.cursor.form(form.inner)? } else { form };
        let name = self.cursor.text(name)?.ok_or_else(|| mismatch(form, expected))?;
        Ok((name, is_map.then_some(form.next)))
    }

    /// Kept apart from the compounds, so that its many temporaries are off the stack as they nest.
    fn visit_scalar<'de, V: Visitor<'de>>(&mut self, form: &'a Form, visitor: V) -> Read<V::Value> {
        match form.kind {
            Kind::Unit => self.cursor.bytes.byte().and_then(|_| visitor.visit_unit()),
            Kind::None => visitor.visit_none(),
            Kind::Bool => visitor.visit_bool(self.cursor.bytes.bool()?),
            _ => match self.cursor.number(form)? {
                Some(Number::Single(number)) => visitor.visit_f32(number),
                Some(Number::Double(number)) => visitor.visit_f64(number),
                Some(Number::Natural(wide)) => match wide.try_into() {
                    Ok(number) => visitor.visit_u64(number),
                    Err(_) => visitor.visit_u128(wide),
                },
                Some(Number::Negative(wide)) => match wide.try_into() {
                    Ok(number) => visitor.visit_i64(number),
                    Err(_) => visitor.visit_i128(wide),
                },
                None => visitor.visit_str(self.cursor.text(form)?.ok_or_else(misshapen)?),
            },
        }
    }
}

#[cold]
fn mismatch(form: &Form, expected: &dyn Expected) -> ValueError {
    let saved = match form.kind {
        Kind::Variant | Kind::UnitVariant => format!("the variant `{}`", form.name),
        kind => format!("a saved {}", format!("{kind:?}").to_lowercase()),
    };
    ValueError::invalid_type(Unexpected::Other(&saved), expected)
}

#[cold]
pub(super) fn unknown_field(name: &str) -> ValueError {
    ValueError::new(format_args!("the saved field `{name}` is not in the type"))
}

macro_rules! numbers {
    ($($method:ident $visit:ident $kind:ident $convert:ident |$bytes:ident| $read:expr;)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            let number = if self.is_always(Kind::$kind) {
                let $bytes = &mut self.cursor.bytes;
                $read.try_into().map_err(|_| misshapen())?
            } else {
                self.converted(Number::$convert)?
            };
            self.ended(visitor.$visit(number))
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'_> {
    type Error = ValueError;

    numbers! {
        deserialize_u8 visit_u8 U8 to_integer |bytes| bytes.byte()?;
        deserialize_u16 visit_u16 U16 to_integer |bytes| bytes.varint()?;
        deserialize_u32 visit_u32 U32 to_integer |bytes| bytes.varint()?;
        deserialize_u64 visit_u64 U64 to_integer |bytes| bytes.varint()?;
        deserialize_u128 visit_u128 U128 to_integer |bytes| bytes.wide_varint()?;
        deserialize_i8 visit_i8 I8 to_integer |bytes| i8::from_le_bytes(bytes.array()?);
        deserialize_i16 visit_i16 I16 to_integer |bytes| bytes.signed()?;
        deserialize_i32 visit_i32 I32 to_integer |bytes| bytes.signed()?;
        deserialize_i64 visit_i64 I64 to_integer |bytes| bytes.signed()?;
        deserialize_i128 visit_i128 I128 to_integer |bytes| bytes.wide_signed()?;
        deserialize_f32 visit_f32 F32 to_f32 |bytes| f32::from_le_bytes(bytes.array()?);
        deserialize_f64 visit_f64 F64 to_f64 |bytes| f64::from_le_bytes(bytes.array()?);
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = self.cursor.form(self.node)?;
        match form.kind {
            Kind::Some => self.read_at(form.inner, |this| visitor.visit_some(this)),
            Kind::Variant => {
                let only = Some(Part { name: Some(&form.name), node: form.inner });
                visitor.visit_map(&mut Entries { only, ..Entries::new(self, Parts::NONE, None) })
            }
            Kind::Struct | Kind::Map => {
                let parts = self.parts(form, true, &visitor)?;
                self.visit_entries(parts, None, visitor)
            }
            Kind::Tuple | Kind::List | Kind::Set | Kind::Bytes => {
                let parts = self.parts(form, true, &visitor)?;
                self.visit_items(parts, visitor)
            }
            _ => {
                let value = self.visit_scalar(form, visitor);
                self.ended(value)
            }
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let buffered = self.buffered.len();
        self.deserialize_any(IgnoredAny)?;
        self.buffered.truncate(buffered);
        self.has_ignored = true;
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if !self.is_always(Kind::Bool) {
            self.expect(Kind::Bool, &visitor)?;
        }
        let value = visitor.visit_bool(self.cursor.bytes.bool()?);
        self.ended(value)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = self.form()?;
        let text = self.cursor.text(form)?.ok_or_else(|| mismatch(form, &visitor))?;
        self.ended(visitor.visit_char(text.parse().map_err(ValueError::new)?))
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = self.form()?;
        let text = self.cursor.text(form)?.ok_or_else(|| mismatch(form, &visitor))?;
        self.ended(visitor.visit_str(text))
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    /// A derive would take a number for the position of a field.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = { self.cursor }.form(self.node)?;
        self.has_read_a_name = true;
        if matches!(form.kind, Kind::Text | Kind::UnitVariant) || !self.allows_loosely(self.node) {
            return self.deserialize_str(visitor);
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = self.form()?;
        if matches!(form.kind, Kind::Bytes | Kind::Text) {
            let value = visitor.visit_bytes(self.cursor.bytes.bytes()?);
            return self.ended(value);
        }
        let parts = self.parts(form, matches!(form.kind, Kind::List | Kind::Tuple), &visitor)?;
        self.visit_items(parts, visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let start = self.cursor.bytes;
        let form = self.cursor.form(self.node)?;
        let content = match form.kind {
            Kind::Some => form.inner,
            Kind::None | Kind::Unit => {
                self.cursor.parts(form)?;
                return self.ended(visitor.visit_none());
            }
            // The field has become optional.
            _ => {
                self.cursor.bytes = start;
                self.node
            }
        };
        self.read_at(content, |this| visitor.visit_some(this))
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = self.form()?;
        if form.kind != Kind::None {
            let is_wanted = matches!(form.kind, Kind::Unit | Kind::Struct | Kind::Tuple);
            let parts = self.parts(form, is_wanted, &visitor)?;
            self.refuse_more(parts)?;
        }
        self.ended(visitor.visit_unit())
    }

    #[inline]
    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        self.deserialize_unit(visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Read<V::Value> {
        // It asks for a newtype, and takes only the struct that it wrote.
        if name == "$serde_json::private::RawValue" {
            return self.deserialize_map(visitor);
        }
        self.read_at(self.node, |this| visitor.visit_newtype_struct(this))
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = self.form()?;
        let is_wanted = match form.kind {
            Kind::List | Kind::Set | Kind::Tuple | Kind::Bytes | Kind::Unit => true,
            kind => kind == Kind::Struct && self.purpose == Purpose::Migrate,
        };
        let parts = self.parts(form, is_wanted, &visitor)?;
        self.visit_items(parts, visitor)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_seq(visitor)
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_seq(visitor)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = self.form()?;
        let is_wanted = matches!(form.kind, Kind::Map | Kind::Struct | Kind::Unit);
        let parts = self.parts(form, is_wanted, &visitor)?;
        self.visit_entries(parts, None, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        let form = self.form()?;
        // Where nothing has changed, no name is matched. Only a derive is sure to take a list too.
        let is_derived = || type_name::<V>().contains("::__Visitor");
        if form.kind == Kind::Struct
            && self.cursor.shapes.has_fields(form.inner, fields, is_derived)
        {
            return self.visit_items(Parts::chain(form.inner), visitor);
        }
        if matches!(form.kind, Kind::Struct | Kind::Map | Kind::Unit) {
            let parts = self.parts(form, true, &visitor)?;
            return self.visit_entries(parts, Some(fields), visitor);
        }
        let is_wanted = matches!(form.kind, Kind::Tuple | Kind::List)
            && (self.purpose == Purpose::Migrate || self.allows_loosely(self.node));
        let parts = self.parts(form, is_wanted, &visitor)?;
        self.visit_items(parts, visitor)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        let (name, content) = self.variant(&visitor)?;
        visitor.visit_enum(Variant { decoder: self, name, content })
    }
}

struct Items<'d, 'a> {
    decoder: &'d mut Decoder<'a>,
    parts: &'d mut Parts,
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = ValueError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(item) = self.decoder.cursor.next_part(self.parts)? else { return Ok(None) };
        let value = self.decoder.read_at(item.node, |decoder| seed.deserialize(decoder));
        value.map(Some).map_err(|error| item.name.into_iter().fold(error, ValueError::within))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.parts.count()
    }
}

/// The fields of a struct, the entries of a map, or a variant as one entry.
struct Entries<'d, 'a> {
    decoder: &'d mut Decoder<'a>,
    parts: Parts,
    /// The type's own fields, if it has listed them.
    fields: Option<&'static [&'static str]>,
    /// The key that was read last, and where it began.
    key: Part<'a>,
    key_at: Cursor<'a>,
    only: Option<Part<'a>>,
    /// Where the entry began that has to be given again.
    again: Option<(Cursor<'a>, Parts)>,
}

impl<'d, 'a> Entries<'d, 'a> {
    #[inline]
    fn new(
        decoder: &'d mut Decoder<'a>,
        parts: Parts,
        fields: Option<&'static [&'static str]>,
    ) -> Self {
        let (key, key_at) = (Part { name: None, node: 0 }, decoder.cursor);
        Self { decoder, parts, fields, key, key_at, only: None, again: None }
    }

    /// For the field whose key has just been read, from `start`.
    fn note_buffered(&mut self, start: (Cursor<'a>, Parts)) {
        let Some(name) = self.name() else { return };
        if self.decoder.repeated.take_if(|it| *it == name).is_some() {
            self.again = Some(start);
        } else if !start.0.shapes.is_checked(self.key.node, name) {
            self.decoder.buffered.push((self.key.node, name));
        }
    }

    #[cold]
    fn name(&self) -> Option<&'a str> {
        let mut cursor = self.key_at;
        self.key.name.or_else(|| {
            let form = cursor.form(self.key.node).ok()?;
            cursor.text(form).ok()?
        })
    }

    /// A derive passes over a field that it does not know, whose data would be lost in silence.
    #[cold]
    fn refuse_if_unknown(&mut self, node: NodeId) -> Read<()> {
        self.decoder.has_ignored = false;
        match (self.name(), self.fields) {
            (Some(name), Some(fields))
                if !fields.contains(&name) && !self.decoder.allows_loosely(node) =>
            {
                Err(unknown_field(name))
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn locate(&self, error: ValueError) -> ValueError {
        self.name().into_iter().fold(error, ValueError::within)
    }
}

impl<'de> MapAccess<'de> for Entries<'_, '_> {
    type Error = ValueError;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        if let Some(start) = self.again.take() {
            (self.decoder.cursor, self.parts) = start;
        }
        let start = (self.decoder.cursor, self.parts);
        let next = self.decoder.cursor.next_part(&mut self.parts)?;
        let Some(key) = next.or_else(|| self.only.take()) else { return Ok(None) };
        self.key = key;
        self.decoder.has_read_a_name = next.is_some_and(|it| it.name.is_some());
        let value = match key.name {
            Some(name) => seed.deserialize(StrDeserializer::new(name)),
            None => {
                self.key_at = self.decoder.cursor;
                self.decoder.read_at(key.node, |decoder| seed.deserialize(decoder))
            }
        };
        if self.decoder.has_read_a_name && self.fields.is_none() {
            self.note_buffered(start);
        }
        value.map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        let node = if self.key.name.is_some() { Some(self.key.node) } else { self.parts.value };
        let node = node.ok_or_else(misshapen)?;
        let value = self.decoder.read_at(node, |decoder| seed.deserialize(decoder));
        let value = value.map_err(|error| self.locate(error))?;
        if self.decoder.has_ignored {
            self.refuse_if_unknown(node)?;
        }
        Ok(value)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.parts.count()
    }
}

struct Variant<'d, 'a> {
    decoder: &'d mut Decoder<'a>,
    name: &'a str,
    content: Option<NodeId>,
}

impl<'a> Variant<'_, 'a> {
    #[inline]
    fn read<T>(self, read: impl FnOnce(&mut Decoder<'a>) -> Read<T>) -> Read<T> {
        let content = self.content.ok_or_else(|| ValueError::new("no content was saved"));
        let value = content.and_then(|content| self.decoder.read_at(content, read));
        self.decoder.ended(value.map_err(|error| error.within(self.name)))
    }
}

impl<'de> EnumAccess<'de> for Variant<'_, '_> {
    type Error = ValueError;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<ValueError>::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, '_> {
    type Error = ValueError;

    #[inline]
    fn unit_variant(self) -> Read<()> {
        match self.content {
            None => self.decoder.ended(Ok(())),
            Some(_) => self.newtype_variant(),
        }
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        self.read(|decoder| seed.deserialize(decoder))
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        self.read(|decoder| decoder.deserialize_seq(visitor))
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        if self.content.is_none() {
            let value = self.decoder.visit_entries(Parts::NONE, Some(fields), visitor);
            return value.map_err(|error| error.within(self.name));
        }
        self.read(|decoder| decoder.deserialize_struct("", fields, visitor))
    }
}
