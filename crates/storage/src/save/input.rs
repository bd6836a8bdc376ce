//! The values in a save, as the types of a schema: read as they are, or migrated.

use std::fmt::Display;
use std::ops::Deref;

use serde::de::DeserializeOwned;

use super::format::SavedType;
use crate::encoding::values::{Encoding, Run, ValueReader, decode};
use crate::{Description, LoadError, Schema};

/// A schema, applied to one save.
pub(crate) struct Loading<'a> {
    pub(super) schema: &'a Schema,
    pub(super) encoding: Encoding,
}

impl Deref for Loading<'_> {
    type Target = Schema;

    fn deref(&self) -> &Schema {
        self.schema
    }
}

impl Loading<'_> {
    /// Runs `read`, which has to use up the run.
    pub(crate) fn read<R>(
        &self,
        of_type: &SavedType,
        run: &Run,
        read: impl FnOnce(&mut Input<'_>) -> Result<R, LoadError>,
    ) -> Result<R, LoadError> {
        let values = self.encoding.open(run).map_err(|cause| unreadable(of_type, cause))?;
        let mut input = Input { schema: self.schema, of_type, values };
        let result = read(&mut input)?;
        if input.values.unread() == 0 {
            Ok(result)
        } else {
            Err(unreadable(of_type, "bytes are left over"))
        }
    }

    pub(super) fn read_many<T: 'static>(
        &self,
        of_type: &SavedType,
        run: &Run,
        description: &Description<T>,
        count: usize,
    ) -> Result<Vec<T>, LoadError> {
        let mut values = Vec::with_capacity(count);
        self.read(of_type, run, |input| {
            (0..count).try_for_each(|_| input.value(description).map(|value| values.push(value)))
        })?;
        Ok(values)
    }

    pub(super) fn read_one<T: 'static>(
        &self,
        of_type: &SavedType,
        run: &Run,
        description: &Description<T>,
    ) -> Result<T, LoadError> {
        self.read(of_type, run, |input| input.value(description))
    }
}

/// The saved values of one type that have not been read yet.
pub struct Input<'a> {
    schema: &'a Schema,
    of_type: &'a SavedType,
    values: ValueReader<'a>,
}

impl Input<'_> {
    /// The next value, migrated if it was saved in an older version.
    #[inline]
    pub(crate) fn value<T: 'static>(
        &mut self,
        description: &Description<T>,
    ) -> Result<T, LoadError> {
        let (saved, current) = (self.of_type.version, description.version);
        let is_format_1 = self.values.is_positional();
        let migration = (saved != current || is_format_1)
            .then(|| self.schema.migration::<T>(saved, is_format_1, saved != current));
        let value = if let Some(migrate) = migration.flatten() {
            self.values.migrate();
            migrate(&mut self.values)
        } else if saved != current {
            return Err(LoadError::Version { name: self.of_type.name.clone(), saved, current });
        } else if let Some(unit) = description.unit {
            decode(&mut self.values).map(|()| unit())
        } else {
            let lacking = || unreadable(self.of_type, "its type is not `Deserialize`");
            description.decode.ok_or_else(lacking)?(&mut self.values)
        };
        value.map_err(|cause| unreadable(self.of_type, cause))
    }

    /// The next value of one of the format's own types.
    pub(crate) fn plain<T: DeserializeOwned>(&mut self) -> Result<T, LoadError> {
        decode(&mut self.values).map_err(|cause| unreadable(self.of_type, cause))
    }
}

#[cold]
pub(super) fn unreadable(of_type: &SavedType, cause: impl Display) -> LoadError {
    LoadError::Value(of_type.name.clone(), cause.to_string())
}
