//! Plans and fingerprints across saves and patches.

use std::collections::HashSet;

use throng_htn::{Compound, DomainBuilder, Method};

use crate::{doing, plan, sequence, step, when, with_steps};

fn guard_with(round: Method<u32>) -> DomainBuilder<u32, ()> {
    with_steps(&["run", "walk"])
        .compound(sequence("day", &["walk", "patrol"]))
        .compound(patrol(round))
}

fn patrol(round: Method<u32>) -> Compound<u32> {
    Compound::new("patrol").method(when(1, "flee", &["run"])).method(round)
}

fn round() -> Method<u32> {
    doing("round", &["walk", "|", "patrol"])
}

#[test]
fn the_order_of_adding_tasks_affects_neither_plans_nor_the_fingerprint() {
    let reversed = with_steps(&["walk", "run"])
        .compound(patrol(round()))
        .compound(sequence("day", &["walk", "patrol"]));
    let [first, second] = [guard_with(round()), reversed].map(|it| it.build("day").unwrap());
    assert_eq!(plan(&first, 0), plan(&second, 0));
    assert_eq!(first.fingerprint(), second.fingerprint());
    assert_eq!(first.fingerprint(), 17_936_280_971_537_626_290, "saves hold this number");
}

#[test]
fn every_change_of_structure_or_version_changes_the_fingerprint() {
    let guard = || guard_with(round());
    let plugged = |version| guard().slot("a").plug("a", with_steps(&["b"]).version(version), "b");
    let variants = [
        guard(),
        guard().version(1),
        plugged(0),
        plugged(1),
        guard().primitive(step("sit")),
        guard().primitive(step("sat")),
        guard().primitive(step("sit").condition("free", |_| true)),
        guard().primitive(step("sit").executing_condition("free", |_| true)),
        guard().primitive(step("sit").effect(|_| {})),
        guard().primitive(step("sit").permanent_effect(|_| {})),
        guard().compound(Compound::new("pick").method(round())),
        guard().compound(Compound::random("pick").method(round())),
        guard().compound(Compound::random("pick").method(round().weight(2))),
        guard_with(round().condition("awake", |_| true)),
        guard_with(round().start_condition("awake", |_| true)),
        guard_with(doing("tour", &["walk", "|", "patrol"])),
        guard_with(doing("round", &["run", "|", "patrol"])),
        guard_with(doing("round", &["|", "walk", "patrol"])),
        guard_with(doing("round", &["walk", "|"]).subtask_with("patrol", |_, ()| ())),
    ];
    let mut seen = HashSet::from([guard().build("patrol").unwrap().fingerprint()]);
    for (index, variant) in variants.into_iter().enumerate() {
        assert!(seen.insert(variant.build("day").unwrap().fingerprint()), "variant {index}");
    }
}

#[cfg(feature = "serde")]
mod serialized {
    use throng_htn::{Plan, Planner};

    use super::{guard_with, round};
    use crate::{plan, resumed};

    #[test]
    fn a_saved_plan_is_compact_and_comes_back_equal() {
        let domain = guard_with(round()).build("day").unwrap();
        let first = plan(&domain, 0);
        for (plan, size) in [(Plan::default(), 5), (first, 11), (resumed(&domain, 0, first), 12)] {
            let bytes = postcard::to_stdvec(&plan).unwrap();
            assert_eq!(bytes.len(), size);
            assert_eq!(postcard::from_bytes(&bytes), Ok(plan));
            assert!(plan.fits(&domain));
        }
    }

    #[test]
    fn a_plan_that_the_first_release_saved_goes_on() {
        let domain = guard_with(round()).build("day").unwrap();
        // Two walks, of which one is done, and the two methods that are open at the pause.
        let saved = [4, 1, 1, 4, 9, 1, 2, 2, 1, 1];
        let old: Plan = postcard::from_bytes(&saved).unwrap();
        assert!(old.fits(&domain));
        assert_eq!(old.remaining().len(), 1);
        assert_eq!(postcard::to_stdvec(&old).unwrap(), saved);
        assert_eq!(resumed(&domain, 0, old), resumed(&domain, 0, plan(&domain, 0)));
    }

    #[test]
    fn a_damaged_plan_is_refused_or_safe_to_use() {
        let domain = guard_with(round()).build("day").unwrap();
        let saved = postcard::to_stdvec(&resumed(&domain, 0, plan(&domain, 0))).unwrap();
        let mut planner = Planner::new();
        let mut fitting = 0;
        for (index, byte) in (0..saved.len()).flat_map(|at| (0..=255).map(move |it| (at, it))) {
            let mut bytes = saved.clone();
            bytes[index] = byte;
            let Ok(mut plan) = postcard::from_bytes::<Plan>(&bytes) else { continue };
            if byte == saved[index] || !plan.fits(&domain) {
                continue;
            }
            fitting += 1;
            domain.commit(&plan, &mut 0);
            assert_eq!(domain.broken_condition(&plan, &1, &0), None);
            assert!(!domain.reasons(&plan).is_empty());
            assert!(planner.replan(&domain, &1, 0, &plan).unwrap().is_some());
            plan.advance();
            assert!(planner.resume(&domain, &0, 0, &plan).unwrap().fits(&domain));
        }
        // The cursor has another value that makes sense, and the plan could end before its pause.
        assert_eq!(fitting, 2);
    }
}
