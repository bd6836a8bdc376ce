//! Whatever survives `serde_json` survives a save, and what would not is never written.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;
use std::net::IpAddr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use throng::prelude::*;
use throng::{SaveError, Schema};

use crate::frame::{body_of, framed};
use crate::support::{Held, Savable, check_refused, fresh_events, hash, loaded, saved};

/// Saves the values as a column, and as events, a resource and a chunk value.
#[track_caller]
fn check<T: Savable + Clone + Debug + PartialEq>(values: &[T]) {
    let (mut world, last) = (World::new(), || Held(values[values.len() - 1].clone()));
    let entities = world.spawn_batch(values.iter().cloned().map(Held));
    values.iter().for_each(|it| _ = world.outbox().send(Held(it.clone())));
    world.insert_resource(last());
    let schema = || Schema::new().resource::<Held<T>>().event::<Held<T>>();
    let mut copy = loaded(&saved(&world), &schema().component::<Held<T>>());

    let rows: Vec<_> =
        entities.iter().map(|&it| copy.get::<Held<T>>(it).unwrap().0.clone()).collect();
    assert_eq!(rows, values);
    assert_eq!(copy.resource::<Held<T>>(), &last());
    assert_eq!(hash(&copy), hash(&world));
    assert_eq!(fresh_events(&mut copy, |it: &Held<T>| it.0.clone()), values);

    let mut world = World::new();
    let entity = world.spawn(PerChunk::<Held<T>>::new());
    world.query_mut::<&mut PerChunk<Held<T>>>().for_each_chunk(|it| *it = Some(last()));
    let copy = loaded(&saved(&world), &schema().chunk::<Held<T>>());
    assert_eq!(copy.query::<&PerChunk<Held<T>>>().get(entity), Ok(Some(&last())));
}

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

#[test]
fn scalars_keep_every_bit() {
    check(&[(u128::MAX, i128::MIN, u64::MAX, i64::MIN, 'ß', -128i8), (0, 0, 0, 0, '\0', 0)]);
    check(&[None, Some(None), Some(Some(()))]);
    let floats = (f32::from_bits(0x7fa0_0001), -0.0f64);
    let mut world = World::new();
    world.insert_resource(Held(floats));
    let copy = loaded(&saved(&world), &Schema::new().resource::<Held<(f32, f64)>>());
    let (nan, zero) = copy.resource::<Held<(f32, f64)>>().0;
    assert_eq!((nan.to_bits(), zero.to_bits()), (0x7fa0_0001, 1 << 63));
}

#[test]
fn collections_may_have_any_key_and_be_empty() {
    data! { struct Nothing {} struct Blank(); }
    check(&[HashMap::from([((1, -2), vec![(); 300]), ((0, 0), vec![])]), HashMap::new()]);
    check(&[(vec![Nothing {}; 3], vec![Blank(); 2], [0u8; 0], HashSet::from([Some(3), None]))]);
}

#[test]
fn json_of_any_form_shares_a_column() {
    let odd = json!({ "bag": ["rope", -1, 0.5, null, { "deep": [[], {}] }], "big": u64::MAX });
    let mut values = vec![json!(1); 300];
    values.extend([json!("two"), odd, json!(null), json!([true])]);
    check(&values);

    let mut world = World::new();
    world.insert_resource(Held(RawValue::from_string("[1,  2]".into()).unwrap()));
    let copy = loaded(&saved(&world), &Schema::new().resource::<Held<Box<RawValue>>>());
    assert_eq!(copy.resource::<Held<Box<RawValue>>>().0.get(), "[1,  2]");
}

#[test]
fn enums_may_be_tagged_in_every_way() {
    data! {
        enum Plain { Unit, #[serde(skip)] #[expect(dead_code)] Hidden, New(u8), Pair(u8, i8), Named { at: IpAddr } }
        #[serde(tag = "kind")]
        enum Inside { Unit, Named { plain: Plain, some: Option<f32> }, New(BTreeMap<String, u8>) }
        #[serde(tag = "t", content = "c")]
        enum Beside { Unit, New(Inside), Pair(u8, u8), Named { entity: Entity } }
        #[serde(untagged)]
        enum Bare { Small(u8), Signed(i64), Float(f32), Beside(Beside), Text(String), List(Vec<Bare>) }
    }
    let at = IpAddr::from([127, 0, 0, 1]);
    let plain = [Plain::Unit, Plain::New(1), Plain::Pair(2, -3), Plain::Named { at }];
    check(&plain);
    let mut inside = plain.map(|plain| Inside::Named { plain, some: Some(0.1) }).to_vec();
    inside.extend([Inside::Unit, Inside::New([("a".into(), 1)].into())]);
    check(&inside);
    let mut beside: Vec<_> = inside.into_iter().map(Beside::New).collect();
    check(&beside);
    beside.extend([Beside::Unit, Beside::Pair(1, 2), Beside::Named { entity: Entity::DANGLING }]);
    check(&beside);
    let mut bare: Vec<_> = beside.into_iter().map(Bare::Beside).collect();
    bare.extend([Bare::Small(1), Bare::Signed(-9), Bare::Float(0.1), Bare::Text("x".into())]);
    bare.push(Bare::List(bare.clone()));
    check(&bare);
}

#[test]
fn fields_may_be_flattened_left_out_or_only_written() {
    data! {
        struct Stats { strength: u32 }
        #[serde(tag = "type", rename_all = "UPPERCASE")]
        struct Pet {
            #[serde(default, skip_serializing_if = "Option::is_none")]
            name: Option<String>,
            #[serde(skip_deserializing)]
            cache: u8,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            tricks: Vec<u8>,
        }
        struct Hero {
            pet: Pet,
            #[serde(flatten)]
            stats: Option<Stats>,
            #[serde(flatten)]
            rest: HashMap<String, Value>,
        }
    }
    let hero = |it: u32| Hero {
        pet: Pet {
            name: (it & 1 == 1).then(|| "Rex".into()),
            cache: 0,
            tricks: vec![4; it as usize & 2],
        },
        stats: (it & 4 == 4).then_some(Stats { strength: it }),
        rest: (0..it * 20).map(|it| (it.to_string(), it.into())).collect(),
    };
    check(&(0..8).map(hero).collect::<Vec<_>>());

    data! { struct Floors { top: u8, #[serde(flatten)] rooms: BTreeMap<i8, u8> } }
    check(&[Floors { top: 1, rooms: [(-1, 2), (1, 3)].into() }]);
}

#[test]
fn a_type_may_read_otherwise_than_it_writes() {
    fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }
    fn as_pair<S: Serializer>(it: &Point, serializer: S) -> Result<S::Ok, S::Error> {
        (it.x, it.y).serialize(serializer)
    }
    fn as_json<S: Serializer>(it: &Result<u8, u8>, serializer: S) -> Result<S::Ok, S::Error> {
        json!(it).serialize(serializer)
    }
    fn or_zero<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
        Ok(Vec::<u8>::deserialize(deserializer).map_or(vec![0, 300], |_| vec![1]))
    }
    data! {
        struct Point { x: u8, y: u8 }
        struct Odd {
            #[serde(serialize_with = "as_bytes")]
            bytes: Vec<u8>,
            #[serde(serialize_with = "as_pair")]
            point: Point,
            #[serde(deserialize_with = "or_zero")]
            swallowed: Vec<u32>,
            #[serde(serialize_with = "as_json")]
            result: Result<u8, u8>,
        }
    }
    let (point, swallowed) = (Point { x: 1, y: 2 }, vec![0, 300]);
    check(&[Odd { bytes: vec![0, 200], point, swallowed, result: Err(3) }]);
}

#[test]
fn a_shared_value_and_a_local_go_by_name_too() {
    #[derive(
        SharedComponent,
        Resource,
        Clone,
        Debug,
        Default,
        PartialEq,
        Eq,
        Hash,
        Serialize,
        Deserialize,
    )]
    #[serde(tag = "kind")]
    enum Stance {
        #[default]
        Calm,
        Wary {
            of: u8,
        },
    }
    fn worry(mut stance: Local<Stance>, mut commands: Commands) {
        commands.spawn(Shared(std::mem::replace(&mut *stance, Stance::Wary { of: 3 })));
    }
    let (mut world, mut schedule) = (World::new(), Schedule::new().add(worry));
    schedule.tick(&mut world);
    let mut copy = loaded(&saved(&world), &Schema::new().shared::<Stance>().resource::<Stance>());
    Schedule::new().add(worry).tick(&mut copy);
    let stances: Vec<_> = copy.query::<&Shared<Stance>>().iter().cloned().collect();
    assert_eq!(stances, [Stance::Calm, Stance::Wary { of: 3 }]);
}

#[track_caller]
fn check_not_saved<T: Savable>(values: impl IntoIterator<Item = T>, cause: &str) {
    let (mut world, mut save) = (World::new(), Vec::new());
    world.spawn_batch(values.into_iter().map(Held));
    let error = world.save(&mut save).unwrap_err();
    assert!(matches!(error, SaveError::Value(name, _) if name.contains("Held")));
    assert!(error.to_string().contains(cause), "\"{error}\" lacks {cause:?}");
    assert!(save.is_empty());
}

#[test]
fn a_value_that_would_not_load_is_not_saved() {
    data! {
        struct Bag { #[serde(skip_serializing_if = "Vec::is_empty")] items: Vec<u8> }
        #[serde(try_from = "u8")]
        struct Percent(u8);
    }
    impl TryFrom<u8> for Percent {
        type Error = &'static str;
        fn try_from(it: u8) -> Result<Self, Self::Error> {
            if it <= 100 { Ok(Self(it)) } else { Err("over a hundred") }
        }
    }
    check_not_saved([vec![1], vec![]].map(|items| Bag { items }), "missing field `items`");
    check_not_saved((0..=101).map(Percent), "over a hundred");
}

data! { struct Link { next: Option<Box<Link>> } }

fn chain(length: usize) -> Link {
    (1..length).fold(Link { next: None }, |link, _| Link { next: Some(Box::new(link)) })
}

#[test]
fn values_nest_deeper_than_in_json_but_not_without_end() {
    data! { #[serde(untagged)] enum Tree { Leaf(u8), Fork(Vec<Tree>) } }
    check(&[chain(250)]);
    check(&[(0..500).fold(json!(1), |it, _| Value::Array(vec![it]))]);
    check(&[(0..200).fold(Tree::Leaf(1), |it, _| Tree::Fork(vec![it]))]);
    check_not_saved([chain(300)], "nested more than 512 levels");
}

#[test]
fn a_forged_value_cannot_nest_without_end_or_claim_items_of_no_bytes() {
    let resource = |run: &[u8]| {
        let length =
            [run.len() as u8 | 0x80, (run.len() >> 7) as u8 | 0x80, (run.len() >> 14) as u8];
        [b"\x00\x01\x00\x00\x00\x00\x00\x00\x01\x04Held\x01", &length[..], run, &[0; 3]].concat()
    };
    let (links, units) =
        (Schema::new().resource::<Held<Link>>(), Schema::new().resource::<Held<Vec<()>>>());
    check_refused(&framed(1, &resource(&[1; 1_000_000]))[..], &links, "nested more than 512");
    check_refused(&framed(1, &resource(b"\xFF\xFF\xFF\xFF\xFF\x7F"))[..], &units, "past the end");

    // Format 2 lists each level's shape, so the forger has to bend the list into a loop.
    let mut world = World::new();
    world.insert_resource(Held(chain(1)));
    let (field, looped) = ([27, 1, 3, 4], [27, 1, 1, 4]);
    let mut body = body_of(&saved(&world)).to_vec();
    let at = body.windows(4).position(|it| it == field).unwrap();
    body[at..at + 4].copy_from_slice(&looped);
    check_refused(&framed(2, &body)[..], &links, "nested more than 512");
}
