//! The values of one type in a save: written, and read as they are or migrated.
//!
//! `SavedType` and `SavedValue` are part of the format of saves.

use std::any::{Any, TypeId, type_name};
use std::fmt::Display;

use hashbrown::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::description::Description;
use crate::encoding::error::ValueError;
use crate::encoding::values::{Encoding, Run, ValueReader, ValueWriter, decode, encode};
use crate::{LoadError, SaveError};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedType {
    pub(crate) name: String,
    pub(crate) version: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedValue {
    pub(crate) of_type: SavedType,
    pub(crate) bytes: Run,
}

impl<T: 'static> Description<T> {
    pub(crate) fn saved_type(&self) -> SavedType {
        SavedType { name: (self.name)(), version: self.version }
    }

    /// Adds the value to the writer's run. Refuses one that could be written but not read back.
    #[inline]
    pub(crate) fn save(&self, value: &T, writer: &mut ValueWriter) -> Result<(), SaveError> {
        match (self.unit, self.encode, self.decode) {
            (Some(_), ..) => writer.write(&(), encode, decode),
            (_, Some(encode), Some(decode)) => writer.write(value, encode, decode),
            _ => return Err(SaveError::NotSerializable(type_name::<T>())),
        }
        .map_err(|cause| SaveError::Value(type_name::<T>(), cause.to_string()))
    }

    pub(crate) fn saved(&self, value: &T, writer: &mut ValueWriter) -> Result<Run, SaveError> {
        self.save(value, writer).map(|()| writer.end_run())
    }
}

/// Each is a `Migration` to the type in its key, from that version, perhaps only in format 1.
#[derive(Default)]
pub(crate) struct Migrations(HashMap<(TypeId, u32, bool), Box<dyn Any + Send + Sync>>);

pub(crate) type Migration<T> =
    Box<dyn Fn(&mut ValueReader<'_>) -> Result<T, ValueError> + Send + Sync>;

impl Migrations {
    pub(crate) fn add<New: 'static>(
        &mut self,
        version: u32,
        only_format_1: bool,
        migration: Migration<New>,
    ) {
        self.0.insert((TypeId::of::<New>(), version, only_format_1), Box::new(migration));
    }

    /// How to read a `T` that was saved in this version, if not as it is now.
    fn find<T: 'static>(
        &self,
        version: u32,
        is_format_1: bool,
        is_older: bool,
    ) -> Option<&Migration<T>> {
        let find = |only_format_1| self.0.get(&(TypeId::of::<T>(), version, only_format_1));
        let of_format_1 = if is_format_1 { find(true) } else { None };
        of_format_1.or_else(|| is_older.then(|| find(false))?)?.downcast_ref()
    }
}

/// All that it takes to read the values of one save.
pub(crate) struct Reading<'a> {
    pub(crate) migrations: &'a Migrations,
    pub(crate) encoding: &'a Encoding,
}

impl Reading<'_> {
    /// Runs `read`, which has to use up the run.
    pub(crate) fn read<R>(
        &self,
        of_type: &SavedType,
        run: &Run,
        read: impl FnOnce(&mut Input<'_>) -> Result<R, LoadError>,
    ) -> Result<R, LoadError> {
        let values = self.encoding.open(run).map_err(|cause| unreadable(of_type, cause))?;
        let mut input = Input { migrations: self.migrations, of_type, values };
        let result = read(&mut input)?;
        if input.values.unread() == 0 {
            Ok(result)
        } else {
            Err(unreadable(of_type, "bytes are left over"))
        }
    }

    pub(crate) fn read_many<T: 'static>(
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

    pub(crate) fn read_one<T: 'static>(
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
    migrations: &'a Migrations,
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
            .then(|| self.migrations.find::<T>(saved, is_format_1, saved != current));
        let value = if let Some(migrate) = migration.flatten() {
            self.values.migrate();
            migrate(&mut self.values)
        } else if saved != current {
            return Err(LoadError::Version { name: self.of_type.name.clone(), saved, current });
        } else if let Some(unit) = description.unit {
            decode(&mut self.values).map(|()| unit())
        } else {
            let lacking = || unreadable(self.of_type, "its type is not `Deserialize`");
            self.values.whole(description.encode, description.decode.ok_or_else(lacking)?)
        };
        value.map_err(|cause| unreadable(self.of_type, cause))
    }

    /// The next value of one of the format's own types.
    pub(crate) fn plain<T: DeserializeOwned>(&mut self) -> Result<T, LoadError> {
        decode(&mut self.values).map_err(|cause| unreadable(self.of_type, cause))
    }
}

#[cold]
pub(crate) fn unreadable(of_type: &SavedType, cause: impl Display) -> LoadError {
    LoadError::Value(of_type.name.clone(), cause.to_string())
}
