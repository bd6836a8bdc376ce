//! Making a [`DynamicValue`] from Rust's values or any serde format, and getting values out of one.

use std::fmt;

use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::dynamic::{Data, DynamicValue};
use super::error::ValueError;
use super::numbers::Number;
use super::values::{decode, read_given};
use crate::Entity;

impl DynamicValue {
    /// The value of anything that serializes.
    pub fn new(value: &(impl Serialize + ?Sized)) -> Result<Self, ValueError> {
        Self::written(&|encoder, shape| encoder.write_at(shape, value)).map(Self::sorted)
    }

    /// A variant of an enum, with its content.
    pub fn variant(name: impl Into<String>, content: impl Into<Self>) -> Self {
        Self(Data::Variant(name.into(), Some(Box::new(content.into()))))
    }

    /// The value as a `T`. A number must fit, and is rounded only to become a float.
    pub fn to<T: DeserializeOwned>(&self) -> Result<T, ValueError> {
        read_given(self, decode)
    }

    /// Whether it is `()`, `None` or JSON's `null`.
    pub fn is_null(&self) -> bool {
        matches!(self.0, Data::Unit | Data::Optional(None))
    }

    /// The flag, if it is one. This and the other `as_` methods look through a `Some`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(flag) = *self.content() { Some(flag) } else { None }
    }

    /// The number, if it is whole and fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.number()?.to_integer()
    }

    /// The number, if it is whole and fits.
    pub fn as_u64(&self) -> Option<u64> {
        self.number()?.to_integer()
    }

    /// The number, rounded if need be.
    pub fn as_f64(&self) -> Option<f64> {
        self.number().map(Number::rounded)
    }

    /// The text, or the name of a variant that has no content.
    pub fn as_str(&self) -> Option<&str> {
        match self.content() {
            Data::Text(text) | Data::Variant(text, None) => Some(text),
            _ => None,
        }
    }

    /// The handle, if it is a struct of just an `index` and a `generation`.
    pub fn as_entity(&self) -> Option<Entity> {
        let fields = self.as_fields().filter(|it| it.len() == 2)?;
        let half = |name| u32::try_from(fields.iter().find(|it| it.0 == name)?.1.as_u64()?).ok();
        Some(Entity { index: half("index")?, generation: half("generation")?.try_into().ok()? })
    }

    /// The items of a list, a tuple or a set.
    pub fn as_list(&self) -> Option<&[Self]> {
        match self.content() {
            Data::List(items) | Data::Set(items) => Some(items),
            _ => None,
        }
    }

    /// The names and values of a struct's fields, in their order.
    pub fn as_fields(&self) -> Option<&[(String, Self)]> {
        if let Data::Struct(fields) = self.content() { Some(fields) } else { None }
    }

    /// The keys and values of a map.
    pub fn as_map(&self) -> Option<&[(Self, Self)]> {
        if let Data::Map(entries) = self.content() { Some(entries) } else { None }
    }

    /// The name of an enum's variant, and its content.
    pub fn as_variant(&self) -> Option<(&str, Option<&Self>)> {
        let Data::Variant(name, content) = self.content() else { return None };
        Some((name, content.as_deref()))
    }

    pub(crate) fn content(&self) -> &Data {
        let mut data = &self.0;
        while let Data::Optional(Some(inner)) = data {
            data = &inner.0;
        }
        data
    }

    fn number(&self) -> Option<Number> {
        Some(match *self.content() {
            Data::Natural(number) => Number::Natural(number),
            Data::Negative(number) => Number::Negative(number),
            Data::Single(bits) => Number::Single(f32::from_bits(bits)),
            Data::Double(bits) => Number::Double(f64::from_bits(bits)),
            _ => return None,
        })
    }
}

macro_rules! from {
    ($($($type:ty),* => |$value:pat_param| $data:expr;)*) => {$($(
        impl From<$type> for DynamicValue {
            fn from($value: $type) -> Self {
                Self($data)
            }
        }
    )*)*};
}

from! {
    () => |()| Data::Unit;
    bool => |it| Data::Bool(it);
    u128 => |it| Data::Natural(it);
    i128 => |it| Number::from(it).into();
    String => |it| Data::Text(it);
    u8, u16, u32, u64 => |it| Data::Natural(u128::from(it));
    i8, i16, i32, i64 => |it| Number::from(i128::from(it)).into();
    usize => |it| Data::Natural(it as u128);
    f32 => |it| Data::Single(it.to_bits());
    f64 => |it| Data::Double(it.to_bits());
    char, &str => |it| Data::Text(String::from(it));
    &DynamicValue => |it| it.0.clone();
    Entity => |it| Self::fields([("index", it.index()), ("generation", it.generation())]).0;
}

impl<T: Into<Self>> From<Option<T>> for DynamicValue {
    fn from(value: Option<T>) -> Self {
        Self(Data::Optional(value.map(|it| Box::new(it.into()))))
    }
}

impl<T: Into<Self>> From<Vec<T>> for DynamicValue {
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for DynamicValue {
    fn from(items: [T; N]) -> Self {
        Self::list(items)
    }
}

/// From any format that describes itself, such as JSON. A map whose keys are all text is a struct.
impl<'de> Deserialize<'de> for DynamicValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

macro_rules! scalars {
    ($($method:ident($type:ty))*) => {$(
        fn $method<E>(self, value: $type) -> Result<DynamicValue, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = DynamicValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars! {
        visit_bool(bool) visit_i64(i64) visit_i128(i128) visit_u64(u64) visit_u128(u128)
        visit_f32(f32) visit_f64(f64) visit_str(&str)
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<DynamicValue, E> {
        Ok(DynamicValue(Data::Bytes(bytes.to_vec())))
    }

    fn visit_unit<E>(self) -> Result<DynamicValue, E> {
        Ok(().into())
    }

    fn visit_none<E>(self) -> Result<DynamicValue, E> {
        Ok(None::<()>.into())
    }

    fn visit_some<D: Deserializer<'de>>(self, content: D) -> Result<DynamicValue, D::Error> {
        content.deserialize_any(self).map(|it| Some(it).into())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, it: D) -> Result<DynamicValue, D::Error> {
        it.deserialize_any(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<DynamicValue, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        Ok(DynamicValue(Data::List(items.collect::<Result<_, _>>()?)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<DynamicValue, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        let mut entries: Vec<(DynamicValue, DynamicValue)> = entries.collect::<Result<_, _>>()?;
        let names = entries.iter().map(|(key, _)| key.as_str().map(str::to_owned));
        if let Some(names) = names.collect::<Option<Vec<_>>>() {
            return Ok(DynamicValue::fields(
                std::iter::zip(names, entries).map(|it| (it.0, it.1.1)),
            ));
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(DynamicValue(Data::Map(entries)))
    }
}
