//! What the derives do for a Rust type, done for a run-time component field by field.
//!
//! A value is hashed and saved as a struct with those fields would be.

use std::fmt;

use bumpalo::Bump;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::description::{ComponentDescription, FieldDescription, FieldType};
use crate::base::erased::{AnyBox, AnySlice, Owned};
use crate::base::hasher::StateHasher;
use crate::base::memory::{Record, RecordField};
use crate::base::type_key::TypeKey;
use crate::encoding::error::ValueError;
use crate::encoding::hashing::hash;
use crate::encoding::values::{ValueWriter, read_given};
use crate::types::descriptor::{ErasedTraits, LinkVisitor};
use crate::types::input::{Input, Migrations, Rewrite};
use crate::{DynamicValue, Entity, LoadError, SaveError};

/// Evaluates `$body` with `$T` as the Rust type of a field.
macro_rules! with_type {
    ($field:expr, $T:ident => $body:expr) => {
        with_type!(@ $field, $T, $body, Bool bool, U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16,
            I32 i32, I64 i64, F32 f32, F64 f64, Text String)
    };
    (@ $field:expr, $T:ident, $body:expr, $($variant:ident $type:ty),*) => {
        match &$field.field_type {
            $(FieldType::$variant => { type $T = $type; $body })*
            FieldType::Entity => { type $T = Option<Entity>; $body }
            FieldType::List(item) => match **item {
                $(FieldType::$variant => { type $T = Vec<$type>; $body })*
                FieldType::Entity => { type $T = Vec<Entity>; $body }
                FieldType::List(_) => unreachable!("a list of lists is refused"),
            },
        }
    };
}

const OWN_TYPE: &str = "values are used with their own descriptor";

/// The traits of one run-time component.
pub(super) struct Fields {
    description: &'static ComponentDescription,
    pub(super) record: &'static Record,
    names: &'static [&'static str],
    /// One value.
    default: AnyBox,
}

/// The field's default as its type has it, so that `1` and `1.0` define the same component.
pub(super) fn exact_default(field: &FieldDescription) -> Result<DynamicValue, ValueError> {
    with_type!(field, T => DynamicValue::new(&default_of::<T>(field)?))
}

fn default_of<T: Default + serde::de::DeserializeOwned>(
    field: &FieldDescription,
) -> Result<T, ValueError> {
    if field.default.is_null() { Ok(T::default()) } else { field.default.to() }
}

impl Fields {
    /// The description has been checked.
    pub(super) fn new(description: &'static ComponentDescription) -> Self {
        let fields = &description.fields;
        let layout = fields.iter().map(|it| with_type!(it, T => RecordField::of::<T>(&it.name)));
        let record = &*Box::leak(Box::new(Record::new(description.name.clone(), layout.collect())));
        let mut default = AnyBox::of_records(record, 1);
        for (index, field) in fields.iter().enumerate() {
            with_type!(field, T => {
                *at_mut::<T>(&mut default, index, 0) = default_of(field).expect("it was checked");
            });
        }
        let names = Vec::leak(fields.iter().map(|it| &*it.name).collect());
        Self { description, record, names, default }
    }

    fn each(&self) -> impl Iterator<Item = (usize, &'static FieldDescription)> + use<> {
        self.description.fields.iter().enumerate()
    }

    fn key(&self) -> TypeKey {
        self.default.as_slice().type_id()
    }

    /// `count` clones of `values`, which are so many or just one.
    fn cloned(&self, values: AnySlice<'_>, count: usize) -> AnyBox {
        fn clone_field<T: Clone + 'static>(from: AnySlice<'_>, to: &mut AnyBox, field: usize) {
            let (mut values, mut last) = (from.field::<T>(field).expect(OWN_TYPE), None);
            for copy in to.as_mut().field::<T>(field).expect(OWN_TYPE) {
                last = values.next().or(last);
                copy.clone_from(last.expect("there is a value to clone"));
            }
        }
        let mut copies = AnyBox::of_records(self.record, count);
        for (index, field) in self.each() {
            with_type!(field, T => clone_field::<T>(values, &mut copies, index));
        }
        copies
    }

    fn rewrite(
        &self,
        mut old: DynamicValue,
        rewrite: &Rewrite,
        values: &mut AnyBox,
        row: usize,
    ) -> Result<(), ValueError> {
        rewrite(&mut old)?;
        read_given(&old, |given| given.seed(RowMut { fields: self, values, row }))
    }
}

fn at<'a, T: 'static>(values: AnySlice<'a>, field: usize, row: usize) -> &'a T {
    values.at(row).field(field).and_then(|mut it| it.next()).expect(OWN_TYPE)
}

fn at_mut<T: 'static>(values: &mut AnyBox, field: usize, row: usize) -> &mut T {
    values.as_mut().at(row).field(field).and_then(|mut it| it.next()).expect(OWN_TYPE)
}

impl ErasedTraits for Fields {
    fn hash(&self, values: AnySlice<'_>, hasher: &mut StateHasher) -> bool {
        self.each().all(|(index, field)| {
            hash(&field.name, hasher)
                && with_type!(field, T => {
                    values.field::<T>(index).expect(OWN_TYPE).all(|value| hash(value, hasher))
                })
        })
    }

    fn duplicate(&self, values: AnySlice<'_>) -> Option<AnyBox> {
        Some(self.cloned(values, values.len()))
    }

    fn has_default(&self) -> bool {
        true
    }

    fn defaults(&self, count: usize) -> Option<AnyBox> {
        Some(self.cloned(self.default.as_slice(), count))
    }

    fn print(&self, value: AnySlice<'_>) -> Option<String> {
        let printed = fmt::from_fn(|f| {
            let mut fields = f.debug_struct(self.record.name());
            for (index, field) in self.each() {
                fields.field(&field.name, with_type!(field, T => at::<T>(value, index, 0)));
            }
            fields.finish()
        });
        Some(printed.to_string())
    }

    fn visit_links(&self, values: &mut AnyBox, visit: LinkVisitor<'_>) {
        for (index, _) in self.each() {
            let single = values.as_mut().field::<Option<Entity>>(index);
            single.into_iter().flatten().flatten().for_each(|link| visit(link, true));
            let lists = values.as_mut().field::<Vec<Entity>>(index);
            lists.into_iter().flatten().flatten().for_each(|link| visit(link, true));
        }
    }

    fn instantiate<'a>(
        &self,
        model: Option<AnySlice<'_>>,
        arena: &'a Bump,
        relink: LinkVisitor<'_>,
    ) -> Owned<'a> {
        let mut copy = self.cloned(model.unwrap_or(self.default.as_slice()), 1);
        self.visit_links(&mut copy, relink);
        copy.into_owned(arena)
    }

    fn save(&self, values: AnySlice<'_>, writer: &mut ValueWriter) -> Result<(), SaveError> {
        (0..values.len())
            .for_each(|row| writer.write_record(self.key(), &Row { fields: self, values, row }));
        Ok(())
    }

    fn load(
        &self,
        version: u32,
        input: &mut Input<'_>,
        count: usize,
        repeats: bool,
    ) -> Result<AnyBox, LoadError> {
        let saved = if repeats { 1 } else { count };
        let mut values = self.cloned(self.default.as_slice(), saved);
        for row in 0..saved {
            input.record(self.key(), version, |reader, rewrite| match rewrite {
                Some(rewrite) => self.rewrite(reader.dynamic()?, rewrite, &mut values, row),
                None => reader.seed(RowMut { fields: self, values: &mut values, row }),
            })?;
        }
        Ok(if repeats { self.cloned(values.as_slice(), count) } else { values })
    }

    fn build(&self, given: &DynamicValue) -> Result<AnyBox, ValueError> {
        let mut value = self.cloned(self.default.as_slice(), 1);
        if !given.is_null() {
            read_given(given, |it| it.seed(RowMut { fields: self, values: &mut value, row: 0 }))?;
        }
        Ok(value)
    }

    fn build_older(
        &self,
        given: &DynamicValue,
        version: u32,
        migrations: &Migrations,
    ) -> Option<Result<AnyBox, ValueError>> {
        if version > self.description.version {
            return None;
        }
        let Some(rewrite) = migrations.rewrite(self.key(), version) else {
            return Some(self.build(given));
        };
        let mut value = self.cloned(self.default.as_slice(), 1);
        Some(self.rewrite(given.clone(), rewrite, &mut value, 0).map(|()| value))
    }

    fn reflect_in_order(&self, values: AnySlice<'_>) -> Result<DynamicValue, ValueError> {
        DynamicValue::new(&Row { fields: self, values, row: 0 })
    }
}

/// One value, to be written as a struct.
struct Row<'a> {
    fields: &'a Fields,
    values: AnySlice<'a>,
    row: usize,
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let count = self.fields.names.len();
        if count == 0 {
            return serializer.serialize_unit();
        }
        let mut written = serializer.serialize_struct("", count)?;
        for (index, field) in self.fields.each() {
            with_type!(field, T => {
                written.serialize_field(&field.name, at::<T>(self.values, index, self.row))?;
            });
        }
        written.end()
    }
}

/// One value, whose fields are overwritten by those that are read.
struct RowMut<'a> {
    fields: &'a Fields,
    values: &'a mut AnyBox,
    row: usize,
}

impl<'de> DeserializeSeed<'de> for RowMut<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("", self.fields.names, self)
    }
}

impl<'de> Visitor<'de> for RowMut<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a struct with some of the fields {:?}", self.fields.names)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut seen = 0u128;
        while let Some(index) = entries.next_key_seed(FieldName(self.fields))? {
            if seen >> index & 1 == 1 {
                return Err(A::Error::duplicate_field(self.fields.names[index]));
            }
            seen |= 1 << index;
            with_type!(self.fields.description.fields[index], T => {
                *at_mut::<T>(self.values, index, self.row) = entries.next_value()?;
            });
        }
        Ok(())
    }
}

/// Reads a field's name as its position.
struct FieldName<'a>(&'a Fields);

impl<'de> DeserializeSeed<'de> for FieldName<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for FieldName<'_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        self.0.record.position(name).ok_or_else(|| E::unknown_field(name, self.0.names))
    }
}
