//! The values of one type in a save, which are read as they are or migrated.
//!
//! `SavedType` and `SavedValue` are part of the format of saves.

use std::any::Any;
use std::fmt::Display;

use hashbrown::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::LoadError;
use crate::base::type_key::TypeKey;
use crate::encoding::dynamic::DynamicValue;
use crate::encoding::error::ValueError;
use crate::encoding::values::{Encoding, Run, ValueReader, decode};

/// No counter of a real world comes near this, and none that starts below it can overflow.
pub(crate) const MAX_COUNT: u64 = 1 << 62;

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

/// Each is a `Migration` to the type in its key, from that version, perhaps only in format 1.
#[derive(Default)]
pub struct Migrations(HashMap<(TypeKey, u32, bool), Box<dyn Any + Send + Sync>>);

pub(crate) type Migration<T> =
    Box<dyn Fn(&mut ValueReader<'_>) -> Result<T, ValueError> + Send + Sync>;

/// Gives the value of a run-time component the fields that it has now.
pub(crate) type Rewrite = Box<dyn Fn(&mut DynamicValue) -> Result<(), ValueError> + Send + Sync>;

impl Migrations {
    pub(crate) fn add_rewrite(&mut self, of_type: TypeKey, version: u32, rewrite: Rewrite) {
        self.0.insert((of_type, version, false), Box::new(rewrite));
    }

    pub(crate) fn rewrite(&self, of_type: TypeKey, version: u32) -> Option<&Rewrite> {
        self.0.get(&(of_type, version, false))?.downcast_ref()
    }

    pub(crate) fn add<New: 'static>(
        &mut self,
        version: u32,
        only_format_1: bool,
        migration: Migration<New>,
    ) {
        self.0.insert((TypeKey::of::<New>(), version, only_format_1), Box::new(migration));
    }

    /// How to read a `T` that was saved in this version, if not as it is now.
    pub(crate) fn find<T: 'static>(
        &self,
        version: u32,
        is_format_1: bool,
        is_older: bool,
    ) -> Option<&Migration<T>> {
        let find = |only_format_1| self.0.get(&(TypeKey::of::<T>(), version, only_format_1));
        let of_format_1 = if is_format_1 { find(true) } else { None };
        of_format_1.or_else(|| is_older.then(|| find(false))?)?.downcast_ref()
    }
}

/// The saved values of one type that have not been read yet.
pub struct Input<'a> {
    migrations: &'a Migrations,
    encoding: &'a Encoding,
    of_type: &'a SavedType,
    run: &'a Run,
    values: ValueReader<'a>,
}

impl<'a> Input<'a> {
    pub(crate) fn new(
        migrations: &'a Migrations,
        encoding: &'a Encoding,
        of_type: &'a SavedType,
        run: &'a Run,
    ) -> Result<Self, LoadError> {
        let values = encoding.open(run).map_err(|cause| unreadable(of_type, cause))?;
        Ok(Self { migrations, encoding, of_type, run, values })
    }

    /// Checks that the run has been used up.
    pub(crate) fn finish(&self) -> Result<(), LoadError> {
        match self.values.unread() {
            0 => Ok(()),
            _ => Err(unreadable(self.of_type, "bytes are left over")),
        }
    }

    /// Goes back from the end of the run to its start.
    pub(crate) fn rewound(&mut self) -> Result<&mut Self, LoadError> {
        self.finish()?;
        *self = Self::new(self.migrations, self.encoding, self.of_type, self.run)?;
        Ok(self)
    }

    /// The next value. One of the `current` version is left to `read`, which gives `None` if the
    /// type cannot be read at all.
    #[inline]
    pub(crate) fn value<T: 'static>(
        &mut self,
        current: u32,
        read: impl FnOnce(&mut ValueReader<'a>) -> Option<Result<T, ValueError>>,
    ) -> Result<T, LoadError> {
        let (saved, is_format_1) = (self.of_type.version, self.values.is_positional());
        let migration = (saved != current || is_format_1)
            .then(|| self.migrations.find::<T>(saved, is_format_1, saved != current));
        let value = if let Some(migrate) = migration.flatten() {
            self.values.migrate();
            migrate(&mut self.values)
        } else if saved != current {
            return Err(LoadError::Version { name: self.of_type.name.clone(), saved, current });
        } else {
            read(&mut self.values)
                .unwrap_or_else(|| Err(ValueError::new("its type is not `Deserialize`")))
        };
        value.map_err(|cause| unreadable(self.of_type, cause))
    }

    /// Lets `read` at the next value of a run-time component, with its migration if it has one.
    pub(crate) fn record(
        &mut self,
        of_type: TypeKey,
        current: u32,
        read: impl FnOnce(&mut ValueReader<'a>, Option<&Rewrite>) -> Result<(), ValueError>,
    ) -> Result<(), LoadError> {
        let saved = self.of_type.version;
        if saved > current {
            return Err(LoadError::Version { name: self.of_type.name.clone(), saved, current });
        } else if self.values.is_positional() {
            return Err(LoadError::Unnamed);
        }
        let rewrite = (saved < current).then(|| self.migrations.rewrite(of_type, saved));
        read(&mut self.values, rewrite.flatten()).map_err(|cause| unreadable(self.of_type, cause))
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
