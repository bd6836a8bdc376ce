//! Hands a type the parts of a compound value: items, fields, entries, or a variant's content.

use serde::de::value::StrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::cursor::{Cursor, Part, Parts, misshapen};
use super::decoder::{Decoder, Purpose, Read};
use super::error::ValueError;
use super::shape::{Form, Kind, NodeId};

impl<'a> Decoder<'a> {
    #[inline]
    pub(super) fn visit_items<'de, V: Visitor<'de>>(
        &mut self,
        mut parts: Parts,
        visitor: V,
    ) -> Read<V::Value> {
        let value =
            visitor.visit_seq(Items { decoder: self, count: parts.left, parts: &mut parts });
        self.closed(value, parts)
    }

    #[inline]
    pub(super) fn visit_entries<'de, V: Visitor<'de>>(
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
    pub(super) fn visit_variant<'de, V: Visitor<'de>>(&mut self, visitor: V) -> Read<V::Value> {
        let (name, content) = self.variant(&visitor)?;
        visitor.visit_enum(Variant { decoder: self, name, content })
    }

    /// As JSON shows a variant with content, for a type that takes whatever comes.
    pub(super) fn visit_variant_as_entry<'de, V: Visitor<'de>>(
        &mut self,
        form: &'a Form,
        visitor: V,
    ) -> Read<V::Value> {
        let only = Some(Part { name: Some(&form.name), node: form.inner });
        visitor.visit_map(&mut Entries { only, ..Entries::new(self, Parts::NONE, None) })
    }
}

struct Items<'d, 'a> {
    decoder: &'d mut Decoder<'a>,
    parts: &'d mut Parts,
    /// How many there were at first.
    count: usize,
}

#[cold]
fn locate_item(error: ValueError, name: Option<&str>, purpose: Purpose, read: usize) -> ValueError {
    match name {
        Some(name) => error.within(name),
        None if purpose == Purpose::Edit => error.at(read - 1),
        None => error,
    }
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = ValueError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(item) = self.decoder.cursor.next_part(self.parts)? else { return Ok(None) };
        let value = self.decoder.read_at(item.node, |decoder| seed.deserialize(decoder));
        value.map(Some).map_err(|error| {
            locate_item(error, item.name, self.decoder.purpose, self.count - self.parts.left)
        })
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
    /// Whether entries that have no name are pairs in a list.
    are_pairs: bool,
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
        Self {
            decoder,
            parts,
            fields,
            key,
            key_at,
            only: None,
            are_pairs: parts.value.is_none(),
            again: None,
        }
    }

    #[cold]
    fn enter_pair(&mut self) -> Read<()> {
        let form = self.decoder.cursor.form(self.key.node)?;
        if form.kind != Kind::List || self.decoder.cursor.bytes.count()? != 2 {
            return Err(ValueError::new(
                "a list stands for a map only if it holds `[key, value]` pairs",
            ));
        }
        (self.key.node, self.parts.value) = (form.inner, Some(form.inner));
        Ok(())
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
                Err(self.decoder.unknown_field(name))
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
                if self.are_pairs {
                    self.enter_pair()?;
                }
                self.key_at = self.decoder.cursor;
                self.decoder.read_at(self.key.node, |decoder| seed.deserialize(decoder))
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
        let content = self.content.ok_or_else(|| self.decoder.miscount("no content was", ""));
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
