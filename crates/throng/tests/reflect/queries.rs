//! Queries that are built at run time.

use throng::prelude::*;
use throng::{
    ComponentDescription, ComponentType, DynamicBundle, DynamicQuery, DynamicQueryState, FieldType,
    QueryBuilder, Schema, with_query,
};

use crate::support::{book, mana, refusal};

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(enableable)]
struct Lamp(u32);

fn define(description: ComponentDescription) -> ComponentType {
    Schema::new().define(&description).unwrap()
}

fn spawn(world: &mut World, components: &[ComponentType]) -> Entity {
    let bundle = components.iter().try_fold(DynamicBundle::new(), |all, &it| all.with_default(it));
    world.spawn_dynamic(bundle.unwrap()).unwrap()
}

fn entities(state: &mut DynamicQueryState, world: &mut World) -> Vec<Entity> {
    let mut query = state.query_mut(world);
    let entities: Vec<_> = query.chunks().flat_map(|it| it.entities()).copied().collect();
    assert_eq!(query.count(), entities.len());
    let mut visited = Vec::new();
    query.for_each_chunk(|chunk| visited.extend_from_slice(chunk.entities()));
    assert_eq!(visited, entities);
    entities
}

#[test]
fn enable_bits_select_as_in_a_typed_query() {
    let (mut world, lamp) = (World::new(), ComponentType::of::<Lamp>());
    for (nth, entity) in world.spawn_batch((0..600).map(Lamp)).into_iter().enumerate() {
        world.set_enabled::<Lamp>(entity, nth % 7 < 4).unwrap();
    }
    world.spawn(());
    let mut found = |builder: QueryBuilder| entities(&mut builder.build().unwrap(), &mut world);
    let (with, without) =
        (found(QueryBuilder::new().read(lamp)), found(QueryBuilder::new().without(lamp)));
    assert_eq!(with, Vec::from_iter(world.query_filtered::<Entity, With<Lamp>>()));
    assert_eq!(without, Vec::from_iter(world.query_filtered::<Entity, Without<Lamp>>()));

    let mut optional = QueryBuilder::new().read_optional(lamp).build().unwrap();
    let mut values = Vec::new();
    for mut chunk in optional.query(&world).chunks() {
        let (rows, [lamps]) = (0..chunk.entities().len(), chunk.split());
        assert_eq!(lamps.is_present(), lamps.slice::<Lamp>().is_ok());
        values.extend(rows.map(|row| lamps.slice::<Lamp>().ok().map(|it| it[row])));
    }
    assert_eq!(values, Vec::from_iter(world.query::<Option<&Lamp>>().iter().map(|it| it.copied())));
}

#[test]
fn columns_give_typed_values_and_refuse_other_types() {
    let point = ComponentDescription::new("Point").field("x", FieldType::F32, 1).field(
        "y",
        FieldType::F32,
        2,
    );
    let (mut world, [point, mana, book]) = (World::new(), [point, mana(), book()].map(define));
    let entity = (0..300).map(|_| spawn(&mut world, &[point, mana, book])).last().unwrap();
    let mut state = QueryBuilder::new().write(point).read(mana).write(book).build().unwrap();
    for mut chunk in state.query_mut(&mut world).chunks() {
        let [mut points, mut manas, mut books] = chunk.split();
        for ([_, y], now) in points
            .arrays_mut::<f32, 2>()
            .unwrap()
            .iter_mut()
            .zip(manas.field::<f64>("now").unwrap())
        {
            *y += *now as f32;
        }
        for (title, pages) in books.fields_mut::<(String, Vec<u16>), _>(["title", "pages"]).unwrap()
        {
            pages.push(title.len() as u16);
        }
        assert!(
            refusal(manas.field::<f32>("now"))
                .contains("`now` of `Mana`: it is a `FieldType::F64`, not a `f32`")
        );
        assert!(refusal(manas.field::<f64>("then")).contains("no such field"));
        assert!(refusal(manas.field_mut::<f64>("now")).contains("only reads"));
        assert!(refusal(manas.set(0, "now", 1)).contains("only reads"));
        assert!(refusal(manas.get(256, "")).contains("no row 256"));
        assert!(refusal(points.fields_mut::<(f32, f32), _>(["x", "x"])).contains("twice"));
        assert!(points.arrays::<f32, 1>().is_err() && points.arrays::<u32, 2>().is_err());
        assert!(manas.arrays::<f64, 2>().is_err() && points.slice::<[f32; 2]>().is_err());
    }
    assert_eq!(world.get_value(entity, "Point", "").unwrap().to_string(), "{x: 1.0, y: 2.5}");
    assert_eq!(world.get_value(entity, "Book", "pages").unwrap().to_string(), "[1, 2, 8]");
}

#[test]
fn only_writes_count_as_changes() {
    let (mut world, mana) = (World::new(), define(mana()));
    let all: Vec<_> = (0..9).map(|_| spawn(&mut world, &[mana])).collect();
    let mut changed = QueryBuilder::new().changed(mana).build().unwrap();
    let mut writer = QueryBuilder::new().write(mana).build().unwrap();
    assert_eq!(entities(&mut changed, &mut world), all);

    let mut query = writer.query_mut(&mut world);
    query
        .chunks()
        .for_each(|mut it| assert_eq!(it.split::<1>()[0].field::<u8>("rank").unwrap().len(), 9));
    query.get(all[3]).unwrap().split::<1>()[0].set(0, "rank", 2).unwrap();
    world.set_value(all[5], "Mana", "rank", 2).unwrap();
    assert_eq!(entities(&mut changed, &mut world), [all[3], all[5]]);
    assert_eq!(changed.query(&world).get(all[3]).err(), Some(EntityError::NotMatched(all[3])));
}

#[test]
fn a_query_that_could_alias_is_refused() {
    let mana = define(mana());
    assert!(
        refusal(QueryBuilder::new().write(mana).read_optional(mana).build()).contains("once more")
    );
    assert!(
        refusal(QueryBuilder::new().write(ComponentType::of::<ChildOf>()).build())
            .contains("only read")
    );
}

#[test]
#[should_panic(expected = "the query writes `Mana`; use `query_mut`")]
fn a_shared_world_is_not_written() {
    _ = QueryBuilder::new().write(define(mana())).build().unwrap().query(&World::new());
}

fn two_queries(first: QueryBuilder, second: QueryBuilder) -> Schedule {
    let queries = [first, second].map(|it| it.build().unwrap()).into();
    Schedule::new().add(with_query::<Vec<_>, _>(queries, |mut queries: Vec<DynamicQuery>| {
        for mut chunk in queries.iter_mut().flat_map(DynamicQuery::chunks) {
            chunk.split::<1>()[0].field_mut::<u8>("rank").unwrap().for_each(|rank| *rank += 1);
        }
    }))
}

#[test]
fn a_system_may_write_one_component_in_disjoint_queries() {
    let (mut world, [mana, book]) = (World::new(), [mana(), book()].map(define));
    let both = [spawn(&mut world, &[mana]), spawn(&mut world, &[mana, book])];
    let writer = QueryBuilder::new().write(mana);
    two_queries(writer.clone().with(book), writer.without(book)).tick(&mut world);
    assert_eq!(both.map(|it| world.get_value(it, "Mana", "rank").unwrap().as_u64()), [Some(2); 2]);
}

#[test]
#[should_panic(expected = "writes `Mana` in one query and uses it in another")]
fn two_run_time_components_are_not_taken_for_one() {
    let [mana, book, tag] = [mana(), book(), ComponentDescription::new("Tag")].map(define);
    let writer = QueryBuilder::new().write(mana);
    _ = two_queries(writer.clone().with(book), writer.without(tag));
}

#[test]
#[should_panic(expected = "Lamp` in one query and uses it in another")]
fn it_conflicts_with_a_typed_query() {
    let lamps = QueryBuilder::new().write(ComponentType::of::<Lamp>()).build().unwrap();
    _ = Schedule::new().add(with_query(lamps, |_: DynamicQuery, _: Query<&Lamp>| {}));
}
