//! The specification: a map of maps, to which operations are applied one by one.

use std::collections::{BTreeMap, BTreeSet};

use throng::{Entity, EntityError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Plain,
    Boxed,
    Tag,
    Token,
    Wide,
    Switch,
    Flag,
    Tracked,
    Team,
    Detail,
    IndexSum,
    Link,
    Parent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub value: u64,
    pub enabled: bool,
}

pub type Row = BTreeMap<Kind, Cell>;

pub fn link(kind: Kind, to: Entity) -> Vec<(Kind, Cell)> {
    vec![(kind, Cell { value: to.to_bits(), enabled: true })]
}

pub fn is_on(row: &Row, kind: Kind) -> bool {
    row.get(&kind).is_some_and(|cell| cell.enabled)
}

#[derive(Clone, Default)]
pub struct Model {
    pub rows: BTreeMap<Entity, Row>,
    pub children: BTreeMap<Entity, Vec<Entity>>,
    /// Every handle so far, dead or alive.
    pub known: Vec<Entity>,
    free: Vec<Entity>,
    indices: u64,
    // Since the last check:
    pub added: Vec<Entity>,
    pub removed: Vec<(Entity, u64, bool)>,
    pub written: BTreeSet<(Entity, Kind)>,
}

impl Model {
    pub fn spawn(&mut self, cells: Vec<(Kind, Cell)>) -> Result<Entity, EntityError> {
        self.check_parent(None, &cells)?;
        let bits = self.free.pop().map_or(self.indices, Entity::to_bits) + (1 << 32);
        let entity = Entity::from_bits(bits).unwrap();
        self.indices = self.indices.max(u64::from(entity.index()) + 1);
        self.rows.insert(entity, Row::new());
        self.known.push(entity);
        self.insert(entity, cells).map(|()| entity)
    }

    pub fn insert(&mut self, entity: Entity, cells: Vec<(Kind, Cell)>) -> Result<(), EntityError> {
        self.row(entity)?;
        self.check_parent(Some(entity), &cells)?;
        for (kind, cell) in cells {
            let old = self.row(entity)?.insert(kind, cell);
            self.written.insert((entity, kind));
            if kind == Kind::Tracked && old.is_none() {
                self.added.push(entity);
            }
            if kind == Kind::Parent && old != Some(cell) {
                old.into_iter().for_each(|old| self.unlist(entity, old));
                self.children
                    .entry(Entity::from_bits(cell.value).unwrap())
                    .or_default()
                    .push(entity);
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, entity: Entity, cells: Vec<(Kind, Cell)>) -> Result<(), EntityError> {
        for (kind, _) in cells {
            if let Some(cell) = self.row(entity)?.remove(&kind) {
                self.lose(entity, kind, cell, false);
            }
        }
        Ok(())
    }

    pub fn despawn(&mut self, entity: Entity) -> Result<(), EntityError> {
        self.row(entity)?;
        for child in self.children.remove(&entity).unwrap_or_default() {
            self.despawn(child)?;
        }
        for (kind, cell) in self.rows.remove(&entity).unwrap() {
            self.lose(entity, kind, cell, true);
        }
        self.free.push(entity);
        Ok(())
    }

    pub fn set_switch(&mut self, entity: Entity, enabled: bool) -> Result<(), EntityError> {
        let missing = EntityError::MissingComponent(
            entity,
            std::any::type_name::<crate::components::Switch>(),
        );
        let cell = self.row(entity)?.get_mut(&Kind::Switch).ok_or(missing)?;
        if std::mem::replace(&mut cell.enabled, enabled) != enabled {
            self.written.insert((entity, Kind::Switch));
        }
        Ok(())
    }

    /// The entity and its descendants, level by level.
    pub fn capture(&self, root: Entity) -> Option<Vec<(Entity, Row)>> {
        let mut members = vec![(root, self.rows.get(&root)?.clone())];
        members[0].1.remove(&Kind::Parent);
        let mut next = 0;
        while let Some(&(member, _)) = members.get(next) {
            let children = self.children.get(&member).into_iter().flatten();
            members.extend(children.map(|child| (*child, self.rows[child].clone())));
            next += 1;
        }
        Some(members)
    }

    pub fn instantiate(
        &mut self,
        members: &[(Entity, Row)],
        overrides: Vec<(Kind, Cell)>,
    ) -> Entity {
        let copies: BTreeMap<_, _> =
            members.iter().map(|(it, _)| (it.to_bits(), self.spawn(Vec::new()).unwrap())).collect();
        for (original, row) in members {
            let cells = row.iter().map(|(&kind, &cell)| match copies.get(&cell.value) {
                Some(&copy) if matches!(kind, Kind::Link | Kind::Parent) => link(kind, copy)[0],
                _ => (kind, cell),
            });
            self.insert(copies[&original.to_bits()], cells.collect()).unwrap();
        }
        let root = copies[&members[0].0.to_bits()];
        self.insert(root, overrides).unwrap();
        root
    }

    fn row(&mut self, entity: Entity) -> Result<&mut Row, EntityError> {
        self.rows.get_mut(&entity).ok_or(EntityError::NotAlive(entity))
    }

    fn lose(&mut self, entity: Entity, kind: Kind, cell: Cell, despawned: bool) {
        match kind {
            Kind::Tracked => self.removed.push((entity, cell.value, despawned)),
            Kind::Parent => self.unlist(entity, cell),
            _ => {}
        }
    }

    fn unlist(&mut self, child: Entity, parent: Cell) {
        if let Some(siblings) = self.children.get_mut(&Entity::from_bits(parent.value).unwrap()) {
            siblings.retain(|&it| it != child);
        }
    }

    fn check_parent(
        &self,
        child: Option<Entity>,
        cells: &[(Kind, Cell)],
    ) -> Result<(), EntityError> {
        let Some((_, cell)) = cells.iter().find(|(kind, _)| *kind == Kind::Parent) else {
            return Ok(());
        };
        let parent = Entity::from_bits(cell.value).unwrap();
        if !self.rows.contains_key(&parent) {
            return Err(EntityError::ParentNotAlive(parent));
        }
        let mut ancestors = std::iter::successors(Some(parent), |it| {
            Entity::from_bits(self.rows[it].get(&Kind::Parent)?.value)
        });
        match child {
            Some(child) if ancestors.any(|it| it == child) => {
                Err(EntityError::Cycle { child, parent })
            }
            _ => Ok(()),
        }
    }
}
