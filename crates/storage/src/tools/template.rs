//! What prefabs and scenes share: entities that are kept outside any world, and spawning them.
//!
//! The two differ in how they keep a value, and in where they point a link.

use bumpalo::Bump;
use hashbrown::{HashMap, HashSet};

use crate::base::erased::{AnyBox, AnySlice, Owned};
use crate::types::descriptor::Descriptor;
use crate::types::info::{ComponentInfo, Erase, Kind, Requirements};
use crate::types::payload::Payload;
use crate::types::relation::{End, RelationInfo};
use crate::world::batch::open::Batch;
use crate::{ChildOf, Entity, EntityError, World};

/// Members refer to each other by position. Parents form no cycle, and the pairs keep the rules
/// of their relations, so spawning them cannot fail halfway.
pub(crate) struct Template<V> {
    /// Siblings are in order.
    pub(crate) members: Vec<Member<V>>,
    pub(crate) relations: Vec<(&'static RelationInfo, Vec<Pair<V>>)>,
}

pub(crate) struct Member<V> {
    /// The id that links to it have.
    pub(crate) original: Entity,
    pub(crate) parent: Option<usize>,
    /// All but `ChildOf`.
    pub(crate) components: Vec<Kept<V>>,
}

/// One component of one member.
pub(crate) struct Kept<V> {
    pub(crate) info: &'static ComponentInfo,
    /// `None` for a chunk component, and for one that gets its default. A transient one does, as
    /// it may stand for something that has one owner.
    pub(crate) value: Option<V>,
    pub(crate) enabled: bool,
}

/// The pairs of one source are in the order of its targets.
pub(crate) struct Pair<V> {
    pub(crate) source: usize,
    pub(crate) target: usize,
    /// Orders the sources of one target.
    pub(crate) rank: usize,
    pub(crate) value: V,
}

/// Why entities cannot be kept.
pub(crate) enum Refusal {
    NotAlive(Entity),
    NotDefault(Entity, &'static str),
}

impl ComponentInfo {
    /// Whether a template holds values of it.
    pub(crate) fn is_kept(&self) -> bool {
        !self.transient && !matches!(self.kind, Kind::Chunk(..))
    }

    /// Whether it can be spawned when no value is given.
    pub(crate) fn needs_no_value(&self) -> bool {
        matches!(self.kind, Kind::Chunk(..)) || self.descriptor.traits.has_default()
    }
}

impl<'w> Template<AnySlice<'w>> {
    /// The chosen entities that descend from no other, and then their descendants level by level.
    pub(crate) fn of(
        world: &'w World,
        chosen: impl IntoIterator<Item = Entity>,
    ) -> Result<Self, Refusal> {
        let mut entities = roots_among(world, chosen)?;
        let mut members = Vec::new();
        while let Some(&(original, parent)) = entities.get(members.len()) {
            entities.extend(world.children(original).map(|it| (it, Some(members.len()))));
            members.push(Member { original, parent, components: components_of(world, original)? });
        }
        let mut template = Self { members, relations: Vec::new() };
        let positions = template.positions();
        for store in world.storage.relations.others() {
            let (mut pairs, mut ranks) = (Vec::new(), HashMap::new());
            for (position, &(entity, _)) in entities.iter().enumerate() {
                let among = |end| {
                    store.pairs(entity, end).filter_map(|it| Some((*positions.get(&it.0)?, it.1)))
                };
                let pair = |(target, value)| Pair { source: position, target, rank: 0, value };
                pairs.extend(among(End::Source).map(pair));
                ranks.extend(among(End::Target).map(|(source, _)| (source, position)).zip(0..));
            }
            pairs.iter_mut().for_each(|pair| pair.rank = ranks[&(pair.source, pair.target)]);
            if !pairs.is_empty() {
                template.relations.push((store.info, pairs));
            }
        }
        Ok(template)
    }
}

/// Each comes with no parent, and only once.
fn roots_among(
    world: &World,
    chosen: impl IntoIterator<Item = Entity>,
) -> Result<Vec<(Entity, Option<usize>)>, Refusal> {
    let (mut reached, mut roots, mut open) = (HashSet::new(), Vec::new(), Vec::new());
    for entity in chosen {
        if !reached.contains(&entity) {
            world.storage.entities.location(entity).ok_or(Refusal::NotAlive(entity))?;
            roots.push((entity, None));
            open.push(entity);
        }
        while let Some(next) = open.pop() {
            if reached.insert(next) {
                open.extend(world.children(next));
            }
        }
    }
    roots.retain(|&(it, _)| world.parent(it).is_none_or(|parent| !reached.contains(&parent)));
    Ok(roots)
}

/// In the order of their names.
fn components_of(world: &World, entity: Entity) -> Result<Vec<Kept<AnySlice<'_>>>, Refusal> {
    let storage = &world.storage;
    let location = storage.entities.location(entity).ok_or(Refusal::NotAlive(entity))?;
    let archetype = storage.archetype_of(storage.chunks[location.chunk()].group);
    let mut kept = Vec::new();
    for component in storage.registry.by_name(&archetype.components) {
        let info = storage.registry.info(component);
        if info.reactions.sets_parent() {
            continue;
        }
        let value = storage.value(location, component).filter(|_| info.is_kept());
        if value.is_none() && !info.needs_no_value() {
            return Err(Refusal::NotDefault(entity, (info.rust_name)()));
        }
        let column = storage.pages.column(location.page(), component);
        let enabled = column.enabled_rows(location.chunk()).contains(location.row());
        kept.push(Kept { info, value, enabled });
    }
    Ok(kept)
}

impl<V> Template<V> {
    /// Of the members, by their original ids.
    pub(crate) fn positions(&self) -> HashMap<Entity, usize> {
        self.members.iter().map(|it| it.original).zip(0..).collect()
    }

    /// The same with each value converted. `convert` is also told whose value it is.
    pub(crate) fn try_map<'a, W, E>(
        &'a self,
        mut convert: impl FnMut(Entity, &'static Descriptor, &'a V) -> Result<W, E>,
    ) -> Result<Template<W>, E> {
        let (mut members, mut relations) = (Vec::new(), Vec::new());
        for &Member { original, parent, ref components } in &self.members {
            let components = components.iter().map(|&Kept { info, ref value, enabled }| {
                let value = value.as_ref().map(|it| convert(original, info.descriptor, it));
                Ok(Kept { info, value: value.transpose()?, enabled })
            });
            members.push(Member {
                original,
                parent,
                components: components.collect::<Result<_, E>>()?,
            });
        }
        for &(info, ref pairs) in &self.relations {
            let pairs = pairs.iter().map(|&Pair { source, target, rank, ref value }| {
                let value = convert(self.members[source].original, info.descriptor, value)?;
                Ok(Pair { source, target, rank, value })
            });
            relations.push((info, pairs.collect::<Result<_, E>>()?));
        }
        Ok(Template { members, relations })
    }
}

/// Makes the values of one instance of a `Template<V>`, with their links mapped.
pub(crate) trait Copier<V> {
    /// Whether a member gets the required components that it lacks.
    const ADDS_REQUIRED: bool;

    fn boxed(&mut self, descriptor: &Descriptor, value: &V) -> AnyBox;

    fn in_arena<'a>(&mut self, descriptor: &Descriptor, value: &V, arena: &'a Bump) -> Owned<'a> {
        self.boxed(descriptor, value).into_owned(arena)
    }
}

/// The values of one instance, which have all been made before anything changes.
pub(crate) struct Staged<'a, 't, V> {
    template: &'t Template<V>,
    /// Each with the position of its member.
    components: Vec<(usize, Payload<'a>)>,
    pairs: Vec<AnyBox>,
}

impl<V> Template<V> {
    pub(crate) fn stage<'a, C: Copier<V>>(
        &self,
        arena: &'a Bump,
        mut copier: C,
    ) -> Staged<'a, '_, V> {
        let mut components = Vec::new();
        for (position, member) in self.members.iter().enumerate() {
            for &Kept { info, ref value, enabled } in &member.components {
                let value = match (value, info.kind) {
                    (_, Kind::Chunk(..)) => None,
                    (Some(value), _) => Some(copier.in_arena(info.descriptor, value, arena)),
                    (None, _) => {
                        Some(info.descriptor.traits.instantiate(None, arena, &mut |_, _| {}))
                    }
                };
                components.push((position, Payload::of_component(value, info, enabled)));
            }
            if C::ADDS_REQUIRED {
                member.make_required(arena, &mut |value, info| {
                    components.push((position, Payload::of_component(Some(value), info, true)));
                });
            }
        }
        let mut pairs = Vec::new();
        for (info, of_relation) in &self.relations {
            pairs.extend(of_relation.iter().map(|it| copier.boxed(info.descriptor, &it.value)));
        }
        Staged { template: self, components, pairs }
    }
}

impl<V> Member<V> {
    fn make_required<'a>(
        &self,
        arena: &'a Bump,
        take: &mut dyn FnMut(Owned<'a>, &'static ComponentInfo),
    ) {
        let own = self.components.iter().map(|it| it.info);
        if own.clone().all(|info| info.requirements.is_none()) {
            return;
        }
        let components = own.chain(self.parent.map(|_| ChildOf::INFO)).collect();
        let mut found = Requirements { arena, has: &|_| false, components, take };
        let mut next = 0;
        while let Some(info) = found.components.get(next) {
            info.requirements.into_iter().for_each(|list| list(&mut found));
            next += 1;
        }
    }
}

impl<'scope, V> Staged<'scope, '_, V> {
    /// Spawns all members or none. They get the world's upcoming ids, which it returns.
    pub(crate) fn spawn(self, batch: &mut Batch<'scope, '_>) -> Result<Vec<Entity>, EntityError> {
        let Self { template: Template { members, relations }, components, pairs } = self;
        for (_, payload) in &components {
            batch.prepare(payload);
            batch.check_parent(None, payload)?;
        }
        for (info, _) in relations {
            // It panics if another relation has the name.
            batch.world.storage.relations.open(info);
        }
        let spawned = members.iter().map(|_| batch.spawn(batch.stage(())));
        let ids = spawned.collect::<Result<Vec<_>, _>>()?;
        components.into_iter().try_for_each(|(at, value)| batch.insert_alone(ids[at], value))?;
        for (member, &id) in members.iter().zip(&ids) {
            if let Some(parent) = member.parent {
                batch.insert_alone(id, batch.stage(ChildOf(ids[parent])))?;
            }
        }
        let mut values = pairs.into_iter();
        for &(info, ref pairs) in relations {
            for (pair, value) in pairs.iter().zip(&mut values) {
                let value = value.into_owned(batch.arena);
                batch.relate_erased(info, ids[pair.source], ids[pair.target], value)?;
            }
            let mut by_rank: Vec<_> = pairs.iter().collect();
            by_rank.sort_by_key(|pair| pair.rank);
            for pair in by_rank {
                batch.reorder(info, End::Target, ids[pair.source], ids[pair.target], usize::MAX)?;
            }
        }
        Ok(ids)
    }
}
