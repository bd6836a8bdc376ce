//! What tells one type of value from another, whether Rust or a mod has defined it.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

use super::memory::Record;

/// A `TypeId`, or else a [`Record`]. It holds an address, so nothing may be ordered by it.
#[derive(Clone, Copy, Debug, Eq)]
pub struct TypeKey {
    /// For a record, that of `Record`, which no value has.
    rust_type: TypeId,
    record: Option<&'static Record>,
}

impl TypeKey {
    #[inline(always)]
    pub(crate) const fn new(rust_type: TypeId, record: Option<&'static Record>) -> Self {
        Self {
            rust_type: if record.is_some() { TypeId::of::<Record>() } else { rust_type },
            record,
        }
    }

    #[inline(always)]
    pub(crate) const fn of<T: ?Sized + 'static>() -> Self {
        Self::new(TypeId::of::<T>(), None)
    }

    #[inline(always)]
    pub(crate) fn rust_type(self) -> TypeId {
        self.rust_type
    }

    #[inline(always)]
    pub(crate) fn record(self) -> Option<&'static Record> {
        self.record
    }
}

impl From<TypeId> for TypeKey {
    #[inline(always)]
    fn from(rust_type: TypeId) -> Self {
        Self::new(rust_type, None)
    }
}

impl PartialEq for TypeKey {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.rust_type == other.rust_type && self.record == other.record
    }
}

impl PartialEq<TypeId> for TypeKey {
    #[inline(always)]
    fn eq(&self, other: &TypeId) -> bool {
        self.rust_type == *other
    }
}

impl Hash for TypeKey {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self.record {
            Some(record) => std::ptr::hash(record, hasher),
            None => self.rust_type.hash(hasher),
        }
    }
}
