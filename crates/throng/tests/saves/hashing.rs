//! A type with no `Hash` is hashed as a save sees it.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Serialize, Serializer};
use serde_json::json;
use throng::prelude::*;

fn hash_of<T: Serialize + Send + Sync + 'static>(value: T) -> u64 {
    #[derive(Component, Serialize)]
    #[serde(bound = "")]
    struct Held<T: Serialize>(T);
    let mut world = World::new();
    world.spawn(Held(value));
    world.state_hash().unwrap()
}

/// As games write a map whose keys JSON has no form for.
struct Pairs(HashMap<u32, u32>);

impl Serialize for Pairs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(key, value)| [key, value]))
    }
}

#[test]
fn maps_and_sets_hash_alike_in_any_order() {
    let map = || (0..50).map(|it| (it, it * 2)).collect::<HashMap<u32, u32>>();
    let set = || (0..50).collect::<HashSet<u32>>();
    let hash = |_| hash_of((map(), vec![set(), set()], Pairs(map()), HashMap::from([(1, set())])));
    assert_eq!((0..8).map(hash).collect::<BTreeSet<_>>().len(), 1);
}

#[test]
fn values_that_differ_hash_differently() {
    let values = [
        json!({ "left": 7 }),
        json!({ "right": 7 }),
        json!({ "left": 1, "right": 2 }),
        json!({ "left": 2, "right": 1 }),
        json!([1, 2]),
        json!([2, 1]),
        json!([[1], 2]),
        json!([[1, 2]]),
        json!(["ab", "c"]),
        json!(["a", "bc"]),
        json!([]),
        json!({}),
        json!(null),
        json!(0),
        json!(0.0),
        json!(-0.0),
        json!(false),
    ];
    assert_eq!(BTreeSet::from(values.map(hash_of)).len(), 17);
    assert_ne!(
        hash_of([HashSet::from([1]), HashSet::from([2])]),
        hash_of([HashSet::from([2]), HashSet::from([1])])
    );
}

#[test]
fn a_field_that_is_left_out_is_told_from_its_neighbour() {
    #[derive(Serialize)]
    struct Purse {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        gold: Vec<u8>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        debts: Vec<u8>,
    }
    let [rich, poor] =
        [(vec![9], vec![]), (vec![], vec![9])].map(|(gold, debts)| Purse { gold, debts });
    assert_ne!(hash_of(rich), hash_of(poor));
}
