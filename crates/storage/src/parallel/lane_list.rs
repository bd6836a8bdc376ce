//! A sequence of buffers that serial code and parallel passes fill in turn.

use super::sink::Padded;

/// Buffers in the order in which their contents count. They are reused after `restart`.
pub struct LaneList<T> {
    lanes: Vec<Padded<T>>,
    /// The lane that serial code appends to: the last one in use.
    last: usize,
}

/// `Default`, for buffers that users must not be able to make, as nothing would read them.
pub trait Blank {
    /// An empty buffer.
    fn blank() -> Self;
}

impl<T: Blank> Default for LaneList<T> {
    fn default() -> Self {
        Self { lanes: vec![Padded(T::blank())], last: 0 }
    }
}

impl<T: Blank> LaneList<T> {
    /// The lanes of a pass. The first is the one that serial code has been appending to.
    pub fn open(&mut self, count: usize) -> &mut [Padded<T>] {
        let first = self.last;
        self.last += count.saturating_sub(1);
        if self.lanes.len() <= self.last {
            self.lanes.resize_with(self.last + 1, || Padded(T::blank()));
        }
        &mut self.lanes[first..=self.last]
    }
}

impl<T> LaneList<T> {
    /// The lane that serial code appends to.
    #[inline]
    pub fn last(&self) -> &T {
        &self.lanes[self.last].0
    }

    /// The lane that serial code appends to.
    #[inline]
    pub fn last_mut(&mut self) -> &mut T {
        &mut self.lanes[self.last].0
    }

    /// The lanes in use, in order.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.lanes[..=self.last].iter().map(|lane| &lane.0)
    }

    /// The lanes in use, in order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.lanes[..=self.last].iter_mut().map(|lane| &mut lane.0)
    }

    /// Goes back to the first lane. The caller has emptied those in use.
    pub fn restart(&mut self) {
        self.last = 0;
    }
}
