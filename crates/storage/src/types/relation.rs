//! The types of links between entities, and the erased list of their values.

use std::any::Any;

use super::descriptor::{Descriptor, DescriptorOf};
#[cfg(feature = "serde")]
use crate::base::erased::AnyBox;
use crate::base::erased::{AnySlice, Owned, PendingDrops};

/// A kind of link from one entity, the *source*, to another, the *target*. One such link is a
/// *pair*, and a value of the type is that pair's data. Derive it for any `Send + Sync + 'static` type.
///
/// With no options, a source can have many targets, a target can have many sources, and cycles are
/// allowed. A pair ends when either of its entities is despawned.
///
/// | `#[relation(...)]` | Effect |
/// |---|---|
/// | `exclusive` | A source has one target at most. A new one replaces the old. |
/// | `acyclic` | A pair that would close a cycle is refused. |
/// | `despawn_sources` | Despawning a target despawns its sources, also those with other targets. |
/// | `name = "..."`, `version = N` | As for a [`Component`](crate::Component). |
///
/// The data needs the same traits as a component for snapshots, hashes and saves, and marks its
/// own entity handles with `#[entities]`. A snapshot that is refilled skips data that has not been
/// borrowed mutably, so do not change it through an atomic or a lock.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(throng::Relation)]
/// #[relation(exclusive, despawn_sources)]
/// struct CarriedBy;
///
/// let mut world = World::new();
/// let [sword, knight, thief] = [(); 3].map(|()| world.spawn(()));
/// world.relate(sword, CarriedBy, knight)?;
/// world.relate(sword, CarriedBy, thief)?;
/// assert_eq!(world.relations::<CarriedBy>().sources(knight).len(), 0);
///
/// world.despawn(thief)?;
/// assert!(!world.contains(sword));
/// # Ok::<(), EntityError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a relation",
    note = "add `#[derive(Relation)]`"
)]
pub trait Relation: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const DESCRIPTOR: DescriptorOf<Self>;
    #[doc(hidden)]
    const EXCLUSIVE: bool;
    #[doc(hidden)]
    const ACYCLIC: bool;
    #[doc(hidden)]
    const DESPAWN_SOURCES: bool;
    /// True for `ChildOf` alone, whose pairs follow the component.
    #[doc(hidden)]
    const IS_COMPONENT: bool = false;
}

/// Stops the build if the pairs of `R` are made and changed by inserting a component.
#[inline(always)]
pub(crate) fn require_no_component<R: Relation>() {
    const { assert!(!R::IS_COMPONENT, "`ChildOf` is set as a component; insert `ChildOf(parent)`") }
}

/// One of the two entities of a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Source,
    Target,
}

impl End {
    pub(crate) const BOTH: [Self; 2] = [Self::Source, Self::Target];

    #[inline]
    pub(crate) fn other(self) -> Self {
        if self == Self::Source { Self::Target } else { Self::Source }
    }
}

/// A relation with its type erased.
pub(crate) struct RelationInfo {
    pub(crate) descriptor: &'static Descriptor,
    pub(crate) is_exclusive: bool,
    pub(crate) is_acyclic: bool,
    pub(crate) despawns_sources: bool,
    pub(crate) is_component: bool,
    pub(crate) new_values: fn() -> Box<dyn PairValues>,
}

impl RelationInfo {
    #[inline]
    pub(crate) const fn of<R: Relation>() -> &'static Self {
        const {
            &Self {
                descriptor: R::DESCRIPTOR.erased(),
                is_exclusive: R::EXCLUSIVE,
                is_acyclic: R::ACYCLIC,
                despawns_sources: R::DESPAWN_SOURCES,
                is_component: R::IS_COMPONENT,
                new_values: || Box::new(Vec::<R>::new()),
            }
        }
    }
}

/// A `Vec` of one relation's values. Those that leave it go to the pending drops.
pub(crate) trait PairValues: Any + Send + Sync {
    fn value(&self, pair: usize) -> AnySlice<'_>;
    /// As [`put_value`]; with no pair, the value is only dropped.
    fn put(&mut self, pair: Option<usize>, value: Owned<'_>, drops: &mut PendingDrops);
    /// Moves the last value into the gap.
    fn discard(&mut self, pair: usize, drops: &mut PendingDrops);
    fn duplicate(&self) -> Option<Box<dyn PairValues>>;
    #[cfg(feature = "serde")]
    fn fill(&mut self, values: AnyBox, count: usize);
    fn shrink(&mut self);
    fn bytes(&self) -> usize;
}

/// Replaces the value of a pair, or adds that of a new one, which comes last.
#[inline]
pub(crate) fn put_value<R: Relation>(
    values: &mut Vec<R>,
    pair: usize,
    value: R,
    drops: &mut PendingDrops,
) {
    match values.get_mut(pair) {
        Some(old) => drops.push(std::mem::replace(old, value)),
        None => values.push(value),
    }
}

impl<R: Relation> PairValues for Vec<R> {
    fn value(&self, pair: usize) -> AnySlice<'_> {
        AnySlice::of(&self[pair])
    }

    fn put(&mut self, pair: Option<usize>, value: Owned<'_>, drops: &mut PendingDrops) {
        match pair {
            Some(pair) => put_value(self, pair, value.take(), drops),
            None => drops.push(value.take::<R>()),
        }
    }

    fn discard(&mut self, pair: usize, drops: &mut PendingDrops) {
        drops.push(self.swap_remove(pair));
    }

    fn duplicate(&self) -> Option<Box<dyn PairValues>> {
        let traits = &R::DESCRIPTOR.traits;
        (traits.can_clone() || self.is_empty()).then(|| {
            let clones = self.iter().map(|it| traits.clone_of(it).expect("it can be cloned"));
            Box::new(clones.collect::<Self>()) as _
        })
    }

    #[cfg(feature = "serde")]
    fn fill(&mut self, mut values: AnyBox, count: usize) {
        self.extend((0..count).map(|_| values.take::<R>()));
    }

    fn shrink(&mut self) {
        self.shrink_to_fit();
    }

    fn bytes(&self) -> usize {
        self.capacity() * size_of::<R>()
    }
}
