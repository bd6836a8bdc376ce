//! Each of the three checks notices what it is there for.

use npc_sim::nav::Cell;
use npc_sim::{Keys, Request};

use super::*;

fn cell_in(hospital: &Sim, room: &str) -> Cell {
    Hospital::rooms(hospital).iter().find(|it| it.name == room).unwrap().corners.0
}

#[test]
fn patients_with_keys_cut_through_the_staff_room_and_trespass() {
    let mut hospital = hospital(40);
    for patient in all(&hospital, "patient").collect::<Vec<_>>() {
        hospital.set_keys(patient, Keys::ALL).unwrap();
    }
    let [stuck, trespasses, items_lost] = faults(&run(&mut hospital, 30 * SECOND));
    assert!(trespasses > 0 && stuck + items_lost == 0);
}

#[test]
fn a_nurse_in_the_store_is_one_trespass_and_needs_a_key_for_it() {
    let mut hospital = hospital(5);
    let (nurse, store) = (all(&hospital, "nurse").next().unwrap(), cell_in(&hospital, "store"));
    hospital.order(nurse, Request::go_to(store)).unwrap();
    let figures = run(&mut hospital, 5 * SECOND);
    assert_eq!((figures.trespasses, figures.failures["unreachable"]), (0, 1));

    hospital.set_keys(nurse, Keys::ALL).unwrap();
    hospital.order(nurse, Request::go_to(store)).unwrap();
    assert_eq!(faults(&run(&mut hospital, 25 * SECOND)), [0, 1, 0]);
}

#[test]
fn an_item_that_vanishes_or_appears_is_noticed_for_good() {
    let mut hospital = hospital(5);
    let pack = hospital.items().next().unwrap();
    hospital.remove_item(pack.id).unwrap();
    assert_eq!(faults(&run(&mut hospital, 10 * SECOND)), [0, 0, 1]);
    hospital.add_item(pack.kind, pack.cell).unwrap();
    assert_eq!(run(&mut hospital, 0).items_lost, 1);
    (0..3).for_each(|_| _ = hospital.add_item(pack.kind, pack.cell).unwrap());
    assert_eq!(run(&mut hospital, 0).items_lost, 3);
}

#[test]
fn one_who_gets_no_further_is_stuck() {
    let mut hospital = hospital(5);
    let courier = all(&hospital, "courier").next().unwrap();
    hospital.set_speeds(courier, 0.01, 0.01).unwrap();
    assert_eq!(run(&mut hospital, 29 * SECOND).stuck, 0);
    assert_eq!(faults(&run(&mut hospital, 3 * SECOND)), [1, 0, 0]);
}

#[test]
fn patients_whom_nobody_treats_are_stuck() {
    let mut hospital = hospital(25);
    rewrite(&mut hospital, "subtasks = [\"see a patient\"]", "subtasks = [\"sit\"]");
    let figures = run(&mut hospital, DAY + SECOND);
    assert!(figures.stuck > 0 && figures.admitted > 0 && figures.treated == 0, "{figures:?}");
}
