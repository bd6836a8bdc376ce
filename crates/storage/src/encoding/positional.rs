//! Reads values of format 1, which has no names: each is whatever its type asks for next.
//!
//! The bytes are postcard's. Its own reader has no limit on depth, nor on items of no bytes.

use std::cell::Cell;

use serde::de::value::U32Deserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::error::{MAX_DEPTH, ValueError};
use super::wire::{Unread, past_the_end};

type Read<T> = Result<T, ValueError>;

/// How many items a whole save may claim that it has no bytes for, as a `Vec<()>` does.
pub(super) const MAX_EMPTY_ITEMS: u64 = 1 << 24;

pub(super) struct Positional<'a> {
    pub(super) bytes: Unread<'a>,
    pub(super) empty_items_left: &'a Cell<u64>,
    pub(super) depth: u32,
}

impl Positional<'_> {
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == MAX_DEPTH {
            return Err(ValueError::too_deep());
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn count(&mut self) -> Read<usize> {
        let count = self.bytes.varint()?;
        if count > self.bytes.0.len() as u64 {
            let left = self.empty_items_left.get().checked_sub(count);
            self.empty_items_left.set(left.ok_or_else(past_the_end)?);
        }
        Ok(count as usize)
    }
}

macro_rules! scalars {
    ($($method:ident $visit:ident |$bytes:ident| $read:expr;)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            let $bytes = &mut self.bytes;
            visitor.$visit($read)
        }
    )*};
}

#[inline]
fn narrow<Wide, T: TryFrom<Wide>>(number: Wide) -> Read<T> {
    number.try_into().map_err(|_| ValueError::new("a number is too large for its type"))
}

impl<'de> Deserializer<'de> for &mut Positional<'_> {
    type Error = ValueError;

    scalars! {
        deserialize_bool visit_bool |bytes| bytes.bool()?;
        deserialize_u8 visit_u8 |bytes| bytes.byte()?;
        deserialize_u16 visit_u16 |bytes| narrow(bytes.varint()?)?;
        deserialize_u32 visit_u32 |bytes| narrow(bytes.varint()?)?;
        deserialize_u64 visit_u64 |bytes| bytes.varint()?;
        deserialize_u128 visit_u128 |bytes| bytes.wide_varint()?;
        deserialize_i8 visit_i8 |bytes| bytes.byte()? as i8;
        deserialize_i16 visit_i16 |bytes| narrow(bytes.signed()?)?;
        deserialize_i32 visit_i32 |bytes| narrow(bytes.signed()?)?;
        deserialize_i64 visit_i64 |bytes| bytes.signed()?;
        deserialize_i128 visit_i128 |bytes| bytes.wide_signed()?;
        deserialize_f32 visit_f32 |bytes| f32::from_le_bytes(bytes.array()?);
        deserialize_f64 visit_f64 |bytes| f64::from_le_bytes(bytes.array()?);
        deserialize_char visit_char |bytes| bytes.char()?;
        deserialize_str visit_str |bytes| bytes.text()?;
        deserialize_string visit_str |bytes| bytes.text()?;
        deserialize_bytes visit_bytes |bytes| bytes.bytes()?;
        deserialize_byte_buf visit_bytes |bytes| bytes.bytes()?;
    }

    serde::forward_to_deserialize_any!(identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Read<V::Value> {
        Err(ValueError::new("the type asks what was saved, and format 1 does not say"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.bytes.bool()? {
            self.nested(|this| visitor.visit_some(this))
        } else {
            visitor.visit_none()
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        self.nested(|this| visitor.visit_newtype_struct(this))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let count = self.count()?;
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, left: usize, visitor: V) -> Read<V::Value> {
        self.nested(|reader| visitor.visit_seq(Items { reader, left }))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let left = self.count()?;
        self.nested(|reader| visitor.visit_map(Items { reader, left }))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_enum(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

struct Items<'r, 'a> {
    reader: &'r mut Positional<'a>,
    left: usize,
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = ValueError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left.min(self.reader.bytes.0.len()))
    }
}

impl<'de> MapAccess<'de> for Items<'_, '_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        seed.deserialize(&mut *self.reader)
    }
}

impl<'de> EnumAccess<'de> for &mut Positional<'_> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        let position = U32Deserializer::<ValueError>::new(narrow(self.bytes.varint()?)?);
        Ok((seed.deserialize(position)?, self))
    }
}

impl<'de> VariantAccess<'de> for &mut Positional<'_> {
    type Error = ValueError;

    fn unit_variant(self) -> Read<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        self.nested(|this| seed.deserialize(this))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Read<V::Value> {
        self.deserialize_tuple(fields.len(), visitor)
    }
}
