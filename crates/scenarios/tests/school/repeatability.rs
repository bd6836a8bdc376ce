//! The same school comes out, however it is run.

use crate::*;

#[test]
fn the_state_is_the_same_on_any_number_of_threads() {
    let hash = |threads, seed| {
        let mut school = school(400, seed);
        run_on(threads, &mut school, 480);
        School::ring_alarm(&mut school);
        run_on(threads, &mut school, 500);
        school.state_hash()
    };
    let expected = hash(1, 1);
    assert_eq!(hash(3, 1), expected);
    assert_ne!(hash(1, 2), expected);
}

#[test]
fn a_save_in_mid_conversation_continues_exactly() {
    let mut original = school(41, 1);
    let at_save = run(&mut original, 100);
    assert!(showing(&original, "talk") >= 2);
    let mut bytes = Vec::new();
    original.save(&mut bytes).unwrap();
    let mut loaded = Simulation::load(School::rules(), &bytes[..]).unwrap();

    let expected = run(&mut original, 700);
    assert!(expected.conversations > at_save.conversations);
    assert_eq!(run(&mut loaded, 700), expected);
    assert_eq!(loaded.state_hash(), original.state_hash());
}
