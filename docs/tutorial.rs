fn main() {
    use serde::{Deserialize, Serialize};
    use throng::prelude::*;

    #[derive(Component, Clone, Hash, Serialize, Deserialize)]
    struct Position(i32);
    #[derive(Component, Clone, Hash, Serialize, Deserialize)]
    struct Health(i32);
    #[derive(Component)]
    struct Creep;

    fn creep() -> impl Bundle {
        (Creep, Position(0), Health(8))
    }

    let mut world = World::new();
    let first = world.spawn(creep());
    assert_eq!(world.get::<Health>(first).unwrap().0, 8);

    fn walk(mut creeps: Query<&mut Position, With<Creep>>) {
        creeps.for_each(|position| position.0 += 1);
    }

    let mut schedule = Schedule::new().add(walk);
    schedule.tick(&mut world);
    schedule.tick(&mut world);
    assert_eq!(world.get::<Position>(first).unwrap().0, 2);

    const GATE: i32 = 20;

    #[derive(Resource, Clone, Hash, Serialize, Deserialize)]
    struct Lives(i32);

    fn enter_gate(
        creeps: Query<(Entity, &Position), With<Creep>>,
        mut lives: ResMut<Lives>,
        mut commands: Commands,
    ) {
        for (creep, position) in &creeps {
            if position.0 >= GATE {
                lives.0 -= 1;
                commands.despawn(creep);
            }
        }
    }

    world.insert_resource(Lives(10));
    let mut schedule = Schedule::new().add(walk).add(enter_gate);
    for _ in 0..18 {
        schedule.tick(&mut world);
    }
    assert_eq!(world.resource::<Lives>().0, 9);
    assert!(!world.contains(first));

    #[derive(Component, Clone, Hash, Serialize, Deserialize)]
    struct Tower {
        range: i32,
    }
    #[derive(Event, Clone, Hash, Serialize, Deserialize)]
    struct Hit(i32);

    fn shoot(
        towers: Query<(&Tower, &Position)>,
        creeps: Query<(Entity, &Position), With<Creep>>,
        mut hits: EventWriter<Hit>,
    ) {
        for (tower, site) in &towers {
            let in_range = creeps.iter().filter(|(_, at)| (at.0 - site.0).abs() <= tower.range);
            if let Some((creep, _)) = in_range.max_by_key(|(_, at)| at.0) {
                hits.send_to(creep, Hit(1));
            }
        }
    }

    fn take_hits(mut hits: EventReader<Hit>, mut creeps: Query<&mut Health>) {
        hits.par_deliver(&mut creeps, |health, hit| health.0 -= hit.0);
    }

    fn die(creeps: Query<(Entity, &Health)>, mut commands: Commands) {
        for (creep, health) in &creeps {
            if health.0 <= 0 {
                commands.despawn(creep);
            }
        }
    }

    world.spawn((Tower { range: 2 }, Position(5)));

    fn send_creep(mut commands: Commands) {
        commands.spawn(creep());
    }

    fn rules() -> Schedule {
        Schedule::new()
            .add(send_creep.run_if(every(5)))
            .add(walk)
            .add(shoot)
            .add(take_hits)
            .add(die)
            .add(enter_gate)
    }

    fn play(world: &mut World, schedule: &mut Schedule, ticks: u32) {
        for _ in 0..ticks {
            schedule.tick(world);
            let mut road = vec!['.'; GATE as usize];
            for (position, tower) in world.query::<(&Position, Option<&Tower>)>().iter() {
                road[position.0 as usize] = if tower.is_some() { 'T' } else { 'c' };
            }
            println!("{} {} lives", String::from_iter(road), world.resource::<Lives>().0);
        }
    }

    let mut schedule = rules();
    play(&mut world, &mut schedule, 30);
    assert_eq!(world.resource::<Lives>().0, 7);

    let mut save = Vec::new();
    world.save(&mut save).unwrap();

    let schema = throng::Schema::new()
        .component::<Position>()
        .component::<Health>()
        .component::<Creep>()
        .component::<Tower>()
        .resource::<Lives>()
        .event::<Hit>();
    let mut loaded = World::new();
    loaded.load(&save[..], &schema).unwrap();

    play(&mut world, &mut schedule, 10);
    play(&mut loaded, &mut rules(), 10);
    assert_eq!(loaded.state_hash().unwrap(), world.state_hash().unwrap());

    let snapshot = world.snapshot().unwrap();
    assert_eq!(world.resource::<Lives>().0, 5);
    play(&mut world, &mut schedule, 30);
    assert_eq!(world.resource::<Lives>().0, -1);

    world.restore(&snapshot).unwrap();
    world.spawn((Tower { range: 2 }, Position(15)));
    play(&mut world, &mut schedule, 30);
    assert_eq!(world.resource::<Lives>().0, 4);
}
