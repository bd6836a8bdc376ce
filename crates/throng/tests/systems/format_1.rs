//! The keys of format 1, which numbered all of a schedule's systems of one name.
//!
//! The fixture is `played()` as the release with that format saved it. Never write it anew.

use serde::{Deserialize, Serialize};
use throng::Schema;
use throng::prelude::*;

#[derive(Event, Serialize, Deserialize)]
struct Rain(u32);
#[derive(Event, Serialize, Deserialize)]
struct Gold(u32);
#[derive(Component, Serialize, Deserialize)]
struct Fresh;
#[derive(Resource, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Diary(Vec<(String, u32)>);

impl Diary {
    fn note(&mut self, who: &str, number: u32) {
        self.0.push((who.to_owned(), number));
    }
}

mod weather {
    pub fn update(mut days: throng::Local<u32>, mut diary: throng::ResMut<super::Diary>) {
        *days += 1;
        diary.note("weather", *days);
    }
}

mod economy {
    pub fn update(mut gold: throng::Local<u32>, mut diary: throng::ResMut<super::Diary>) {
        *gold += 1000;
        diary.note("economy", *gold);
    }
}

fn send(tick: CurrentTick, mut rain: EventWriter<Rain>, mut gold: EventWriter<Gold>) {
    rain.send(Rain(tick.0 as u32));
    gold.send(Gold(tick.0 as u32));
}

fn read(mut rain: EventReader<Rain>, mut gold: EventReader<Gold>, mut diary: ResMut<Diary>) {
    rain.read().for_each(|it| diary.note("rain", it.0));
    gold.at_most(1).read().for_each(|it| diary.note("gold", it.0));
}

fn sweep(mut commands: Commands) {
    commands.all::<Changed<Fresh>>().despawn();
}

fn schedules() -> [Schedule; 2] {
    let counter = |who, step| {
        move |mut count: Local<u32>, mut diary: ResMut<Diary>| {
            *count += step;
            diary.note(who, *count);
        }
    };
    let game = Schedule::new()
        .add(|| {})
        .add(counter("tens", 10))
        .add(counter("sevens", 7).run_if(|| true).run_if(every(2)).run_if(every(3)))
        .add(weather::update)
        .add(economy::update)
        .add(send)
        .add(read.in_set("slow"))
        .add_set(Set::new("slow").run_if(every(3)));
    [game, Schedule::new().named("side").add(weather::update.named("side::sky")).add(sweep)]
}

fn play(world: &mut World, schedules: &mut [Schedule; 2], rounds: usize) {
    for _ in 0..rounds {
        schedules.iter_mut().for_each(|schedule| _ = schedule.tick(world));
    }
}

fn played() -> (World, [Schedule; 2]) {
    let (mut world, mut schedules) = (World::new(), schedules());
    world.insert_resource(Diary::default());
    play(&mut world, &mut schedules, 5);
    (world, schedules)
}

fn opened(schema: Schema) -> World {
    let schema = schema.resource::<Diary>().event::<Rain>().event::<Gold>();
    let mut world = World::new();
    world.load(&include_bytes!("fixtures/format-1.save")[..], &schema).unwrap();
    world
}

#[test]
fn closures_namesakes_conditions_and_readers_carry_on() {
    let (mut straight, mut running) = played();
    play(&mut straight, &mut running, 9);
    let [game, side] = schedules();
    for schema in [Schema::new(), Schema::new().schedule(&game).schedule(&side)] {
        let mut world = opened(schema);
        play(&mut world, &mut schedules(), 9);
        assert_eq!(world.resource::<Diary>(), straight.resource());
        assert_eq!(world.diff(&straight), Ok(None));
    }
}

#[test]
fn a_numbered_closure_is_renamed_on_its_own() {
    let mut world = opened(Schema::new().rename("schedules closure closure#2", "sevens"));
    Schedule::new().add(weather::update.named("sevens")).tick(&mut world);
    assert_eq!(world.resource::<Diary>().0.last(), Some(&("weather".to_owned(), 8)));
}
