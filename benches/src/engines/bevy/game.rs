use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::message::Messages;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor};
use bevy_ecs::system::EntityCommands;
use bevy_ecs::world::DeferredWorld;

use super::passes::contiguous;
use crate::Engine;
use crate::adapter::Ecs;
use crate::adapter::game::{
    Alarm, CURE, Fires, Game, Health, Hit, IGNITION, LIFETIME, Life, SKILLS, Skill, Stunned,
    follow, teacher, with_skill,
};
use crate::components::{Name, Position, Transform};
use crate::kernels::Integrate;
use crate::side::Ways;

/// Each executor has a game of its own, since a schedule has its own places among messages.
pub(crate) struct BevyGame<const IS_PARALLEL: bool> {
    world: World,
    schedule: Schedule,
}

#[derive(Component, Default)]
#[component(on_add = count_fire, on_remove = discount_fire)]
struct Burning(#[expect(dead_code, reason = "it is there to be owned")] String);

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Training;

type Parents<'w, 's> = Query<'w, 's, (Entity, &'static Life), Without<ChildOf>>;

impl<const IS_PARALLEL: bool> Game for BevyGame<IS_PARALLEL> {
    const ENGINE: Engine = Engine::Bevy;

    fn new(families: u32) -> Self {
        let mut world = <World as Ecs>::empty();
        world.insert_resource(Fires(0));
        world.init_resource::<Messages<Hit<Entity>>>();
        world.init_resource::<Messages<Alarm>>();
        for family in 0..families {
            spawn_family(&mut world.commands(), Life::of_parent(family, family % LIFETIME));
        }
        world.flush();

        let mut schedule = schedule();
        match IS_PARALLEL {
            true => schedule.set_executor(MultiThreadedExecutor::new()),
            false => schedule.set_executor(SingleThreadedExecutor::new()),
        };
        Self { world, schedule }
    }

    fn ways() -> Ways<Self> {
        let name = if IS_PARALLEL { "parallel systems" } else { "one thread" };
        Ways::<Self>::new().way(name, |Self { world, schedule }, ()| {
            schedule.run(world);
            world.resource_mut::<Messages<Hit<Entity>>>().update();
            world.clear_trackers();
        })
    }

    fn checksum(&mut self) -> u64 {
        checksum(&mut self.world)
    }
}

fn schedule() -> Schedule {
    let mut schedule = Schedule::default();
    schedule.add_systems((
        ((age, attack).chain(), suffer).chain().before(Training),
        (contiguous::<Integrate>, follow_parents).chain(),
        (ignite, cure, replace).chain_ignore_deferred().after(age),
    ));
    for skill in 0..SKILLS {
        with_skill!(skill, N => add_skill::<N, { teacher(N) }>(&mut schedule));
    }
    schedule
}

fn checksum(world: &mut World) -> u64 {
    let mut digests = vec![world.resource::<Fires>().0];
    let mut units = world.query::<(&Life, (&Position, &Transform, &Health, &Name), Has<Burning>)>();
    digests.extend(units.iter(world).map(|(life, parts, burns)| life.digest(parts, burns)));
    for skill in 0..SKILLS {
        with_skill!(skill, N => for (life, it) in world.query::<(&Life, &Skill<N>)>().iter(world) {
            digests.push(life.skill_digest(N, it.0));
        });
    }
    digests.into_iter().fold(0, u64::wrapping_add)
}

fn spawn_family(commands: &mut Commands, life: Life) {
    let parent = with_skills(commands, life).insert(life.unit()).id();
    if life.burns() {
        commands.entity(parent).insert(Burning::default());
    }
    for life in life.children() {
        with_skills(commands, life).insert((life.unit(), ChildOf(parent)));
    }
}

/// Each insertion moves the row, so the skills come while it is narrow.
fn with_skills<'a>(commands: &'a mut Commands, life: Life) -> EntityCommands<'a> {
    let [(skill, level), others @ ..] = life.skills();
    let mut unit = with_skill!(skill, N => commands.spawn(Skill::<N>(level)));
    for (skill, level) in others {
        with_skill!(skill, N => unit.insert(Skill::<N>(level)));
    }
    unit
}

fn count_fire(mut world: DeferredWorld, _: HookContext) {
    world.resource_mut::<Fires>().0 += 1;
}

fn discount_fire(mut world: DeferredWorld, _: HookContext) {
    world.resource_mut::<Fires>().0 -= 1;
}

fn age(mut units: Query<&mut Life>) {
    for mut lives in units.contiguous_iter_mut().unwrap() {
        lives.bypass_change_detection().iter_mut().for_each(|life| life.age += 1);
    }
}

fn attack(children: Query<(&Life, &ChildOf)>, mut hits: MessageWriter<Hit<Entity>>) {
    children.iter().for_each(|(life, parent)| {
        if life.attacks() {
            hits.write(Hit(parent.0));
        }
    });
}

fn suffer(mut hits: MessageReader<Hit<Entity>>, mut units: Query<&mut Health>) {
    hits.read().for_each(|hit| units.get_mut(hit.0).unwrap().0 -= 1);
}

fn follow_parents(mut children: Query<(&mut Transform, &ChildOf)>, parents: Query<&Position>) {
    children.iter_mut().for_each(|(mut child, parent)| {
        follow(child.bypass_change_detection(), parents.get(parent.0).unwrap())
    });
}

fn add_skill<const N: usize, const TEACHER: usize>(schedule: &mut Schedule) {
    for rate in 1..=2 {
        let practise = move |mut units: Query<&mut Skill<N>>| {
            for mut skills in units.contiguous_iter_mut().unwrap() {
                let skills = skills.bypass_change_detection().iter_mut();
                skills.for_each(|Skill(level)| level.train(rate * level.talent));
            }
        };
        schedule.add_systems(practise.in_set(Training));
    }
    for rate in 1..=6 {
        let study = move |mut units: Query<(&mut Skill<N>, &Skill<TEACHER>)>| {
            for (mut skills, teachers) in units.contiguous_iter_mut().unwrap() {
                let pairs = skills.bypass_change_detection().iter_mut().zip(teachers);
                pairs.for_each(|(skill, teacher)| skill.0.train(rate * teacher.0.talent));
            }
        };
        schedule.add_systems(study.in_set(Training));
    }
    schedule.add_systems((note_health::<N>, learn_from_hits::<N>).in_set(Training));
    for rate in 1..=3 {
        let recover = move |mut units: Query<&mut Skill<N>, With<Stunned>>| {
            units.iter_mut().for_each(|mut skill| skill.0.train(rate))
        };
        schedule.add_systems(recover.in_set(Training));
    }
    schedule.add_systems((heed::<N, 1>, heed::<N, 2>, heed::<N, 3>).in_set(Training));
}

fn note_health<const N: usize>(mut units: Query<(&mut Skill<N>, &Health), Changed<Health>>) {
    let note = |(mut skill, health): (Mut<Skill<N>>, &Health)| {
        skill.bypass_change_detection().0.health = health.0
    };
    units.iter_mut().for_each(note);
}

fn learn_from_hits<const N: usize>(
    mut hits: MessageReader<Hit<Entity>>,
    mut units: Query<&mut Skill<N>>,
) {
    for hit in hits.read() {
        if let Ok(mut skill) = units.get_mut(hit.0) {
            skill.bypass_change_detection().0.train(1);
        }
    }
}

fn heed<const N: usize, const RATE: u32>(
    mut alarms: MessageReader<Alarm>,
    mut units: Query<&mut Skill<N>>,
) {
    for alarm in alarms.read() {
        units.iter_mut().for_each(|mut skill| skill.0.train(RATE * alarm.0));
    }
}

fn ignite(parents: Parents, mut commands: Commands) {
    parents.iter().for_each(|(parent, life)| {
        if life.age == IGNITION {
            commands.entity(parent).insert(Burning::default());
        }
    });
}

fn cure(parents: Parents, mut commands: Commands) {
    parents.iter().for_each(|(parent, life)| {
        if life.age == CURE {
            commands.entity(parent).remove::<Burning>();
        }
    });
}

fn replace(parents: Parents, mut commands: Commands) {
    parents.iter().for_each(|(parent, &life)| {
        if life.age == LIFETIME {
            commands.entity(parent).despawn();
            spawn_family(&mut commands, Life { age: 0, ..life });
        }
    });
}
