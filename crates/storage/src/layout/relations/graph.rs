//! Which entities one relation links, and in what order.
//!
//! Each pair is in two doubly linked lists: that of its source and that of its target. An entity has
//! lists only while one of them holds a pair. Pairs are numbered without gaps, so removing one
//! renumbers the last. No result depends on those numbers.

use hashbrown::HashMap;

use super::entity_map::EntityMap;
use super::stamp::Stamp;
use crate::Entity;
use crate::types::relation::End;

/// This many pairs' memory may lie unused, however few are in use.
const SPARE_PAIRS: usize = 16_384;
const NONE: u32 = u32::MAX;

pub(crate) struct Graph {
    /// For each end, the pairs of which the entity is that end.
    lists: EntityMap<[List; 2]>,
    pairs: Vec<Pair>,
    /// `None` for an exclusive relation, where the source alone leads to the pair.
    numbers: Option<HashMap<[Entity; 2], u32>>,
    pub(crate) stamp: Stamp,
}

#[derive(Clone, Copy)]
struct List {
    first: u32,
    last: u32,
    len: u32,
}

impl Default for List {
    fn default() -> Self {
        Self { first: NONE, last: NONE, len: 0 }
    }
}

/// Each array has an element for each end.
#[derive(Clone, Copy)]
struct Pair {
    ends: [Entity; 2],
    previous: [u32; 2],
    next: [u32; 2],
}

impl Graph {
    pub(super) fn new(is_exclusive: bool) -> Self {
        let numbers = (!is_exclusive).then(HashMap::new);
        Self { lists: EntityMap::default(), pairs: Vec::new(), numbers, stamp: Stamp::default() }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Whether the entity is an end of any pair.
    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.lists.get(entity).is_some()
    }

    /// The source and the target.
    #[inline]
    pub(crate) fn ends(&self, pair: usize) -> [Entity; 2] {
        self.pairs[pair].ends
    }

    /// The pairs of which the entity is the given end, in order.
    #[inline]
    pub(crate) fn pairs(&self, entity: Entity, end: End) -> Pairs<'_> {
        let rest = self.lists.get(entity).map_or_else(List::default, |it| it[end as usize]);
        Pairs { pairs: &self.pairs, end, rest }
    }

    /// The source that follows that of the pair among its target's sources.
    pub(super) fn next_source(&self, pair: usize) -> Option<Entity> {
        let next = self.pairs.get(self.pairs[pair].next[End::Target as usize] as usize)?;
        Some(next.ends[End::Source as usize])
    }

    #[inline]
    pub(crate) fn find(&self, source: Entity, target: Entity) -> Option<usize> {
        match &self.numbers {
            Some(numbers) => numbers.get(&[source, target]).map(|&it| it as usize),
            None => {
                self.pairs(source, End::Source).next().filter(|it| it.1 == target).map(|it| it.0)
            }
        }
    }

    /// All that are an end of a pair, by index.
    pub(crate) fn entities(&self) -> Vec<Entity> {
        let mut entities: Vec<_> = self.lists.entities().collect();
        entities.sort_unstable();
        entities
    }

    /// Adds a pair that is not there yet at the back of both its lists, and returns its number.
    #[inline]
    pub(super) fn push(&mut self, ends: [Entity; 2]) -> usize {
        assert!(self.pairs.len() < NONE as usize / 2, "a relation has too many pairs");
        self.stamp.clear();
        let pair = self.pairs.len() as u32;
        let mut previous = [NONE; 2];
        for end in [0, 1] {
            let list = &mut self.lists.entry(ends[end])[end];
            previous[end] = std::mem::replace(&mut list.last, pair);
            match previous[end] {
                NONE => list.first = pair,
                last => self.pairs[last as usize].next[end] = pair,
            }
            list.len += 1;
        }
        self.pairs.push(Pair { ends, previous, next: [NONE; 2] });
        if let Some(numbers) = &mut self.numbers {
            numbers.insert(ends, pair);
        }
        pair as usize
    }

    /// Removes a pair, and gives its number to the last one.
    #[inline]
    pub(super) fn swap_remove(&mut self, pair: usize) {
        self.stamp.clear();
        for end in End::BOTH {
            if self.unlink(pair as u32, end) == 0 {
                self.lists.remove(self.pairs[pair].ends[end as usize]);
            }
        }
        let removed = self.pairs.swap_remove(pair);
        if let Some(numbers) = &mut self.numbers {
            numbers.remove(&removed.ends);
            numbers.extend(self.pairs.get(pair).map(|moved| (moved.ends, pair as u32)));
        }
        if let Some(&Pair { ends, previous, next }) = self.pairs.get(pair) {
            for end in [0, 1] {
                match previous[end] {
                    NONE => self.lists.get_mut(ends[end])[end].first = pair as u32,
                    it => self.pairs[it as usize].next[end] = pair as u32,
                }
                match next[end] {
                    NONE => self.lists.get_mut(ends[end])[end].last = pair as u32,
                    it => self.pairs[it as usize].previous[end] = pair as u32,
                }
            }
        }
    }

    /// Puts a pair at a position in the list of one of its ends, or last if that list is too short.
    /// The position is sought from the nearer end of the list.
    pub(crate) fn reorder(&mut self, pair: usize, end: End, position: usize) {
        self.stamp.clear();
        self.unlink(pair as u32, end);
        let mut others = self.pairs(self.pairs[pair].ends[end as usize], end);
        let next = match others.len().checked_sub(position) {
            None | Some(0) => None,
            Some(later) if later <= position => others.nth_back(later - 1),
            Some(_) => others.nth(position),
        };
        self.link(pair as u32, end, next.map_or(NONE, |it| it.0 as u32));
    }

    /// Puts a pair into the list of one of its ends, before `next`.
    fn link(&mut self, pair: u32, end: End, next: u32) {
        let end = end as usize;
        let list = &mut self.lists.get_mut(self.pairs[pair as usize].ends[end])[end];
        let previous = match next {
            NONE => std::mem::replace(&mut list.last, pair),
            _ => std::mem::replace(&mut self.pairs[next as usize].previous[end], pair),
        };
        match previous {
            NONE => list.first = pair,
            _ => self.pairs[previous as usize].next[end] = pair,
        }
        list.len += 1;
        let pair = &mut self.pairs[pair as usize];
        (pair.previous[end], pair.next[end]) = (previous, next);
    }

    /// Takes a pair out of the list of one of its ends. Returns how many that entity's two lists
    /// still hold.
    #[inline(always)]
    fn unlink(&mut self, pair: u32, end: End) -> u32 {
        let (Pair { ends, previous, next }, end) = (self.pairs[pair as usize], end as usize);
        let lists = self.lists.get_mut(ends[end]);
        match previous[end] {
            NONE => lists[end].first = next[end],
            it => self.pairs[it as usize].next[end] = next[end],
        }
        match next[end] {
            NONE => lists[end].last = previous[end],
            it => self.pairs[it as usize].previous[end] = previous[end],
        }
        lists[end].len -= 1;
        lists[0].len + lists[1].len
    }

    /// Copies nothing if neither has changed since one was copied from the other.
    pub(super) fn copy_from(&mut self, source: &Self) {
        if !self.stamp.matches(&source.stamp) {
            self.lists.copy_from(&source.lists);
            self.pairs.clone_from(&source.pairs);
            self.numbers.clone_from(&source.numbers);
            self.stamp = source.stamp.share();
        }
    }

    #[inline]
    pub(super) fn is_mostly_unused(&self) -> bool {
        self.pairs.capacity() > SPARE_PAIRS + 8 * self.len() || self.lists.has_many_unused_blocks()
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.lists.shrink_to_fit();
        self.pairs.shrink_to_fit();
        self.numbers.iter_mut().for_each(HashMap::shrink_to_fit);
    }

    pub(super) fn bytes(&self) -> usize {
        self.lists.bytes()
            + self.pairs.capacity() * size_of::<Pair>()
            + self.numbers.as_ref().map_or(0, HashMap::allocation_size)
    }

    pub(super) fn check_invariants(&self) {
        let mut listed = [0; 2];
        for entity in self.lists.entities() {
            let lists = End::BOTH.map(|end| self.pairs(entity, end));
            assert!(lists.iter().any(|it| it.len() > 0), "{entity} has two empty lists");
            for (end, pairs) in lists.into_iter().enumerate() {
                let forwards: Vec<_> = pairs.clone().collect();
                assert!(forwards.iter().rev().copied().eq(pairs.rev()), "a list is broken");
                for (pair, _) in forwards {
                    let ends = self.ends(pair);
                    assert_eq!(ends[end], entity, "a pair is in the wrong list");
                    assert_eq!(self.find(ends[0], ends[1]), Some(pair), "a pair cannot be found");
                    listed[end] += 1;
                }
            }
        }
        assert_eq!(listed, [self.len(); 2], "a pair is missing from a list");
        assert!(self.numbers.iter().all(|it| it.len() == self.len()), "a removed pair is found");
    }
}

/// The number of each pair in one list, with the entity at its other end.
#[derive(Clone)]
pub(crate) struct Pairs<'a> {
    pairs: &'a [Pair],
    end: End,
    rest: List,
}

impl<'a> Pairs<'a> {
    /// [`Graph::pairs`], for a relation that may never have been used.
    #[inline]
    pub(crate) fn of(graph: Option<&'a Graph>, entity: Entity, end: End) -> Self {
        graph.map_or(Self { pairs: &[], end, rest: List::default() }, |it| it.pairs(entity, end))
    }
}

impl Iterator for Pairs<'_> {
    type Item = (usize, Entity);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.rest.len = self.rest.len.checked_sub(1)?;
        let number = self.rest.first as usize;
        self.rest.first = self.pairs[number].next[self.end as usize];
        Some((number, self.pairs[number].ends[self.end.other() as usize]))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.len as usize, Some(self.rest.len as usize))
    }
}

impl DoubleEndedIterator for Pairs<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.rest.len = self.rest.len.checked_sub(1)?;
        let number = self.rest.last as usize;
        self.rest.last = self.pairs[number].previous[self.end as usize];
        Some((number, self.pairs[number].ends[self.end.other() as usize]))
    }
}

impl ExactSizeIterator for Pairs<'_> {}
