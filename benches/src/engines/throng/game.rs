use throng::prelude::*;

use crate::Engine;
use crate::adapter::game::{
    Alarm, CURE, Fires, Game, Health, Hit, IGNITION, LIFETIME, Life, SKILLS, Skill, Stunned,
    follow, teacher, with_skill,
};
use crate::components::{Name, Position, Transform, Velocity};
use crate::side::Ways;

pub(crate) struct ThrongGame {
    pub(crate) world: World,
    schedule: Schedule,
}

#[derive(Component, Clone, Default)]
#[component(on_add = count_fire, on_remove = discount_fire)]
struct Burning(#[expect(dead_code, reason = "it is there to be owned")] String);

type Parents<'w> = Query<'w, (Entity, &'static Life), Without<ChildOf>>;

impl Game for ThrongGame {
    const ENGINE: Engine = Engine::Throng;

    fn new(families: u32) -> Self {
        let (mut world, mut commands) = (World::new(), CommandBuffer::new());
        world.insert_resource(Fires(0));
        (0..families)
            .for_each(|it| spawn_family(&mut commands, Life::of_parent(it, it % LIFETIME)));
        commands.apply(&mut world);

        let mut schedule = Schedule::new().add((travel, age, attack)).add((suffer, follow_parents));
        for skill in 0..SKILLS {
            with_skill!(skill, N => add_skill::<N, { teacher(N) }>(&mut schedule));
        }
        Self { world, schedule: schedule.add((ignite, cure, replace)) }
    }

    fn ways() -> Ways<Self> {
        Ways::<Self>::new().way("schedule", |game, ()| game.tick())
    }

    fn checksum(&mut self) -> u64 {
        let mut digests = vec![self.world.resource::<Fires>().0];
        let units =
            self.world.query::<(&Life, (&Position, &Transform, &Health, &Name), Has<Burning>)>();
        digests.extend(units.iter().map(|(life, parts, burns)| life.digest(parts, burns)));
        for skill in 0..SKILLS {
            with_skill!(skill, N => for (life, it) in self.world.query::<(&Life, &Skill<N>)>() {
                digests.push(life.skill_digest(N, it.0));
            });
        }
        digests.into_iter().fold(0, u64::wrapping_add)
    }
}

impl ThrongGame {
    pub(crate) fn tick(&mut self) {
        self.schedule.tick(&mut self.world);
    }
}

fn spawn_family(commands: &mut Recorder, life: Life) {
    let parent = commands.spawn(life.unit());
    add_skills(commands, parent, life);
    if life.burns() {
        commands.insert(parent, Burning::default());
    }
    for life in life.children() {
        let child = commands.spawn_with(move |ids| (life.unit(), ChildOf(ids.get(parent))));
        add_skills(commands, child, life);
    }
}

fn add_skills(commands: &mut Recorder, unit: Pending, life: Life) {
    for (skill, level) in life.skills() {
        with_skill!(skill, N => commands.insert(unit, Skill::<N>(level)));
    }
}

fn count_fire(world: &mut DeferredWorld, _: Entity) {
    world.resource_mut::<Fires>().0 += 1;
}

fn discount_fire(world: &mut DeferredWorld, _: Entity, _: &Burning) {
    world.resource_mut::<Fires>().0 -= 1;
}

fn travel(mut units: Query<(&mut Position, &Velocity)>) {
    units.for_each(|(position, velocity)| position.0 += velocity.0);
}

fn age(mut units: Query<&mut Life>) {
    units.for_each(|life| life.age += 1);
}

fn attack(mut children: Query<(&Life, &ChildOf)>, mut hits: EventWriter<Hit<Entity>>) {
    children.for_each(|(life, parent)| {
        if life.attacks() {
            hits.send(Hit(parent.0));
        }
    });
}

fn suffer(mut hits: EventReader<Hit<Entity>>, mut units: Query<&mut Health>) {
    hits.read().for_each(|hit| units.get_mut(hit.0).unwrap().0 -= 1);
}

fn follow_parents(mut children: Query<(&mut Transform, &ChildOf)>, parents: Query<&Position>) {
    children.for_each(|(child, parent)| follow(child, parents.get(parent.0).unwrap()));
}

fn add_skill<const N: usize, const TEACHER: usize>(schedule: &mut Schedule) {
    for rate in 1..=2 {
        schedule.add_systems(move |mut units: Query<&mut Skill<N>>| {
            units.for_each(|Skill(level)| level.train(rate * level.talent))
        });
    }
    for rate in 1..=6 {
        schedule.add_systems(move |mut units: Query<(&mut Skill<N>, &Skill<TEACHER>)>| {
            units.for_each(|(skill, teacher)| skill.0.train(rate * teacher.0.talent))
        });
    }
    schedule.add_systems((note_health::<N>, learn_from_hits::<N>));
    for rate in 1..=3 {
        schedule.add_systems(move |mut units: Query<&mut Skill<N>, With<Stunned>>| {
            units.for_each(|skill| skill.0.train(rate))
        });
    }
    schedule.add_systems((heed::<N, 1>, heed::<N, 2>, heed::<N, 3>));
}

fn note_health<const N: usize>(mut units: Query<(&mut Skill<N>, &Health), Changed<Health>>) {
    units.for_each(|(skill, health)| skill.0.health = health.0);
}

fn learn_from_hits<const N: usize>(
    mut hits: EventReader<Hit<Entity>>,
    mut units: Query<&mut Skill<N>>,
) {
    for hit in hits.read() {
        if let Ok(skill) = units.get_mut(hit.0) {
            skill.0.train(1);
        }
    }
}

fn heed<const N: usize, const RATE: u32>(
    mut alarms: EventReader<Alarm>,
    mut units: Query<&mut Skill<N>>,
) {
    alarms.read().for_each(|alarm| units.for_each(|skill| skill.0.train(RATE * alarm.0)));
}

fn ignite(mut parents: Parents, mut commands: Commands) {
    parents.for_each(|(parent, life)| {
        if life.age == IGNITION {
            commands.insert(parent, Burning::default());
        }
    });
}

fn cure(mut parents: Parents, mut commands: Commands) {
    parents.for_each(|(parent, life)| {
        if life.age == CURE {
            commands.remove::<Burning>(parent);
        }
    });
}

fn replace(mut parents: Parents, mut commands: Commands) {
    parents.for_each(|(parent, &life)| {
        if life.age == LIFETIME {
            commands.despawn(parent);
            spawn_family(&mut commands, Life { age: 0, ..life });
        }
    });
}
