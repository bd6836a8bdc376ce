//! A small game that uses every kind of state.

use serde::{Deserialize, Serialize};
use throng::{ComponentDescription, ComponentType, DynamicQuery, FieldType, QueryBuilder};
use throng::{prelude::*, with_query};

#[derive(States, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[resource(track_changes)]
pub enum Screen {
    Menu,
    Match,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(on_add = arrive, on_remove = leave, track_removed)]
#[require(Armor)]
pub struct Health(pub u32);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(enableable)]
pub struct Armor(pub u32);

#[derive(SharedComponent, Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Team(pub u32);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Corpse;

#[derive(Relation, Clone, Serialize, Deserialize)]
#[relation(exclusive, despawn_sources)]
pub struct Rides(pub u32);

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
#[resource(track_changes)]
pub struct Census {
    pub living: usize,
    /// Sums up all that systems have been told, so that a difference reaches the hash.
    pub news: usize,
}

fn arrive(world: &mut DeferredWorld, _: Entity) {
    world.resource_mut::<Census>().living += 1;
}

fn leave(world: &mut DeferredWorld, _: Entity, _: &Health) {
    world.resource_mut::<Census>().living -= 1;
    world.commands().spawn((Corpse, DespawnOnExit(Screen::Match)));
}

type Touched = Or<(Changed<Health>, Changed<Armor>, Changed<Shared<Team>>)>;

fn count(
    touched: Query<(), Touched>,
    mut dead: EventReader<Removed<Health>>,
    mut to: ResMut<Census>,
) {
    to.news += touched.count() + 1000 * dead.read().count();
}

fn count_mana(mut touched: DynamicQuery, mut census: ResMut<Census>) {
    census.news += 1_000_000 * touched.chunks().map(|it| it.entities().len()).sum::<usize>();
}

fn heal(mut living: Query<Mut<Health>>) {
    living.for_each(|mut health| {
        if health.0 % 4 != 0 {
            health.0 += 1;
        }
    });
}

fn inherit(mut units: Query<&mut Armor>) {
    units.par_for_each_top_down::<ChildOf>(|own, parent| own.0 += parent.map_or(0, |it| it.0 % 3));
}

pub fn mana(app: &App) -> ComponentType {
    app.schema().component_type("Mana").unwrap()
}

/// It has entered `Screen::Match`.
pub fn game() -> App {
    let mut app = App::new();
    app.define_component(&ComponentDescription::new("Mana").field("now", FieldType::U32, 0))
        .unwrap();
    let touched = QueryBuilder::new().changed(mana(&app)).build().unwrap();
    app.init_resource::<Census>()
        .insert_state(Screen::Match)
        .register_component::<Corpse>()
        .register_relation::<Rides>()
        .add_systems(Tick, (count.run_if(every(3)), heal.run_if(in_state(Screen::Match))))
        .add_systems(Tick, with_query(touched, count_mana).named("count_mana").run_if(every(2)))
        .add_systems(Tick, inherit.run_if(every(7)))
        .tick();
    app
}

pub fn go_to(app: &mut App, screen: Screen) {
    app.world_mut().resource_mut::<NextState<Screen>>().set(screen);
}

pub fn saved(app: &App) -> Vec<u8> {
    let mut bytes = Vec::new();
    app.save(&mut bytes).unwrap();
    bytes
}
