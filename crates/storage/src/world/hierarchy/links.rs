//! The links between parents, children and siblings.
//!
//! Only an entity with a parent or a child has a node, so memory follows the families and not the
//! world. No result depends on the numbers of nodes.

use std::iter::successors;
use std::sync::{Arc, OnceLock};

use crate::Entity;

/// The entity indices that one block of `Hierarchy::numbers` covers.
const BLOCK: usize = 256;
/// This many nodes and blocks may lie unused, however few are in use.
const SPARE_NODES: usize = 16_384;
const SPARE_BLOCKS: usize = 64;

/// The number of a node. The first is nobody's and has no links, so it stands for "none".
type Link = u32;
const NONE: Link = 0;

pub(crate) struct Hierarchy {
    /// For each block of entity indices, where it starts in `numbers`; 0 if it has had no node.
    starts: Vec<u32>,
    /// Each entity's node, block by block. The first block is blank.
    numbers: Vec<Link>,
    nodes: Vec<Node>,
    free: Vec<Link>,
    /// Shared with the copies that are still equal to it; a change takes it away.
    stamp: OnceLock<Arc<()>>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// `None` while the node is free.
    entity: Option<Entity>,
    parent: Link,
    first_child: Link,
    last_child: Link,
    previous: Link,
    next: Link,
}

impl Default for Hierarchy {
    fn default() -> Self {
        Self {
            starts: Vec::new(),
            numbers: Vec::new(),
            nodes: vec![Node::default()],
            free: Vec::new(),
            stamp: OnceLock::new(),
        }
    }
}

/// Entities go by their index alone, so callers have to know that they are alive.
impl Hierarchy {
    #[inline]
    pub(crate) fn parent(&self, entity: Entity) -> Option<Entity> {
        self.node(self.node(self.find(entity)?).parent).entity
    }

    #[inline]
    pub(crate) fn first_child(&self, entity: Entity) -> Option<Entity> {
        self.node(self.node(self.find(entity)?).first_child).entity
    }

    /// `first` and its later siblings.
    #[inline]
    pub(crate) fn children(&self, first: Option<Entity>) -> impl Iterator<Item = Entity> {
        let first = first.and_then(|it| self.find(it)).map(|it| self.node(it));
        successors(first, |node| Some(self.node(node.next))).map_while(|node| node.entity)
    }

    /// Whether `entity` is `root` or one of its descendants.
    ///
    /// A descendant is fewer steps below `root` than that has members. So the climb ends when a
    /// walk through them does, and costs the lesser of the depth and the size.
    pub(crate) fn is_within(&self, entity: Entity, root: Entity) -> bool {
        let (Some(entity), Some(root)) = (self.find(entity), self.find(root)) else {
            return entity == root;
        };
        let members = successors(Some(root), |&it| self.next_within(it, root));
        self.ancestry(entity).zip(members).any(|(ancestor, _)| ancestor == root)
    }

    /// Makes `child` the last child of `parent`, unless it is a child of it already.
    pub(crate) fn attach(&mut self, child: Entity, parent: Entity) {
        match self.parent(child) {
            Some(old) if old == parent => return,
            Some(_) => self.detach(child),
            None => {}
        }
        self.stamp.take();
        let (parent, child) = (self.find_or_add(parent), self.find_or_add(child));
        let previous = std::mem::replace(&mut self.node_mut(parent).last_child, child);
        match previous {
            NONE => self.node_mut(parent).first_child = child,
            _ => self.node_mut(previous).next = child,
        }
        let node = self.node_mut(child);
        (node.parent, node.previous) = (parent, previous);
    }

    pub(crate) fn detach(&mut self, child: Entity) {
        let Some(child) = self.find(child).filter(|&it| self.node(it).parent != NONE) else {
            return;
        };
        self.stamp.take();
        let node = self.node_mut(child);
        let [parent, previous, next] =
            [&mut node.parent, &mut node.previous, &mut node.next].map(std::mem::take);
        match previous {
            NONE => self.node_mut(parent).first_child = next,
            _ => self.node_mut(previous).next = next,
        }
        match next {
            NONE => self.node_mut(parent).last_child = previous,
            _ => self.node_mut(next).previous = previous,
        }
        self.free_if_alone(child);
        self.free_if_alone(parent);
        let in_use = self.nodes.len() - self.free.len();
        if self.free.len() > SPARE_NODES + 8 * in_use
            || self.numbers.len() / BLOCK > SPARE_BLOCKS + 8 * in_use
        {
            self.shrink_to_fit();
        }
    }

    /// The entities that have children, in no particular order.
    pub(crate) fn parents(&self) -> impl Iterator<Item = Entity> {
        self.nodes.iter().filter(|node| node.first_child != NONE).filter_map(|node| node.entity)
    }

    /// Copies nothing if neither has changed since one was copied from the other.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let stamp = source.stamp.get_or_init(Arc::default);
        if self.stamp.get().is_some_and(|it| Arc::ptr_eq(it, stamp)) {
            return;
        }
        self.starts.clone_from(&source.starts);
        self.numbers.clone_from(&source.numbers);
        self.nodes.clone_from(&source.nodes);
        self.free.clone_from(&source.free);
        self.stamp = stamp.clone().into();
    }

    #[cold]
    pub(crate) fn shrink_to_fit(&mut self) {
        let old = std::mem::take(self);
        self.nodes.reserve_exact(old.nodes.len() - old.free.len() - 1);
        for parent in old.parents() {
            old.children(old.first_child(parent)).for_each(|child| self.attach(child, parent));
        }
        self.numbers.shrink_to_fit();
    }

    pub(crate) fn bytes(&self) -> usize {
        let numbers = self.starts.capacity() + self.numbers.capacity() + self.free.capacity();
        numbers * size_of::<Link>() + self.nodes.capacity() * size_of::<Node>()
    }

    #[inline]
    fn node(&self, link: Link) -> &Node {
        &self.nodes[link as usize]
    }

    fn node_mut(&mut self, link: Link) -> &mut Node {
        &mut self.nodes[link as usize]
    }

    #[inline]
    fn find(&self, entity: Entity) -> Option<Link> {
        let index = entity.index() as usize;
        let link = self.numbers[*self.starts.get(index / BLOCK)? as usize + index % BLOCK];
        (link != NONE).then_some(link)
    }

    #[inline]
    fn number_mut(&mut self, entity: Entity) -> &mut Link {
        let index = entity.index() as usize;
        let start = match self.starts.get(index / BLOCK) {
            None | Some(0) => self.add_block(index / BLOCK),
            Some(&start) => start as usize,
        };
        &mut self.numbers[start + index % BLOCK]
    }

    #[cold]
    fn add_block(&mut self, block: usize) -> usize {
        let start = self.numbers.len().max(BLOCK);
        self.numbers.resize(start + BLOCK, NONE);
        self.starts.resize(self.starts.len().max(block + 1), 0);
        self.starts[block] = start as u32;
        start
    }

    #[inline]
    fn find_or_add(&mut self, entity: Entity) -> Link {
        self.find(entity).unwrap_or_else(|| {
            let link = self.free.pop().unwrap_or_else(|| {
                self.nodes.push(Node::default());
                self.nodes.len() as Link - 1
            });
            self.node_mut(link).entity = Some(entity);
            *self.number_mut(entity) = link;
            link
        })
    }

    #[inline]
    fn free_if_alone(&mut self, link: Link) {
        let node = self.node_mut(link);
        if let (NONE, NONE) = (node.parent, node.first_child)
            && let Some(entity) = node.entity.take()
        {
            *self.number_mut(entity) = NONE;
            self.free.push(link);
        }
    }

    /// The node and its ancestors.
    fn ancestry(&self, link: Link) -> impl Iterator<Item = Link> {
        successors(Some(link), |&it| Some(self.node(it).parent).filter(|&parent| parent != NONE))
    }

    /// The next node of a walk through `root` and its descendants, parents first.
    fn next_within(&self, link: Link, root: Link) -> Option<Link> {
        let later = self.ancestry(link).take_while(|&it| it != root).map(|it| self.node(it).next);
        [self.node(link).first_child].into_iter().chain(later).find(|&it| it != NONE)
    }
}
