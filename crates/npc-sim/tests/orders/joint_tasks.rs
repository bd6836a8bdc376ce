//! Joint actions that agents ask for by themselves.

use npc_sim::htn::Primitive;
use npc_sim::nav::Cell;
use npc_sim::*;

use crate::clinic::*;

fn assign(sim: &mut Sim, doctor: u32, patient: u32) {
    sim.set_facts(id(doctor), Notes { patient: Some(patient), ..Notes::default() }).unwrap();
}

#[test]
fn a_partner_leaves_its_own_task_and_goes_back_to_it() {
    with_both_bodies(|settings| {
        let mut sim = puppets(hall(), settings, &[]);
        sim.add_site(Site::new(SiteKind::SEAT, Cell::new(2, 2))).unwrap();
        sim.add_site(Site::new(BED, Cell::new(9, 9))).unwrap();
        add(&mut sim, 0, DOCTOR, (20, 2));
        add(&mut sim, 1, SITTER, (2, 2));
        run(&mut sim, 9);
        assign(&mut sim, 0, 1);
        run_to_start(&mut sim);
        assert_eq!(cell_of(&sim, 1), Cell::new(9, 9));
        run(&mut sim, 200);
        let [doctor, patient] = [0, 1].map(|it| sim.agent(id(it)).unwrap());
        assert_eq!((doctor.facts.patient, patient.need(HEALTH)), (None, 1000));
        assert_eq!((patient.cell, patient.animation), (Some(Cell::new(2, 2)), Animation::SIT));
    });
}

#[test]
fn agents_who_ask_each_other_in_a_ring_all_get_their_turn() {
    with_both_bodies(|settings| {
        for size in 2..6 {
            let mut sim = puppets(hall(), settings, &[]);
            for doctor in 0..size {
                sim.add_site(Site::new(BED, Cell::new(4 * doctor as u16, 5))).unwrap();
                add(&mut sim, doctor, DOCTOR, (3 * doctor as u16, 1));
                assign(&mut sim, doctor, (doctor + 1) % size);
            }
            run(&mut sim, 900);
            assert!(sim.agents().all(|agent| agent.need(HEALTH) == 1000), "a ring of {size}");
        }
    });
}

#[test]
#[should_panic = "the action `Treat` needs an agent as its `patient`"]
fn a_task_that_leaves_a_role_open_panics() {
    let treat = Primitive::new("treat", Operator::request(|_, _, _| Some(Request::new(Treat(1)))));
    let rules = Rules::new().kind(
        DOCTOR,
        "quack",
        Domain::builder().primitive(treat).build("treat").unwrap(),
    );
    let mut sim = Sim::new(rules, hall(), Settings::default()).unwrap();
    sim.create(AgentSpec::new(id(0), DOCTOR).at(Cell::new(0, 0))).unwrap();
    run(&mut sim, 2);
}

#[test]
fn a_patch_that_retires_a_joint_action_frees_all_who_took_part() {
    let mut sim = puppets(hall(), Settings::default(), &[(0, 0), (1, 0), (2, 0)]);
    let order = sim.order(id(0), lift(1, 2, 99)).unwrap();
    run_to_start(&mut sim);
    let wait = Domain::builder().primitive(Primitive::new("wait", Operator::wait()));
    let patched =
        Rules::new().item(PILL, "pill").kind(PUPPET, "puppet", wait.build("wait").unwrap());
    let patched = ["Lift", "Treat", "Wave", "escort somebody"]
        .into_iter()
        .fold(patched, Rules::retired_action);
    let mut sim = Sim::load(patched, &saved(&sim)[..]).unwrap();
    assert_eq!(ends(&run(&mut sim, 1)), [(order, Outcome::Cancelled)]);
    assert_eq!([0, 1, 2].map(|it| actions_of(&sim, it).len()), [0; 3]);
}
