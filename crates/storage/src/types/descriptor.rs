//! The descriptor: all that the engine knows about a component, a resource, an event or a `Local`.
//!
//! A derive makes a `Descriptor<Traits<T>>`. A reference to that coerces to a plain `&Descriptor`,
//! which works on erased values.

use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;

use bumpalo::Bump;

#[cfg(feature = "serde")]
use super::input::{Input, Migrations, SavedType};
use crate::base::erased::{AnyBox, AnySlice, Owned};
use crate::base::hasher::StateHasher;
use crate::base::memory::Record;
use crate::base::type_key::TypeKey;
#[cfg(feature = "serde")]
use crate::encoding::values::{Decode, Encode, ValueWriter, decode, encode, read_given};
#[cfg(feature = "serde")]
use crate::encoding::{dynamic::DynamicValue, error::ValueError};
use crate::{Entity, SnapshotError, Unhashable};
#[cfg(feature = "serde")]
use crate::{LoadError, SaveError};

#[doc(hidden)]
pub struct Descriptor<T: ?Sized = dyn ErasedTraits> {
    pub name: fn() -> String,
    pub transient: bool,
    pub version: u32,
    /// Only for a resource: whether a write leaves a change version.
    pub tracks_changes: bool,
    pub(crate) type_id: TypeId,
    /// Of a run-time component, which has neither a `TypeId` nor functions of its own to name it.
    pub(crate) record: Option<&'static Record>,
    /// Of the type that an error asks the user to change.
    pub(crate) rust_name: fn() -> &'static str,
    /// Whether a copy of the bytes is a copy of the value.
    pub(crate) is_copy: bool,
    pub(crate) traits: T,
}

/// The descriptor of `T`, before its type is erased.
pub type DescriptorOf<T> = &'static Descriptor<Traits<T>>;

/// The traits that `T` implements, as functions.
#[doc(hidden)]
pub struct Traits<T> {
    pub copy: Option<IsCopy<T>>,
    /// Makes the only value of a struct with no fields.
    pub unit: Option<fn() -> T>,
    pub default: Option<fn() -> T>,
    pub clone: Option<fn(&T) -> T>,
    pub hash: Option<HashFn<T>>,
    pub debug: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result>,
    pub links: fn(&mut T, LinkVisitor<'_>),
    pub encode: Option<Encode<T>>,
    pub decode: Option<Decode<T>>,
    /// In place of `encode` and `decode`, for the engine's own events.
    pub in_parts: Option<InParts<T>>,
}

/// Adds a value to a hash; false if it cannot.
pub type HashFn<T> = fn(&T, &mut StateHasher) -> bool;
/// Takes each entity handle in a value, and whether its field is marked `#[entities]`.
pub type LinkVisitor<'a> = &'a mut dyn FnMut(&mut Entity, bool);

#[cfg(feature = "serde")]
pub type InParts<T> =
    (fn(&T, &mut ValueWriter) -> Result<(), SaveError>, fn(&mut Input<'_>) -> Result<T, LoadError>);
#[cfg(not(feature = "serde"))]
pub type InParts<T> = (std::convert::Infallible, PhantomData<fn() -> T>);
#[cfg(not(feature = "serde"))]
pub use {InParts as Decode, InParts as Encode};

/// Proof that `T` is `Copy`.
pub struct IsCopy<T>(pub(super) PhantomData<fn(T) -> T>);

impl<T: Send + Sync + 'static> Descriptor<Traits<T>> {
    #[doc(hidden)]
    pub const fn new(
        name: fn() -> String,
        transient: bool,
        version: u32,
        traits: Traits<T>,
    ) -> Self {
        let (type_id, is_copy) = (TypeId::of::<T>(), traits.copy.is_some());
        Self {
            name,
            transient,
            version,
            tracks_changes: false,
            type_id,
            record: None,
            rust_name: type_name::<T>,
            is_copy,
            traits,
        }
    }

    #[doc(hidden)]
    pub const fn tracking_changes(mut self, tracks_changes: bool) -> Self {
        self.tracks_changes = tracks_changes;
        self
    }

    pub(crate) const fn erased(&'static self) -> &'static Descriptor {
        self
    }
}

impl Descriptor {
    #[inline]
    pub(crate) fn key(&self) -> TypeKey {
        TypeKey::new(self.type_id, self.record)
    }

    pub(crate) fn stable_name(&self) -> String {
        self.record.map_or_else(self.name, |record| record.name().to_owned())
    }

    pub(crate) fn hash_state(
        &self,
        values: AnySlice<'_>,
        hasher: &mut StateHasher,
    ) -> Result<(), Unhashable> {
        let is_hashed = self.transient || self.traits.hash(values, hasher);
        if is_hashed { Ok(()) } else { Err(Unhashable { type_name: (self.rust_name)() }) }
    }

    pub(crate) fn duplicate(&self, values: AnySlice<'_>) -> Result<AnyBox, SnapshotError> {
        self.traits.duplicate(values).ok_or_else(|| self.not_clone())
    }

    pub(crate) fn not_clone(&self) -> SnapshotError {
        SnapshotError::NotClone((self.rust_name)())
    }

    /// What stands in for transient values.
    pub(crate) fn defaults(&self, count: usize) -> Result<AnyBox, SnapshotError> {
        self.traits.defaults(count).ok_or_else(|| SnapshotError::NotDefault((self.rust_name)()))
    }

    /// Adds the values to the writer's run.
    #[cfg(feature = "serde")]
    pub(crate) fn save(
        &self,
        values: AnySlice<'_>,
        writer: &mut ValueWriter,
    ) -> Result<(), SaveError> {
        self.traits.save(values, writer)
    }

    #[cfg(feature = "serde")]
    pub(crate) fn saved_type(&self) -> SavedType {
        SavedType { name: self.stable_name(), version: self.version }
    }
}

impl<T: 'static> Traits<T> {
    pub(crate) const NONE: Self = Self {
        copy: None,
        unit: None,
        default: None,
        clone: None,
        hash: None,
        debug: None,
        links: |_, _| {},
        encode: None,
        decode: None,
        in_parts: None,
    };

    pub(crate) const fn can_clone(&self) -> bool {
        self.clone.is_some() || self.unit.is_some()
    }

    #[inline]
    pub(crate) fn clone_of(&self, value: &T) -> Option<T> {
        self.clone.map(|clone| clone(value)).or_else(|| self.unit.map(|unit| unit()))
    }

    /// The next value, migrated if it was saved in another version than `current`.
    #[cfg(feature = "serde")]
    #[inline]
    pub(crate) fn load_one(&self, current: u32, input: &mut Input<'_>) -> Result<T, LoadError> {
        if let Some((_, load)) = self.in_parts {
            return load(input);
        }
        input.value(current, |values| match self.unit {
            Some(unit) => Some(decode(values).map(|()| unit())),
            None => Some(values.whole(self.encode, self.decode?)),
        })
    }
}

/// [`Traits`] for erased values. Each method panics if those are of another type.
pub trait ErasedTraits: Sync {
    fn hash(&self, values: AnySlice<'_>, hasher: &mut StateHasher) -> bool;
    fn duplicate(&self, values: AnySlice<'_>) -> Option<AnyBox>;
    fn has_default(&self) -> bool;
    fn defaults(&self, count: usize) -> Option<AnyBox>;
    fn print(&self, value: AnySlice<'_>) -> Option<String>;
    fn visit_links(&self, values: &mut AnyBox, visit: LinkVisitor<'_>);
    /// A clone of `model` with its links visited, or else the default. Panics if there is none.
    fn instantiate<'a>(
        &self,
        model: Option<AnySlice<'_>>,
        arena: &'a Bump,
        relink: LinkVisitor<'_>,
    ) -> Owned<'a>;
    #[cfg(feature = "serde")]
    fn save(&self, values: AnySlice<'_>, writer: &mut ValueWriter) -> Result<(), SaveError>;
    /// Loads `count` values: the next ones, or the same one each time if it `repeats`.
    #[cfg(feature = "serde")]
    fn load(
        &self,
        version: u32,
        input: &mut Input<'_>,
        count: usize,
        repeats: bool,
    ) -> Result<AnyBox, LoadError>;
    /// A box of the one value that `given` describes.
    #[cfg(feature = "serde")]
    fn build(&self, given: &DynamicValue) -> Result<AnyBox, ValueError>;
    /// [`build`](Self::build) for a value of an older version; `None` if it has no migration.
    #[cfg(feature = "serde")]
    fn build_older(
        &self,
        given: &DynamicValue,
        version: u32,
        migrations: &Migrations,
    ) -> Option<Result<AnyBox, ValueError>>;
    /// The first of `values`, without its type.
    #[cfg(feature = "serde")]
    fn reflect(&self, values: AnySlice<'_>) -> Result<DynamicValue, ValueError> {
        self.reflect_in_order(values).map(DynamicValue::sorted)
    }
    /// The same with maps and sets in their own order, on which no result may depend.
    #[cfg(feature = "serde")]
    fn reflect_in_order(&self, values: AnySlice<'_>) -> Result<DynamicValue, ValueError>;
}

const OWN_TYPE: &str = "values are used with their own descriptor";

impl<T: Send + Sync + 'static> ErasedTraits for Traits<T> {
    fn hash(&self, values: AnySlice<'_>, hasher: &mut StateHasher) -> bool {
        let mut values = values.downcast::<T>().expect(OWN_TYPE).iter();
        size_of::<T>() == 0 || values.all(|value| self.hash.is_some_and(|hash| hash(value, hasher)))
    }

    fn duplicate(&self, values: AnySlice<'_>) -> Option<AnyBox> {
        let values = values.downcast::<T>().expect(OWN_TYPE).iter();
        let copies = match (self.clone, self.unit) {
            (Some(clone), _) => values.map(clone).collect(),
            (None, unit) => std::iter::repeat_with(unit?).take(values.len()).collect(),
        };
        Some(AnyBox::new(copies))
    }

    fn has_default(&self) -> bool {
        self.default.or(self.unit).is_some()
    }

    fn defaults(&self, count: usize) -> Option<AnyBox> {
        Some(AnyBox::new(std::iter::repeat_with(self.default.or(self.unit)?).take(count).collect()))
    }

    fn print(&self, value: AnySlice<'_>) -> Option<String> {
        let value = &value.downcast::<T>().expect(OWN_TYPE)[0];
        self.debug.map(|debug| fmt::from_fn(|f| debug(value, f)).to_string())
    }

    fn visit_links(&self, values: &mut AnyBox, visit: LinkVisitor<'_>) {
        values.downcast_mut().expect(OWN_TYPE).iter_mut().for_each(|it| (self.links)(it, visit));
    }

    fn instantiate<'a>(
        &self,
        model: Option<AnySlice<'_>>,
        arena: &'a Bump,
        relink: LinkVisitor<'_>,
    ) -> Owned<'a> {
        let value = match model {
            Some(model) => self.clone_of(&model.downcast().expect(OWN_TYPE)[0]).map(|mut copy| {
                (self.links)(&mut copy, relink);
                copy
            }),
            None => self.default.or(self.unit).map(|make| make()),
        };
        Owned::in_arena(arena, value.expect("the prefab was refused otherwise"))
    }

    #[cfg(feature = "serde")]
    fn save(&self, values: AnySlice<'_>, writer: &mut ValueWriter) -> Result<(), SaveError> {
        let values = values.downcast::<T>().expect(OWN_TYPE);
        match (self.in_parts, self.unit, self.encode.zip(self.decode)) {
            (Some((save, _)), ..) => values.iter().try_for_each(|it| save(it, writer)),
            (_, Some(_), _) => writer.write(&vec![(); values.len()], encode, decode),
            (.., Some((encode, decode))) => writer.write(values, encode, decode),
            _ => Err(SaveError::NotSerializable(type_name::<T>())),
        }
    }

    #[cfg(feature = "serde")]
    fn load(
        &self,
        version: u32,
        input: &mut Input<'_>,
        count: usize,
        repeats: bool,
    ) -> Result<AnyBox, LoadError> {
        let mut values = Vec::with_capacity(count);
        for nth in 0..count {
            values.push(match (repeats && nth > 0, self.unit) {
                // A tag has one value, so checking it once is enough.
                (true, Some(unit)) => unit(),
                (true, None) => self.load_one(version, input.rewound()?)?,
                (false, _) => self.load_one(version, input)?,
            });
        }
        Ok(AnyBox::new(values))
    }

    #[cfg(feature = "serde")]
    fn build(&self, given: &DynamicValue) -> Result<AnyBox, ValueError> {
        let value = match (self.unit, self.decode) {
            (Some(unit), _) => given.to().map(|()| unit())?,
            (_, Some(decode)) => read_given(given, |it| it.whole(self.encode, decode))?,
            _ => return Err(lacks(type_name::<T>(), "Deserialize")),
        };
        Ok(AnyBox::new(vec![value]))
    }

    #[cfg(feature = "serde")]
    fn build_older(
        &self,
        given: &DynamicValue,
        version: u32,
        migrations: &Migrations,
    ) -> Option<Result<AnyBox, ValueError>> {
        let migrate = migrations.find::<T>(version, false, true)?;
        Some(read_given(given, migrate).map(|value| AnyBox::new(vec![value])))
    }

    #[cfg(feature = "serde")]
    fn reflect_in_order(&self, values: AnySlice<'_>) -> Result<DynamicValue, ValueError> {
        let value = &values.downcast::<T>().expect(OWN_TYPE)[0];
        match (self.unit, self.encode) {
            (Some(_), _) => Ok(().into()),
            (_, Some(encode)) => DynamicValue::written(&|to, shape| encode(value, to, shape)),
            _ => Err(lacks(type_name::<T>(), "Serialize")),
        }
    }
}

#[cfg(feature = "serde")]
fn lacks(rust_name: &str, a_trait: &str) -> ValueError {
    ValueError::new(format_args!("its type is not `{a_trait}`; derive that for `{rust_name}`"))
}
