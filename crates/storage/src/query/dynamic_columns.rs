//! Giving types to the columns of a query that is built at run time.

use std::any::type_name;
use std::ops::Range;

use super::dynamic_borrow::{DynamicChunk, DynamicColumn};
use crate::base::erased::{AnySlice, AnySliceMut};
use crate::{DynamicValue, ReflectError};

impl DynamicChunk<'_> {
    /// The [`columns`](Self::columns) as an array. Panics unless the query has `N` of them.
    #[inline]
    #[track_caller]
    pub fn split<const N: usize>(&mut self) -> [DynamicColumn<'_>; N] {
        let mut columns = self.columns();
        let count = columns.len();
        assert!(
            count == N,
            "the query has {count} columns, and not {N}; name one for each `read` or `write`"
        );
        std::array::from_fn(|_| columns.next().expect("they were counted"))
    }
}

impl DynamicColumn<'_> {
    /// The values of the Rust component `T`. A shared or chunk component has one for all entities.
    #[inline]
    pub fn slice<T: 'static>(&self) -> Result<&[T], ReflectError> {
        self.read(self.all())?.downcast().ok_or_else(|| self.not_a::<T>())
    }

    /// The values of the Rust component `T`.
    #[inline]
    pub fn slice_mut<T: 'static>(&mut self) -> Result<&mut [T], ReflectError> {
        self.slice::<T>()?;
        Ok(self.write(self.all())?.downcast().expect(CHECKED))
    }

    /// The values of a run-time component that is just `N` numbers of type `T`, such as a position.
    /// The compiler can vectorize a loop over them.
    #[inline]
    pub fn arrays<T: 'static, const N: usize>(&self) -> Result<&[[T; N]], ReflectError> {
        self.read(self.all())?.arrays().ok_or_else(|| self.not_a::<[T; N]>())
    }

    /// [`arrays`](Self::arrays), to be written.
    #[inline]
    pub fn arrays_mut<T: 'static, const N: usize>(
        &mut self,
    ) -> Result<&mut [[T; N]], ReflectError> {
        self.arrays::<T, N>()?;
        Ok(self.write(self.all())?.arrays().expect(CHECKED))
    }

    /// One field of a run-time component, for each entity. [`FieldType`](crate::FieldType) gives `T`.
    #[inline]
    pub fn field<'a, T: 'static>(
        &'a self,
        name: &str,
    ) -> Result<impl ExactSizeIterator<Item = &'a T> + use<'a, T>, ReflectError> {
        let position = self.position::<T>(name)?;
        Ok(self.read(self.all())?.field(position).expect(CHECKED))
    }

    /// [`field`](Self::field), to be written.
    #[inline]
    pub fn field_mut<'a, T: 'static>(
        &'a mut self,
        name: &str,
    ) -> Result<impl ExactSizeIterator<Item = &'a mut T> + use<'a, T>, ReflectError> {
        let position = self.position::<T>(name)?;
        Ok(self.write(self.all())?.field(position).expect(CHECKED))
    }

    /// Several fields at once, as tuples: `column.fields_mut::<(f32, u8), _>(["now", "rank"])`.
    #[inline]
    pub fn fields_mut<'a, F: FieldTuple, const N: usize>(
        &'a mut self,
        names: [&str; N],
    ) -> Result<impl ExactSizeIterator<Item = F::Mut<'a>> + use<'a, F, N>, ReflectError> {
        const { assert!(F::COUNT == N, "give one name for each type in the tuple") }
        let mut positions = [0; N];
        F::locate(self, &names, &mut positions)?;
        if let Some(again) = (0..N).find(|&nth| positions[..nth].contains(&positions[nth])) {
            return Err(self.bad_field(names[again], "it is named twice".into()));
        }
        let rows = self.all();
        Ok(F::lend(self.write(rows.clone())?, positions, rows))
    }

    /// The part at `path` of one entity's value, for a component of either kind. It goes through
    /// serde, as [`World::get_value`](crate::World::get_value) does, and so is far slower.
    pub fn get(&self, row: usize, path: &str) -> Result<DynamicValue, ReflectError> {
        self.component().0.descriptor.get(self.read(self.one(row)?)?, path)
    }

    /// Replaces the part at `path` of one entity's value; see [`get`](Self::get).
    pub fn set(
        &mut self,
        row: usize,
        path: &str,
        value: impl Into<DynamicValue>,
    ) -> Result<(), ReflectError> {
        let (row, descriptor) = (self.one(row)?, self.component().0.descriptor);
        let mut new = descriptor.edited(Some(self.read(row.clone())?), path, value.into())?;
        self.write(row).map(|old| old.swap(&mut new))
    }

    #[inline]
    fn all(&self) -> Range<usize> {
        0..self.len()
    }

    fn one(&self, row: usize) -> Result<Range<usize>, ReflectError> {
        let len = self.len();
        let beyond = || self.component().refuse(format_args!("there is no row {row} among {len}"));
        (row < len).then(|| row..row + 1).ok_or_else(beyond)
    }

    #[inline]
    fn read(&self, rows: Range<usize>) -> Result<AnySlice<'_>, ReflectError> {
        self.values(rows.clone()).ok_or_else(|| self.absent(rows.start))
    }

    #[inline]
    fn write(&mut self, rows: Range<usize>) -> Result<AnySliceMut<'_>, ReflectError> {
        if !self.is_writable() {
            return Err(self
                .component()
                .refuse("the query only reads it; make its term a `write`"));
        } else if !self.is_present() {
            return Err(self.absent(rows.start));
        }
        Ok(self.values_mut(rows).expect(CHECKED))
    }

    #[inline]
    fn position<T: 'static>(&self, name: &str) -> Result<usize, ReflectError> {
        let found = self.component().0.type_id.record().and_then(|record| {
            record.position(name).filter(|&it| record.offset::<T>(it).is_some())
        });
        found.ok_or_else(|| self.no_field(name, type_name::<T>()))
    }

    #[cold]
    fn absent(&self, row: usize) -> ReflectError {
        ReflectError::MissingComponent(self.entities()[row], self.component().name())
    }

    #[cold]
    fn not_a<T>(&self) -> ReflectError {
        self.component().refuse(format_args!("its values are no `{}`", type_name::<T>()))
    }

    #[cold]
    fn no_field(&self, name: &str, wanted: &str) -> ReflectError {
        let fields = self.component().description().map(|it| &it.fields);
        let cause = match fields.map(|all| all.iter().find(|it| it.name == name)) {
            None => "a Rust component has no typed fields; use `slice`, or `get` and `set`".into(),
            Some(None) => "there is no such field".into(),
            Some(Some(field)) => {
                format!("it is a `FieldType::{:?}`, not a `{wanted}`", field.field_type)
            }
        };
        self.bad_field(name, cause)
    }

    fn bad_field(&self, name: &str, cause: String) -> ReflectError {
        ReflectError::Value { name: self.component().name(), path: name.to_owned(), cause }
    }
}

const CHECKED: &str = "it was just checked";

/// A tuple of up to 12 types of field, for [`DynamicColumn::fields_mut`]. The trait is sealed.
pub trait FieldTuple: 'static {
    /// A mutable reference to each.
    type Mut<'a>;
    #[doc(hidden)]
    const COUNT: usize;

    #[doc(hidden)]
    fn locate(
        column: &DynamicColumn<'_>,
        names: &[&str],
        positions: &mut [usize],
    ) -> Result<(), ReflectError>;

    #[doc(hidden)]
    fn lend<'a, const N: usize>(
        values: AnySliceMut<'a>,
        positions: [usize; N],
        rows: Range<usize>,
    ) -> impl ExactSizeIterator<Item = Self::Mut<'a>>;
}

macro_rules! field_tuple {
    () => {};
    ($($name:ident $value:ident $index:tt),*) => {
        impl<$($name: 'static),*> FieldTuple for ($($name,)*) {
            type Mut<'a> = ($(&'a mut $name,)*);
            const COUNT: usize = [$($index),*].len();

            #[inline]
            fn locate(column: &DynamicColumn<'_>, names: &[&str], positions: &mut [usize]) -> Result<(), ReflectError> {
                $(positions[$index] = column.position::<$name>(names[$index])?;)*
                Ok(())
            }

            #[inline]
            fn lend<'a, const N: usize>(
                mut values: AnySliceMut<'a>,
                positions: [usize; N],
                rows: Range<usize>,
            ) -> impl ExactSizeIterator<Item = Self::Mut<'a>> {
                $(let mut $value = values.field::<$name>(positions[$index]).expect(CHECKED);)*
                rows.map(move |_| ($($value.next().expect(CHECKED),)*))
            }
        }
    };
}

crate::for_each_tuple!(field_tuple);
