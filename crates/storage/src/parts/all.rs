//! The list of the parts of the state. A new kind of state is one more line at its end.

#[cfg(feature = "serde")]
use super::global::Global;
use super::part::{Hashes, StatePart};
use crate::base::erased::PendingDrops;
#[cfg(feature = "serde")]
use crate::encoding::values::{Run, ValueWriter};
#[cfg(feature = "serde")]
use crate::layout::relations::saved::SavedPairs;
#[cfg(feature = "serde")]
use crate::{LoadError, SaveError, types::catalog::Loader};
use crate::{SnapshotError, Unhashable};

macro_rules! parts {
    ($($first:ident: $first_part:ty),*; $($later:ident: $later_part:ty,)*) => {
        #[cfg(feature = "serde")]
        #[derive(Default)]
        pub(crate) struct SavedParts {
            $(pub(crate) $first: <$first_part as StatePart>::Saved,)*
            /// Zeros that make the file long enough for the memory that its rows take.
            pub(crate) padding: Run,
            pub(crate) row_marks: Vec<crate::layout::watches::SavedMarks>,
            pub(crate) relations: Vec<SavedPairs>,
            $(pub(crate) $later: <$later_part as StatePart>::Saved,)*
        }

        #[cfg(feature = "serde")]
        impl SavedParts {
            /// A save from before a part was added ends without it.
            pub(crate) fn parse(bytes: &mut &[u8]) -> postcard::Result<Self> {
                Ok(Self {
                    $($first: take(bytes)?,)*
                    padding: take(bytes)?,
                    row_marks: if bytes.is_empty() { Vec::new() } else { take(bytes)? },
                    relations: if bytes.is_empty() { Vec::new() } else { take(bytes)? },
                    $($later: if bytes.is_empty() { Default::default() } else { take(bytes)? },)*
                })
            }
        }

        /// The parts after the padding are left off as far as they are empty, so that a game that
        /// uses none of them writes no byte for them.
        #[cfg(feature = "serde")]
        impl serde::Serialize for SavedParts {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeTuple;
                let Self { $($first,)* padding, row_marks, relations, $($later,)* } = self;
                let empty = [is_default(row_marks), is_default(relations), $(is_default($later),)*];
                let count = empty.iter().rposition(|it| !it).map_or(0, |last| last + 1);
                let (mut fields, mut left) = (serializer.serialize_tuple(1 + count)?, 0..count);
                fields.serialize_element(&($($first,)* padding))?;
                left.next().map(|_| fields.serialize_element(row_marks)).transpose()?;
                left.next().map(|_| fields.serialize_element(relations)).transpose()?;
                $(left.next().map(|_| fields.serialize_element($later)).transpose()?;)*
                fields.end()
            }
        }

        parts!(@each $($first: $first_part,)* $($later: $later_part,)*);
    };
    (@each $($name:ident: $part:ty,)*) => {
        #[derive(Default)]
        pub(crate) struct StateParts {
            $(pub(crate) $name: $part,)*
        }

        pub(crate) struct PartStates {
            $(pub(crate) $name: <$part as StatePart>::State,)*
        }

        /// Each method calls that of every [`StatePart`].
        impl StateParts {
            pub(crate) fn hash_state(&self, hashes: &mut Hashes) -> Result<(), Unhashable> {
                $(self.$name.hash_state(hashes)?;)*
                Ok(())
            }

            pub(crate) fn copy_state(&self) -> Result<PartStates, SnapshotError> {
                Ok(PartStates { $($name: self.$name.copy_state()?,)* })
            }

            pub(crate) fn claim_names(&mut self, state: &PartStates) {
                $(self.$name.claim_names(&state.$name);)*
            }

            pub(crate) fn replace_state(&mut self, state: PartStates, drops: &mut PendingDrops) {
                $(self.$name.replace_state(state.$name, drops);)*
            }

            pub(crate) fn shrink_to_fit(&mut self) {
                $(self.$name.shrink_to_fit();)*
            }
        }

        #[cfg(feature = "serde")]
        impl StateParts {
            pub(crate) fn save(&self, writer: &mut ValueWriter) -> Result<SavedParts, SaveError> {
                Ok(SavedParts { $($name: self.$name.save(writer)?,)* ..Default::default() })
            }

            pub(crate) fn load(
                &self,
                saved: SavedParts,
                loader: &Loader<'_>,
            ) -> Result<PartStates, LoadError> {
                Ok(PartStates { $($name: self.$name.load(saved.$name, loader)?,)* })
            }

            pub(crate) fn list(saved: &SavedParts) -> Vec<Global<'_>> {
                let mut globals = Vec::new();
                $(<$part>::list(&saved.$name, &mut globals);)*
                globals
            }
        }
    };
}

// The state hash and the format of saves depend on this order.
parts! {
    resources: super::resources::Resources,
    events: super::events::queues::Events,
    systems: super::systems::states::SystemStates;
    resource_versions: super::resource_versions::ResourceVersions,
}

/// Whether a saved part is what a save without it is read as. That takes only a few bytes.
#[cfg(feature = "serde")]
fn is_default<T: serde::Serialize + Default>(part: &T) -> bool {
    let [ours, default] = &mut [[0; 16]; 2];
    postcard::to_slice(part, ours)
        .is_ok_and(|it| Ok(it) == postcard::to_slice(&T::default(), default))
}

/// Parses a value off the front of `bytes`.
#[cfg(feature = "serde")]
pub(crate) fn take<T: serde::de::DeserializeOwned>(bytes: &mut &[u8]) -> postcard::Result<T> {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes)?;
    Ok(value)
}
