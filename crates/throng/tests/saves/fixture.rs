//! One world as a save of each format, which every later release has to open. Never write them anew.

use std::collections::HashSet;
use std::ffi::CString;

use throng::prelude::*;

use crate::game::{
    Friend, Gift, Greatest, Height, Motto, Name, Number, Order, Remark, Seen, Sprite, Switch, Tag,
    Team, Wide, schema,
};
use crate::support::{Held, assert_yields, fresh_events, loaded};

const SAVES: [&[u8]; 2] =
    [include_bytes!("fixtures/version-1.save"), include_bytes!("fixtures/version-2.save")];

fn opened(save: &[u8]) -> World {
    loaded(save, &schema().resource::<Held<Forms>>())
}

/// The second save also has a value of each form that format 2 knows.
type Forms = (
    (bool, u8, u16, u32, u64, u128),
    (i8, i16, i32, i64, i128),
    (f32, f64, char),
    (CString, HashSet<u8>, [u8; 0], ()),
    Order,
);

fn forms() -> Held<Forms> {
    let go = |pace| Order::Go { to: (-3, 4), pace };
    let remarks = Remark::Several(vec![Remark::Count(2), Remark::Text("soon".into())]);
    let note = Order::Note([("when".into(), remarks)].into());
    Held((
        (true, 200, 300, 70_000, u64::MAX, u128::MAX),
        (-100, -300, -70_000, i64::MIN, i128::MIN),
        (0.1, 0.2, 'ß'),
        (c"bytes".into(), [7].into(), [], ()),
        Order::All(vec![Order::Wait, go(None), go(Some(1.5)), note]),
    ))
}

fn entity(index: u64, generation: u64) -> Entity {
    Entity::from_bits(generation << 32 | index).unwrap()
}

/// What `audit` found: its `Local`, the gifts that it had missed and read, and the changed rows.
#[derive(Resource, Debug, Default, PartialEq)]
#[resource(transient)]
struct Audit(Option<(u64, u64, Vec<u32>, Vec<Entity>)>);

/// It ran in tick 1 of the 5 before the save.
fn audit(
    mut seen: Local<Seen>,
    mut gifts: EventReader<Gift>,
    changed: Query<Entity, Changed<Number>>,
    mut report: ResMut<Audit>,
) {
    let (missed, read) = (gifts.missed(), gifts.read().map(|gift| gift.0).collect());
    report.0 = Some((seen.0, missed, read, changed.iter().collect()));
    seen.0 += 41;
}

#[test]
fn each_format_keeps_its_components() {
    SAVES.map(opened).into_iter().for_each(check_its_components);
}

fn check_its_components(mut world: World) {
    let [king, knight, squire, page, tower] =
        [entity(0, 1), entity(1, 2), entity(2, 1), entity(3, 1), entity(4, 1)];
    assert_eq!((world.current_tick(), world.len()), (5, 5));
    assert_eq!(world.get(king), Some(&Name("Ælfred".into())));
    assert_eq!(world.get(king), Some(&Height(1.75)));
    assert_eq!(world.get(king), Some(&Friend(knight)));
    assert_eq!(world.get(knight), Some(&Number(70_000)));
    assert_eq!(world.get(knight), Some(&Sprite(0)));
    assert_eq!(world.get_shared(knight), Some(&Team("red".into())));
    assert_eq!(world.query::<&PerChunk<Greatest>>().get(knight), Ok(Some(&Greatest(12))));
    assert_eq!(world.query::<&PerChunk<Greatest>>().get(tower), Ok(None));
    assert!(world.has::<Tag>(tower) && !world.has::<Tag>(king));
    assert_eq!(world.get::<Wide>(tower).unwrap().0, [9; _]);
    assert_yields(world.query::<(Entity, &Switch)>().iter(), &[(page, &Switch(3))]);
    world.set_enabled::<Switch>(squire, true).unwrap();
    assert_eq!(world.get(squire), Some(&Switch(2)));
    assert_eq!(world.resource::<Motto>().0, "onward");
    assert_eq!(*world.resource::<i32>(), -5);
}

#[test]
fn each_format_keeps_the_order_of_rows_children_and_future_ids() {
    SAVES.map(opened).into_iter().for_each(check_the_order_of_rows_children_and_future_ids);
}

fn check_the_order_of_rows_children_and_future_ids(mut world: World) {
    assert_yields(world.query::<&Number>().iter().map(|number| number.0), &[70_000, 30, 21]);
    assert_yields(world.children(entity(0, 1)), &[entity(3, 1), entity(2, 1)]);
    assert_eq!(world.spawn_batch([(); 3]), [entity(5, 2), entity(6, 2), entity(7, 1)]);
}

#[test]
fn each_format_keeps_its_events() {
    SAVES.map(opened).into_iter().for_each(check_its_events);
}

fn check_its_events(mut world: World) {
    let (king, knight) = (entity(0, 1), entity(1, 2));
    assert_eq!(fresh_events(&mut world, |it: &Added<Name>| it.entity), [entity(5, 1)]);
    let view = |it: &Removed<Name>| (it.entity, it.value.0.clone(), it.despawned);
    assert_eq!(fresh_events(&mut world, view), [(entity(5, 1), "ghost".into(), true)]);

    let mut cursor = world.event_cursor::<Gift>();
    assert_yields(
        cursor.reader(&world).read().map(|it| (it.0, it.recipients(), it.subject(), it.object())),
        &[
            (4, None, None, None),
            (5, Some(&[knight][..]), Some(king), None),
            (6, Some(&[king, knight][..]), None, Some(knight)),
        ],
    );
}

#[test]
fn each_format_keeps_the_state_of_its_systems() {
    SAVES.map(opened).into_iter().for_each(check_the_state_of_its_systems);
}

fn check_the_state_of_its_systems(mut world: World) {
    world.insert_resource(Audit::default());
    let mut schedule = Schedule::new().add(audit.run_if(every(6)));
    schedule.tick(&mut world);
    assert_eq!(world.resource::<Audit>().0, None, "it is not due until tick 7");
    schedule.tick(&mut world);
    // The backlog holds four gifts.
    let changed = vec![entity(3, 1), entity(2, 1)];
    assert_eq!(world.resource::<Audit>().0, Some((41, 2, vec![3, 4, 5, 6], changed)));
}

#[test]
fn format_2_keeps_a_value_of_every_form() {
    assert_eq!(opened(SAVES[1]).resource::<Held<Forms>>(), &forms());
}
