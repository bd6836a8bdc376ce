//! A type changes with no new version: its values load by name, or the field is named in an error.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use throng::Schema;
use throng::prelude::*;

use crate::support::{Held, Savable, check_refused, loaded, saved};

fn save_of(old: impl Savable) -> Vec<u8> {
    let mut world = World::new();
    world.spawn(Held(old));
    saved(&world)
}

#[track_caller]
fn check<New: Savable + Debug + PartialEq>(old: impl Savable, new: New) {
    let world = loaded(&save_of(old), &Schema::new().component::<Held<New>>());
    assert_eq!(world.query::<&Held<New>>().single(), Ok(&Held(new)));
}

#[track_caller]
fn check_refused_as<New: Savable>(old: impl Savable, cause: &str) {
    let error = check_refused(&save_of(old)[..], &Schema::new().component::<Held<New>>(), cause);
    assert!(error.to_string().contains("`Held`"), "{error}");
}

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

data! {
    struct Health<T = u32> { now: T, most: u32 }
    enum Door { Open, Locked { key: u8 }, Jammed(u8) }
}

const HEALTH: Health = Health { now: 30, most: 100 };

#[test]
fn fields_and_variants_may_be_reordered_and_added() {
    data! {
        struct NewHealth { #[serde(default)] shield: u8, most: u32, note: Option<String>, #[serde(alias = "now")] left: u32 }
        enum NewDoor { Ajar, Jammed(u8), Locked { #[serde(default)] tries: u8, key: u8 }, Open { #[serde(default)] by: u8 } }
    }
    check(vec![HEALTH], vec![NewHealth { shield: 0, most: 100, note: None, left: 30 }]);
    check(
        [Door::Open, Door::Locked { key: 2 }, Door::Jammed(3)],
        [NewDoor::Open { by: 0 }, NewDoor::Locked { tries: 0, key: 2 }, NewDoor::Jammed(3)],
    );
}

#[test]
fn a_tag_may_gain_a_field_but_not_lose_one() {
    #[derive(Component)]
    struct Cursed;
    #[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
    #[component(name = "Cursed")]
    struct Curse {
        #[serde(default)]
        turns: u8,
    }
    let mut world = World::new();
    let all = world.spawn_batch([Cursed, Cursed]);
    let world = loaded(&saved(&world), &Schema::new().component::<Curse>());
    assert_eq!(world.get(all[1]), Some(&Curse { turns: 0 }));
    check_refused(&saved(&world)[..], &Schema::new().component::<Cursed>(), "field `turns`");
}

#[test]
fn a_field_may_become_optional_or_a_newtype() {
    data! { struct Points(u32); }
    check(HEALTH, Health { now: Some(Points(30)), most: 100 });
    check(Health { now: Some(Points(30)), most: 100 }, HEALTH);
    check_refused_as::<Health>(Health { now: None::<u32>, most: 1 }, "in `now`");
    check([1u8, 2], vec![1u64, 2]);
}

#[test]
fn a_number_loads_only_if_it_keeps_its_value() {
    check(
        (30u32, -30i64, 200u8, 3u64, 0.1f32, 0.5f64, 8.0f32),
        (30i8, -30i16, 200u128, 3.0f32, f64::from(0.1f32), 0.5f32, 8u8),
    );
    let health = |now| Health::<f64> { now, most: 1 };
    check_refused_as::<Health<u8>>(
        Health { now: 300, most: 1 },
        "in `now`, 300 does not fit in `u8`",
    );
    check_refused_as::<Health>(Health { now: -1, most: 1 }, "in `now`, -1 does not fit");
    check_refused_as::<Health<f32>>(
        Health { now: (1 << 24) + 1, most: 1 },
        "16777217 does not fit",
    );
    check_refused_as::<Health<f64>>(Health { now: u64::MAX, most: 1 }, "does not fit in `f64`");
    check_refused_as::<Health<f32>>(health(1e300), "1e300 does not fit");
    for it in [0.5, f64::NAN, f64::INFINITY] {
        check_refused_as::<Health<i128>>(health(it), "in `now`");
    }
}

#[test]
fn a_change_that_could_lose_or_swap_data_is_refused() {
    data! {
        struct Fewer { most: u32 }
        struct Renamed { #[serde(default)] left: u32, most: u32 }
        struct More { now: u32, most: u32, shield: u32 }
        enum Gate { Open, Jammed }
    }
    check_refused_as::<Fewer>(HEALTH, "the saved field `now` is not in the type");
    check_refused_as::<Renamed>(HEALTH, "the saved field `now`");
    check_refused_as::<Fewer>(
        BTreeMap::from([("most".to_owned(), 1), ("now".into(), 2)]),
        "field `now`",
    );
    check_refused_as::<More>(HEALTH, "missing field `shield`");
    check_refused_as::<Health>((100, 30), "a saved tuple");
    check_refused_as::<(u32, u32)>(HEALTH, "a saved struct");
    check_refused_as::<Health>(BTreeMap::from([(0, 100), (1, 30)]), "field identifier");
    check_refused_as::<[u8; 2]>([1u8, 2, 3], "more items");
    check_refused_as::<Gate>(Door::Locked { key: 1 }, "unknown variant `Locked`");
    check_refused_as::<Gate>(Door::Jammed(1), "in `Jammed`");
    check_refused_as::<Gate>(0u32, "a saved u32");
    check_refused_as::<Health<bool>>(Health { now: 1u8, most: 1 }, "in `now`");
    check_refused_as::<Health<Health<String>>>(Health { now: HEALTH, most: 1 }, "in `now.now`");
}

#[test]
fn fields_that_serde_buffers_may_change_as_others_may() {
    data! {
        #[serde(tag = "kind")]
        enum Tagged<T> { Calm { now: u8 }, Hurt(T) }
        #[serde(untagged)]
        enum Untagged<T> { Hurt(T), Any(BTreeMap<String, bool>) }
        struct Flat<T> { level: u8, #[serde(flatten)] rest: Option<T> }
        struct Renamed { left: Option<u32>, most: u32 }
        struct Aliased { #[serde(alias = "now")] left: u32, #[serde(skip_serializing)] most: u32 }
        struct Lossy { #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")] cache: Option<u8> }
    }
    fn flat<T>(rest: T) -> Flat<T> {
        Flat { level: 1, rest: Some(rest) }
    }
    let (aliased, lost) = (|| Aliased { left: 30, most: 100 }, "the saved field `now`");
    check(Tagged::Hurt(HEALTH), Tagged::Hurt(aliased()));
    check(Untagged::Hurt(HEALTH), Untagged::Hurt(aliased()));
    check(flat(HEALTH), flat(aliased()));
    check(flat(HEALTH), flat(BTreeMap::from([("now".to_owned(), 30), ("most".into(), 100)])));
    check(Tagged::Hurt(Lossy { cache: Some(1) }), Tagged::Hurt(Lossy { cache: None }));
    check_refused_as::<Tagged<Renamed>>(Tagged::Hurt(HEALTH), lost);
    check_refused_as::<Untagged<Renamed>>(Untagged::Hurt(HEALTH), lost);
    check_refused_as::<Flat<Renamed>>(flat(HEALTH), lost);
    // The saved struct no longer fits, and the `Option` would turn that into `None`.
    check_refused_as::<Flat<Health<bool>>>(flat(HEALTH), "the saved field `");
}

#[test]
fn a_migration_reads_the_old_fields_by_name_or_as_a_tuple() {
    #[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
    #[component(name = "Held", version = 2)]
    struct Share(f32);

    let share = |now: u32, most: u32| Share(now as f32 / most as f32);
    let schema = || Schema::new().component::<Share>();
    for schema in [
        schema().migrate(1, move |old: Health| share(old.now, old.most)),
        schema().migrate(1, move |(now, most)| share(now, most)),
    ] {
        assert_eq!(loaded(&save_of(HEALTH), &schema).query::<&Share>().single(), Ok(&Share(0.3)));
    }
}

#[test]
fn a_migration_for_format_1_applies_to_no_other() {
    use crate::game::{Motto, schema};

    let schema = schema().migrate_format_1::<Motto, _, _>(1, |old: String| old.to_uppercase());
    let mut world = loaded(include_bytes!("fixtures/version-1.save"), &schema);
    assert_eq!(world.resource::<Motto>().0, "ONWARD");
    world.insert_resource(Motto("back".into()));
    assert_eq!(loaded(&saved(&world), &schema).resource::<Motto>().0, "back");
}

#[test]
fn a_copy_of_the_old_type_gives_names_to_a_save_of_format_1() {
    use crate::game::schema;
    data! {
        struct Old { index: u32, generation: u32 }
        #[derive(Component)]
        #[component(version = 3)]
        struct Ally { #[serde(default)] trust: u8, generation: u64, index: u8 }
    }
    let schema = schema().component::<Ally>().rename("game::Friend", "Ally");
    let schema = schema.migrate_format_1::<Ally, _, _>(3, |old: Old| old);
    let world = loaded(include_bytes!("fixtures/version-1.save"), &schema);
    assert_eq!(world.query::<&Ally>().single(), Ok(&Ally { trust: 0, generation: 2, index: 1 }));
}
