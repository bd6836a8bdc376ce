//! Visiting a query's entities two or more at a time.

use std::iter::successors;

use crate::{Entity, Query, QueryData, QueryFilter};

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// Every set of `K` distinct entities, read-only. Within a set and among the sets, the order
    /// is that of the query.
    pub fn iter_combinations<const K: usize>(
        &self,
    ) -> impl Iterator<Item = [<D::ReadOnly as QueryData>::Item<'_>; K]> {
        // Only a `Toggle` that lives meanwhile could deselect one, and that needs `&mut self`.
        self.combinations().map(|set| set.map(|it| self.get(it).expect("it was selected")))
    }

    /// Calls `visit` for each set of [`iter_combinations`](Self::iter_combinations), with write
    /// access. A set is passed over if a `Toggle` has taken one of its entities out of the query.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Handshakes(u8);
    ///
    /// let mut world = World::new();
    /// world.spawn_batch([0; 4].map(Handshakes));
    /// let mut guests = world.query_mut::<&mut Handshakes>();
    /// guests.for_each_combination(|[one, other]| (one.0, other.0) = (one.0 + 1, other.0 + 1));
    /// assert!(guests.iter().all(|guest| guest.0 == 3));
    /// ```
    pub fn for_each_combination<const K: usize>(
        &mut self,
        mut visit: impl FnMut([D::Item<'_>; K]),
    ) {
        for set in self.combinations() {
            self.get_many_mut(set).into_iter().for_each(&mut visit);
        }
    }

    fn combinations<const K: usize>(&self) -> impl Iterator<Item = [Entity; K]> + use<K, D, F> {
        let storage = self.pass::<D>().storage;
        let selected = self.selected_rows();
        let entities: Vec<_> = selected
            .flat_map(|(chunk, rows)| rows.rows().map(move |row| storage.entities_in(chunk)[row]))
            .collect();
        let len = entities.len();
        let first: Option<[usize; K]> = (K <= len).then(|| std::array::from_fn(|nth| nth));
        let positions = successors(first, move |last| {
            let moved = (0..K).rfind(|&nth| last[nth] + K - nth < len)?;
            Some(std::array::from_fn(|nth| {
                if nth < moved { last[nth] } else { last[moved] + 1 + nth - moved }
            }))
        });
        positions.map(move |set| set.map(|position| entities[position]))
    }
}
