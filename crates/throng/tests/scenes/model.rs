//! Random play in two worlds that pass scenes to each other, against a plain model.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Relation, Scene, Snapshot};

use crate::counted::{LIVE, count_instances};
use crate::game::*;

/// A number that counts its instances.
#[derive(Serialize, Deserialize)]
#[serde(from = "u32")]
struct Counted(u32);

count_instances!(Counted(u32));

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(enableable)]
struct Mind(Counted, Entity);

#[derive(Relation, Clone, Serialize, Deserialize)]
struct Knows(Counted);

/// A scene, and the one entity for which a parallel pass records the merge.
#[derive(Resource)]
#[resource(transient)]
struct Arrival(Scene, Entity);

#[derive(Clone, Debug, PartialEq)]
struct Node {
    number: u32,
    link: Entity,
    enabled: bool,
    team: u8,
    children: Vec<Entity>,
    targets: Vec<(Entity, u32)>,
    sources: Vec<Entity>,
}

type Model = BTreeMap<Entity, Node>;

fn observe(world: &mut World) -> Model {
    let entities: Vec<_> = world.query::<Entity>().iter().collect();
    let node = |entity| {
        let (Mind(number, link), knows) = (world.get(entity).unwrap(), world.relations::<Knows>());
        let with_data = |target| (target, knows.get(entity, target).unwrap().0.0);
        Node {
            number: number.0,
            link: *link,
            enabled: world.is_enabled::<Mind>(entity),
            team: world.get_shared::<Team>(entity).unwrap().0,
            children: world.children(entity).collect(),
            targets: knows.targets(entity).map(with_data).collect(),
            sources: knows.sources(entity).collect(),
        }
    };
    entities.into_iter().map(|it| (it, node(it))).collect()
}

/// Level by level.
fn with_descendants(model: &Model, mut entities: Vec<Entity>) -> Vec<Entity> {
    let mut next = 0;
    while let Some(entity) = entities.get(next) {
        entities.extend(&model[entity].children);
        next += 1;
    }
    entities
}

/// The members of a scene, in the order of `Merged::entities`.
fn members(model: &Model, chosen: &[Entity]) -> Vec<(Entity, Node)> {
    let children = chosen.iter().flat_map(|it| model[it].children.clone());
    let mut taken = with_descendants(model, children.collect());
    let is_root = |it: &Entity| (!taken.contains(it)).then(|| taken.push(*it)).is_some();
    let roots = chosen.iter().copied().filter(is_root).collect();
    with_descendants(model, roots).into_iter().map(|it| (it, model[&it].clone())).collect()
}

fn merge(model: &mut Model, members: &[(Entity, Node)], ids: &[Entity]) {
    assert_eq!(members.len(), ids.len());
    let new = |old: &Entity| Some(ids[members.iter().position(|it| it.0 == *old)?]);
    for ((_, node), &id) in members.iter().zip(ids) {
        let copy = Node {
            link: new(&node.link).unwrap_or(Entity::DANGLING),
            children: node.children.iter().filter_map(new).collect(),
            targets: node.targets.iter().filter_map(|it| Some((new(&it.0)?, it.1))).collect(),
            sources: node.sources.iter().filter_map(new).collect(),
            ..*node
        };
        assert_eq!(model.insert(id, copy), None);
    }
}

fn despawn(model: &mut Model, root: Entity) {
    let gone = with_descendants(model, vec![root]);
    model.retain(|entity, node| {
        node.children.retain(|it| !gone.contains(it));
        node.targets.retain(|it| !gone.contains(&it.0));
        node.sources.retain(|it| !gone.contains(it));
        !gone.contains(entity)
    });
}

fn arrive(mut all: Query<Entity>, arrival: Res<Arrival>, mut commands: Commands) {
    all.par_for_each_with(&mut commands, |commands, entity| {
        if entity == arrival.1 {
            commands.merge(&arrival.0);
        }
    });
}

/// Returns the hash after each step.
fn play(mut seed: u64) -> Vec<u64> {
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % bound
    };
    let schema = schema().component::<Mind>().relation::<Knows>();
    let mut sides = [(); 2].map(|()| (World::new(), Model::new(), None::<(Snapshot, Model)>));
    let mut luggage = (World::new().scene([]).unwrap(), Vec::new());
    let mut hashes = Vec::new();
    for number in 0..400 {
        let (world, model, earlier) = &mut sides[below(2)];
        let living: Vec<_> = model.keys().copied().collect();
        let [a, b, c] = [(); 3].map(|()| living.get(below(living.len().max(1))).copied());
        let [a, b, c] = [a, b, c].map(|it| it.unwrap_or(Entity::DANGLING));
        match if living.is_empty() {
            0
        } else if living.len() > 40 {
            9
        } else {
            below(18)
        } {
            0..=3 => {
                let (team, enabled) = (below(3) as u8, below(2) == 0);
                let entity = world.spawn((Mind(number.into(), b), Shared(Team(team))));
                world.set_enabled::<Mind>(entity, enabled).unwrap();
                if let Some(parent) = model.get_mut(&a).filter(|_| below(3) > 0) {
                    world.insert(entity, ChildOf(a)).unwrap();
                    parent.children.push(entity);
                }
                let (children, targets, sources) = Default::default();
                model.insert(
                    entity,
                    Node { number, link: b, enabled, team, children, targets, sources },
                );
            }
            4..=8 => {
                let family = with_descendants(model, vec![a]);
                for _ in 0..3 {
                    let [source, target] =
                        [(); 2].map(|()| *family.get(below(family.len() + 1)).unwrap_or(&b));
                    if !model[&target].sources.contains(&source) {
                        world.relate(source, Knows(number.into()), target).unwrap();
                        model.get_mut(&source).unwrap().targets.push((target, number));
                        model.get_mut(&target).unwrap().sources.push(source);
                    }
                    world.get_mut::<Mind>(source).unwrap().1 = target;
                    model.get_mut(&source).unwrap().link = target;
                }
            }
            9 => {
                world.despawn(a).unwrap();
                despawn(model, a);
            }
            10 | 11 => {
                let mut forms = in_every_form(world.scene([a, b, c]).unwrap(), &schema);
                luggage = (forms.swap_remove(below(forms.len())), members(model, &[a, b, c]));
            }
            12 => merge(model, &luggage.1, world.merge(&luggage.0).entities()),
            13 => {
                let ids = world.fork().unwrap().merge(&luggage.0);
                world.insert_resource(Arrival(luggage.0.clone(), a));
                Schedule::new().add(arrive).tick(world);
                merge(model, &luggage.1, ids.entities());
            }
            14 => *earlier = Some((world.snapshot().unwrap(), model.clone())),
            15 => {
                if let Some((snapshot, then)) = earlier {
                    world.restore(snapshot).unwrap();
                    *model = then.clone();
                }
            }
            16 => *world = world.fork().unwrap(),
            _ => {
                let mut save = Vec::new();
                world.save(&mut save).unwrap();
                world.load(&save[..], &schema).unwrap();
            }
        }
        world.check_invariants();
        assert_eq!(observe(world), *model, "after step {number}");
        hashes.push(world.state_hash().unwrap());
    }
    hashes
}

#[test]
fn worlds_that_trade_scenes_follow_the_model_on_any_number_of_threads() {
    for seed in 0..3 {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| play(seed))
        });
        assert_eq!(one, three, "seed {seed}");
        assert_eq!(LIVE.load(Relaxed), 0, "seed {seed}");
    }
}
