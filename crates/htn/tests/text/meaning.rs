//! A file means what the same calls of the builder do.

use throng_htn::{Compound, Method, Planner};

use super::*;

fn built() -> GuardDomain {
    let is_fresh = |guard: &Guard| guard.fatigue <= 4;
    let tire = |guard: &mut Guard| guard.fatigue += 1;
    let rest = |guard: &mut Guard| guard.fatigue /= 2;
    let chase = Method::new("chase")
        .condition("sees a thief", |guard: &Guard| guard.sees_thief)
        .start_condition("not tired", is_fresh)
        .subtask_with("walk", |guard, _| guard.post + 1)
        .subtasks(["arrest"]);
    let live = Compound::new("live")
        .method(chase)
        .method(Method::new("never").subtasks(["spare"]))
        .method(Method::new("pass the time").subtasks(["idle"]).pause().subtasks(["chores"]));
    let idle = Compound::utility("idle")
        .method(Method::new("relax").score(|it: &Guard| it.fatigue.into()).subtasks(["hobby"]))
        .method(Method::new("stroll").score(|_| 2).subtasks(["walk"]));
    let walk = Primitive::new("walk", "legs")
        .condition_with("not is there", |guard: &Guard, post| guard.post != post)
        .executing_condition("not tired", is_fresh)
        .expected_effect_with(|guard, post| guard.post = post)
        .effect(tire);
    let play = Compound::random("play")
        .method(Method::new("chess").weight(3).subtasks(["sit"]))
        .method(Method::new("nothing"));
    let games = Domain::builder()
        .compound(play)
        .primitive(Primitive::new("sit", "chair").effect(rest))
        .watch("tired", move |guard| !is_fresh(guard));
    Domain::builder()
        .compound(live)
        .compound(idle)
        .primitive(walk)
        .primitive(
            Primitive::new("arrest", "hands").effect(tire).permanent_effect(rest).effect(tire),
        )
        .watch("sees a thief", |guard| guard.sees_thief)
        .watch("post", |guard| guard.post)
        .slot("hobby")
        .slot("chores")
        .slot("spare")
        .plug("hobby", games, "play")
        .plug("chores", sweeping(), "sweep")
        .build("live")
        .unwrap()
}

fn guards() -> impl Iterator<Item = Guard> {
    (0..48).map(|it| Guard { sees_thief: it % 2 == 1, post: it / 2 % 3, fatigue: it / 6 })
}

/// All that a game can learn from the domain about this guard.
fn conduct(domain: &GuardDomain, guard: Guard, seed: u64) -> String {
    let (mut planner, mut after) = (Planner::new(), guard);
    let plan = planner.plan(domain, &guard, seed).unwrap();
    domain.commit(&plan, &mut after);
    let mut lines = vec![format!("{plan:?} {after:?} {}", planner.explain(domain, &guard, seed))];
    for step in plan.steps() {
        domain.apply_effects(step, &mut after);
        lines.push(format!("{} {} {after:?}", domain.name(step), domain.action(step)));
    }
    for other in guards() {
        let stop = plan.current().map(|step| domain.unmet_executing_condition(step, &other));
        let broken = domain.broken_condition(&plan, &guard, &other);
        lines.push(format!("{stop:?} {broken:?} {:?}", domain.relevant_change(&guard, &other)));
    }
    lines.join("\n")
}

#[test]
fn a_file_plans_as_the_builder_does_in_every_state() {
    let (from_file, built) = (read(GUARD).unwrap(), built());
    assert!(from_file.actions().eq(built.actions()));
    for (guard, seed) in guards().flat_map(|guard| (0..6).map(move |seed| (guard, seed))) {
        assert_eq!(conduct(&from_file, guard, seed), conduct(&built, guard, seed));
    }
}

#[test]
fn the_way_a_file_is_saved_or_laid_out_changes_nothing() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{GUARD}").encode_utf16().flat_map(to_bytes).collect()
    };
    let walk =
        &GUARD[GUARD.find("[primitive.walk]").unwrap()..GUARD.find("[primitive.ar").unwrap()];
    let forms = [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        format!("\u{feff}{GUARD}").into(),
        GUARD.replace('\n', "\r\n").into(),
        GUARD.replace('\n', "\r").into(),
        GUARD.replace('\n', "\t# café\n\n  ").into(),
        GUARD.replace('"', "'").trim_end().into(),
        edited("[\"spare\"]", "\"spare\"").into(),
        (edited(walk, "") + walk).into(),
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(
            read(form).unwrap().fingerprint(),
            read(GUARD).unwrap().fingerprint(),
            "{index}"
        );
    }
}

#[test]
fn every_change_of_meaning_changes_the_fingerprint() {
    let edits = [
        ("version = 3", "version = 4"),
        ("version = 1", "version = 2"),
        (", \"post\"]", "]"),
        ("watch = [\"tired\"]", "watch = [\"post\"]"),
        ("next post", "same post"),
        ("score = 2", "score = -2"),
        ("score = 2", "score = \"fatigue\""),
        ("weight = 3", "weight = 4"),
        ("operator = \"go\"", "operator = \"sit\""),
        ("operator = \"sit\"", "operator = \"go\""),
        ("{ permanent = \"rest\" }", "{ permanent = \"tire\" }"),
        ("{ permanent = \"rest\" }", "\"rest\""),
        ("{ start = \"not tired\" }", "{ start = \"tired\" }"),
    ];
    let mut seen: Vec<_> =
        edits.iter().map(|(from, to)| read(edited(from, to)).unwrap().fingerprint()).collect();
    seen.push(read(GUARD).unwrap().fingerprint());
    let file = DomainFile::new("guard.toml", GUARD).unwrap();
    seen.push(vocabulary().version(1).read(&file).unwrap().fingerprint());
    seen.sort_unstable();
    seen.dedup();
    assert_eq!(seen.len(), edits.len() + 2);
}

#[test]
fn a_slot_of_a_sub_domain_can_be_filled_from_outside() {
    let text = r#"
        root = "day"
        slots = "day"
        plug.day = { domain = "day", root = "work" }
        plug."day/work" = { domain = "sweeping", root = "sweep" }
        domain.day.slots = "work"
    "#;
    let domain = read(text).unwrap();
    let plan = Planner::new().plan(&domain, &Guard::default(), 0).unwrap();
    assert_eq!(domain.name(plan.current().unwrap()), "day/work/sweep");
}

#[test]
#[should_panic = "the vocabulary has the effect `tire` twice"]
fn a_name_has_one_meaning() {
    let _ = vocabulary().effect("tire", |_| ());
}
