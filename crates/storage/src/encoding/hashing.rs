//! Hashes a value through its `Serialize`, as a save sees it: the names of fields and variants
//! count, and the order of a map or a set does not.

use std::hash::{Hash, Hasher};

use serde::{Serialize, Serializer};

use super::compounds::{compounds, is_unordered};
use super::error::ValueError;
use super::shape::Kind;
use crate::types::hasher::StateHasher;

type Hashed = Result<(), ValueError>;

/// False if the value's `Serialize` fails.
pub(crate) fn hash<T: Serialize>(value: &T, hasher: &mut StateHasher) -> bool {
    value.serialize(Hashing(hasher)).is_ok()
}

/// Each value begins with its kind, and each compound ends with a mark, so no two run together.
struct Hashing<'a>(&'a mut StateHasher);

impl<'a> Hashing<'a> {
    #[inline]
    fn begin(self, kind: Kind, data: impl Hash) -> Self {
        (kind as u8, data).hash(self.0);
        self
    }

    #[inline]
    fn scalar(self, kind: Kind, data: impl Hash) -> Hashed {
        self.begin(kind, data);
        Ok(())
    }

    fn unordered(self, kind: Kind) -> Unordered<'a> {
        Unordered { whole: self.begin(kind, ()).0, entry: StateHasher::default(), sum: 0 }
    }

    fn element<T: Serialize + ?Sized>(&mut self, value: &T) -> Hashed {
        value.serialize(Hashing(&mut *self.0))
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Hashed {
        value.serialize(Hashing(&mut *self.0).begin(Kind::Field, name))
    }

    fn close(self) -> Hashed {
        self.scalar(Kind::End, ())
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) as $kind:ident),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Hashed {
            self.scalar(Kind::$kind, value)
        }
    )*};
}

impl<'a> Serializer for Hashing<'a> {
    type Ok = ();
    type Error = ValueError;
    type SerializeSeq = Self;
    type SerializeMap = Unordered<'a>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_bool(bool) as Bool, serialize_char(char) as Char,
        serialize_str(&str) as Text, serialize_bytes(&[u8]) as Bytes,
        serialize_u8(u8) as U8, serialize_u16(u16) as U16, serialize_u32(u32) as U32,
        serialize_u64(u64) as U64, serialize_u128(u128) as U128,
        serialize_i8(i8) as I8, serialize_i16(i16) as I16, serialize_i32(i32) as I32,
        serialize_i64(i64) as I64, serialize_i128(i128) as I128,
        serialize_unit_struct(&'static str) as Unit
    }

    fn serialize_f32(self, value: f32) -> Hashed {
        self.scalar(Kind::F32, value.to_bits())
    }

    fn serialize_f64(self, value: f64) -> Hashed {
        self.scalar(Kind::F64, value.to_bits())
    }

    fn serialize_unit(self) -> Hashed {
        self.serialize_unit_struct("")
    }

    fn serialize_none(self) -> Hashed {
        self.scalar(Kind::None, ())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Hashed {
        value.serialize(self.begin(Kind::Some, ()))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Hashed {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Hashed {
        self.scalar(Kind::UnitVariant, name)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Hashed {
        value.serialize(self.begin(Kind::Variant, name))
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        length: usize,
    ) -> Result<Self, ValueError> {
        self.begin(Kind::Variant, name).serialize_tuple(length)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        length: usize,
    ) -> Result<Self, ValueError> {
        self.begin(Kind::Variant, name).serialize_struct("", length)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, ValueError> {
        Ok(self.begin(Kind::Tuple, ()))
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Result<Self, ValueError> {
        self.serialize_tuple(length)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, ValueError> {
        Ok(self.begin(Kind::Struct, ()))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, ValueError> {
        Ok(self.begin(Kind::List, ()))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Unordered<'a>, ValueError> {
        Ok(self.unordered(Kind::Map))
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Hashed {
        if is_unordered::<I>() {
            let mut set = self.unordered(Kind::Set);
            items.into_iter().try_for_each(|item| set.value(&item))?;
            set.close()
        } else {
            let mut list = self.serialize_seq(None)?;
            items.into_iter().try_for_each(|item| list.element(&item))?;
            list.close()
        }
    }
}

/// Adds up the hashes of the entries, which no order can change.
struct Unordered<'a> {
    whole: &'a mut StateHasher,
    entry: StateHasher,
    sum: u64,
}

impl Unordered<'_> {
    fn key<T: Serialize + ?Sized>(&mut self, key: &T) -> Hashed {
        key.serialize(Hashing(&mut self.entry))
    }

    fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Hashed {
        value.serialize(Hashing(&mut self.entry))?;
        self.sum = self.sum.wrapping_add(std::mem::take(&mut self.entry).finish());
        Ok(())
    }

    fn close(self) -> Hashed {
        self.whole.write_u64(self.sum);
        Ok(())
    }
}

compounds! {
    SerializeSeq for Hashing { serialize_element() => element }
    SerializeMap for Unordered { serialize_key() => key, serialize_value() => value }
    SerializeTuple for Hashing { serialize_element() => element }
    SerializeTupleStruct for Hashing { serialize_field() => element }
    SerializeTupleVariant for Hashing { serialize_field() => element }
    SerializeStruct for Hashing { serialize_field(name) => field }
    SerializeStructVariant for Hashing { serialize_field(name) => field }
}
