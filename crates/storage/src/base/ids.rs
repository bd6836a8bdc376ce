//! Numbers of distinct types, and the lists that they index.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

pub(crate) trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn to_index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            #[inline(always)]
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            pub(crate) const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl $crate::base::ids::Id for $name {
            #[inline(always)]
            fn from_index(index: usize) -> Self {
                Self::new(index)
            }

            #[inline(always)]
            fn to_index(self) -> usize {
                self.index()
            }
        }
    )*};
}
pub(crate) use ids;

/// A `Vec` that is indexed by one type of id.
pub(crate) struct IdVec<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> IdVec<I, T> {
    pub(crate) fn next_id(&self) -> I {
        I::from_index(self.0.len())
    }

    pub(crate) fn add(&mut self, value: T) -> I {
        let id = self.next_id();
        self.0.push(value);
        id
    }

    /// Overwrites the entry of an id that is free for reuse, or else adds one.
    pub(crate) fn add_at(&mut self, free: Option<I>, value: T) -> I {
        let Some(id) = free else { return self.add(value) };
        self[id] = value;
        id
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, value)| (I::from_index(index), value))
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<I, T> DerefMut for IdVec<I, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.0[id.to_index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.to_index()]
    }
}
