//! An action takes effect only at its target.

use std::time::Duration;

use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

const PARTNER_GONE: Outcome = Outcome::Failed(Failure::PartnerGone);

#[test]
fn a_request_fails_at_once_when_its_agent_is_gone_whether_it_runs_holds_or_waits() {
    for leave in [Sim::remove, Sim::withdraw] {
        let mut sim = puppets(open_ground(4, 1), &[(0, 0), (0, 0), (1, 0)]);
        let orders = [
            sim.order(id(0), probe(1, 99, Slots::NONE).at(id(2))),
            sim.order(id(0), Request::go_to(id(2))),
            sim.order(id(0), Request::talk(id(2), seconds(1)).taking(Slots::LEGS)),
            sim.order(id(1), Request::idle(Duration::MAX).at(id(2))),
        ];
        run(&mut sim, 5);
        leave(&mut sim, id(2)).unwrap();
        let events = run(&mut sim, 1);
        assert_eq!(orders.map(|order| outcome(&events, order.unwrap())), [PARTNER_GONE; 4]);
        assert_eq!(calls(&events), [(6, Call::Stop(1, Status::Ended(PARTNER_GONE)))]);
    }
}

#[test]
fn an_action_follows_an_agent_that_gets_away_and_is_not_ticked_meanwhile() {
    let escapes: [fn(&mut Sim); 3] = [
        |sim| _ = sim.order(id(1), Request::go_to(cell(7, 0)).running()),
        |sim| sim.teleport(id(1), cell(7, 0)).unwrap(),
        |sim| sim.teleport(id(1), cell(0, 2)).unwrap(),
    ];
    for escape in escapes {
        let mut sim = puppets(grid(&["........", "#######.", "........"]), &[(0, 0), (1, 0)]);
        let order = sim.order(id(0), probe(1, 30, Slots::NONE).at(id(1))).unwrap();
        let mut events = run(&mut sim, 5);
        escape(&mut sim);
        for _ in 0..250 {
            events.extend(run(&mut sim, 1));
            let (doctor, patient) = (cell_of(&sim, 0), cell_of(&sim, 1));
            let is_close = doctor.x.abs_diff(patient.x) <= 1 && doctor.y.abs_diff(patient.y) <= 1;
            assert!(is_close || !calls(&events).contains(&(sim.ticks(), Call::Tick(1))));
        }
        assert_eq!(outcome(&events, order), Outcome::Succeeded);
        assert!(calls(&events).iter().any(|it| it.1 == Call::Stop(1, Status::Suspended)));
    }
}

#[test]
fn an_action_at_the_nearest_site_goes_to_the_next_when_that_is_removed() {
    let mut sim = puppets(open_ground(6, 1), &[(0, 0)]);
    let [near, far] = [seat(&mut sim, 0, 0), seat(&mut sim, 3, 0)];
    let order = sim
        .order(id(0), probe(1, 999, Slots::NONE).at(Destination::Nearest(SiteKind::SEAT)))
        .unwrap();
    assert_eq!(starts(&run(&mut sim, 9)), [1]);
    sim.remove_site(near).unwrap();
    assert_eq!((starts(&run(&mut sim, 50)), cell_of(&sim, 0)), (vec![1], cell(3, 0)));
    sim.remove_site(far).unwrap();
    assert_eq!(outcome(&run(&mut sim, 5), order), Outcome::Failed(Failure::NoSite));
}

#[test]
fn a_conversation_does_not_go_on_through_a_wall() {
    for (refuge, expected) in
        [(cell(3, 0), Outcome::Succeeded), (cell(0, 2), Outcome::Failed(Failure::PartnerLeft))]
    {
        let mut sim = puppets(grid(&["........", "#######.", "........"]), &[(0, 0), (1, 0)]);
        let talk = sim.order(id(0), Request::talk(id(1), seconds(1))).unwrap();
        run(&mut sim, 5);
        sim.teleport(id(1), refuge).unwrap();
        assert_eq!(outcome(&run(&mut sim, 40), talk), expected);
    }
}

#[test]
fn a_pre_empted_action_stops_before_its_winner_starts_whatever_their_names() {
    /// Its name comes before the probe's.
    #[derive(Clone, Debug, Hash, serde::Serialize, serde::Deserialize)]
    struct Alarm;

    impl Action<Lab> for Alarm {
        const NAME: &'static str = "alarm";
        const SLOTS: Slots = Slots::LEGS;

        fn start(
            &mut self,
            _: &Situation<Lab>,
            _: &Numbers,
            effects: &mut Effects<Lab>,
        ) -> Progress {
            effects.emit(Call::Start(2));
            Progress::Holding
        }

        fn tick(&mut self, _: &Situation<Lab>, _: &Numbers, _: &mut Effects<Lab>) -> Progress {
            Progress::Holding
        }
    }

    let mut sim = thinker(routine([step("work", 1, 99)], ["work"]).action::<Alarm>());
    run(&mut sim, 3);
    sim.order(id(0), Request::new(Alarm)).unwrap();
    assert_eq!(
        calls(&run(&mut sim, 1)),
        [(4, Call::Stop(1, Status::Suspended)), (4, Call::Start(2))]
    );
}
