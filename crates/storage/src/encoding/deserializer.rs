//! Reads values of format 2 by name, into types that may have changed since they were saved.
//!
//! It accepts what `serde_json` would, except where that could lose or swap data: a field that the
//! type no longer has, a number that would be rounded, or a list taken for a struct.

use std::any::type_name;

use serde::de::{Deserializer, IgnoredAny, Visitor};

use super::cursor::{Parts, misshapen};
use super::decoder::{Decoder, Purpose, Read};
use super::error::ValueError;
use super::numbers::Number;
use super::shape::{Form, Kind};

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
            Kind::Variant => self.visit_variant_as_entry(form, visitor),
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
        let is_plain = self.is_always(Kind::Bool);
        let flag = if is_plain { self.cursor.bytes.bool()? } else { self.flag(&visitor)? };
        self.ended(visitor.visit_bool(flag))
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = self.form()?;
        let text = self.cursor.text(form)?.ok_or_else(|| self.mismatch(form, &visitor))?;
        self.ended(visitor.visit_char(text.parse().map_err(ValueError::new)?))
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let form = self.form()?;
        let text = self.cursor.text(form)?.ok_or_else(|| self.mismatch(form, &visitor))?;
        self.ended(visitor.visit_str(text))
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    /// A derive would take a number for the position of a field.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.has_read_a_name = true;
        let mut behind = self.cursor;
        let form = behind.form(self.node)?;
        let number = behind.number(form)?.filter(|_| self.allows_loosely(self.node));
        let value = match number.map(|it| (it.to_integer(), it.to_integer())) {
            Some((Some(natural), _)) => visitor.visit_u64(natural),
            Some((None, Some(negative))) => visitor.visit_i64(negative),
            _ => return self.deserialize_str(visitor),
        };
        self.cursor = behind;
        self.ended(value)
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
            let is_wanted = matches!(form.kind, Kind::Unit | Kind::Struct | Kind::Tuple)
                || self.purpose == Purpose::Edit;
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
        let is_wanted = matches!(form.kind, Kind::Map | Kind::Struct | Kind::Unit)
            || form.kind == Kind::List && self.purpose == Purpose::Edit;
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
            && (matches!(self.purpose, Purpose::Migrate | Purpose::Edit)
                || self.allows_loosely(self.node));
        let parts = self.parts(form, is_wanted, &visitor)?;
        self.visit_items(parts, visitor)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        self.visit_variant(visitor)
    }
}

impl<'a> Decoder<'a> {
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
