//! Sub-domains.

use throng_htn::{Compound, DomainBuilder, Planner};

use crate::{check, doing, sequence, with_steps};

fn meal() -> DomainBuilder<u8, ()> {
    let dine = Compound::new("dine")
        .method(doing("in full", &["eat", "dessert"]))
        .method(doing("simply", &["eat"]));
    with_steps(&["eat"]).compound(dine).slot("dessert").watch("hungry", |hunger| *hunger > 5)
}

#[test]
fn one_sub_domain_fills_several_slots_and_its_names_stay_apart() {
    let meal = meal();
    let domain = with_steps(&["eat"])
        .compound(sequence("day", &["lunch", "eat", "supper"]))
        .plug("lunch", meal.clone().plug("dessert", with_steps(&["eat"]), "eat"), "dine")
        .plug("supper", meal, "dine")
        .plug("supper/dessert", with_steps(&["sip"]), "sip")
        .slot("lunch")
        .slot("supper")
        .build("day")
        .unwrap();
    let expected = ["lunch/eat", "lunch/dessert/eat", "eat", "supper/eat", "supper/dessert/sip"];
    check(&domain, 0, &expected);
}

#[test]
fn an_empty_slot_fails_its_method_even_beyond_a_pause() {
    check(&meal().build("dine").unwrap(), 0, &["eat"]);

    let domain = with_steps::<()>(&["wake"]).compound(sequence("day", &["wake", "|", "job"]));
    let explanation = Planner::new().explain(&domain.slot("job").build("day").unwrap(), &(), 0);
    assert_eq!(
        explanation.attempts[0].to_string(),
        "`day` by `only`: fails on `slot job is filled`"
    );
}

#[test]
fn a_sub_domain_adds_its_watches_but_hides_no_change_from_its_host() {
    let host = || with_steps(&[]).slot("lunch").plug("lunch", meal(), "dine");
    let unwatched = host().build("lunch").unwrap();
    assert_eq!(unwatched.relevant_change(&5, &6), Some("lunch/hungry"));
    assert_eq!(unwatched.relevant_change(&4, &5), Some("state"));

    let watching = host().watch("starving", |hunger| *hunger > 9).build("lunch").unwrap();
    assert_eq!(watching.relevant_change(&5, &6), Some("lunch/hungry"));
    assert_eq!(watching.relevant_change(&4, &5), None);
}
