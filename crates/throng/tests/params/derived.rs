use std::marker::PhantomData;

use throng::prelude::*;
use throng::{Cosmetic, ParamSet, QueryFilter, Single, SystemParam};

use crate::support::*;

#[derive(Component)]
struct Private;

#[derive(SystemParam)]
pub struct Counter<'w, F: QueryFilter, const STEP: u64 = 1>
where
    F: Sized,
{
    matching: Query<'w, Option<&'static Private>, F>,
    calls: Local<'w, u64>,
    marker: PhantomData<F>,
}

#[derive(SystemParam)]
struct Nothing;

#[derive(SystemParam)]
struct Nested<'w, 's>(Counter<'w, With<Health>, 10>, ResMut<'s, Log>, &'s mut Scratch<u8>, Nothing);

fn count(Nested(mut counter, mut log, _scratch, Nothing): Nested) {
    *counter.calls += 10;
    log.0.push(*counter.calls + counter.matching.count() as u64);
}

#[test]
fn generic_and_nested_structs_keep_their_state_through_a_restore() {
    let (mut world, mut schedule) = (logging_world(), Schedule::new().add(count));
    world.spawn_batch([Health(1); 2]);
    world.spawn(());
    schedule.tick(&mut world);
    let snapshot = world.snapshot().unwrap();
    schedule.tick(&mut world);
    world.restore(&snapshot).unwrap();
    world.shrink_to_fit();
    schedule.tick(&mut world);
    assert_eq!(log(&world), [12, 22]);
}

#[derive(SystemParam)]
struct Wide<'w>(
    Local<'w, u8>,
    Local<'w, u8>,
    Local<'w, u8>,
    Local<'w, u8>,
    Local<'w, u8>,
    Local<'w, u8>,
    Local<'w, u8>,
    Local<'w, u8>,
    Local<'w, u8>,
    Local<'w, u8>,
    ParamSet<'w, (Query<'w, &'static Health>, Query<'w, &'static mut Health>)>,
    Single<'w, Entity>,
    EventWriter<'w, Ping>,
);

#[test]
fn a_struct_of_over_twelve_fields_skips_and_sends_as_its_fields_do() {
    fn send(wide: Wide) {
        let Wide(a, b, c, d, e, f, g, h, i, j, mut healths, only, mut pings) = wide;
        let zero: u8 = [a, b, c, d, e, f, g, h, i, j].iter().map(|it| **it).sum();
        pings.send(Ping((healths.p1().get_mut(*only).unwrap().0 + u32::from(zero)).into()));
    }
    fn receive(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
        log.0.extend(pings.read().map(|it| it.0));
    }
    let (mut world, mut schedule) = (logging_world(), Schedule::new().add(send).add(receive));
    schedule.tick(&mut world);
    world.spawn(Health(7));
    schedule.tick(&mut world);
    assert_eq!(log(&world), [7]);
}

#[derive(SystemParam)]
struct Healer<'w> {
    patients: Query<'w, &'static mut Health>,
}

#[test]
fn a_field_conflicts_with_the_other_parameters() {
    fn clash(_: Healer, _: Query<&Health>) {}
    assert_panics(&["clash", "Health", "ParamSet"], || Schedule::new().add(clash));
}

#[test]
fn a_struct_can_be_cosmetic_and_have_cosmetic_fields() {
    #[derive(SystemParam)]
    struct Both<'w> {
        real: Query<'w, &'static Health>,
        shown: Cosmetic<'w, Healer<'w>>,
    }
    fn copy(mut both: Both) {
        let real = *both.real.single().unwrap();
        both.shown.patients.for_each(|shown| *shown = real);
    }
    let mut world = World::new();
    let unit = world.spawn(Health(9));
    world.insert_cosmetic(unit, Health(0)).unwrap();
    Schedule::read_only().add(copy).tick(&mut world);
    assert_eq!(world.get_cosmetic(unit), Some(&Health(9)));
}
