//! Needs fall at each agent's own rate, and keep their levels across a patch.

use npc_sim::*;

use crate::harness::*;
use crate::saves::sight::assert_same;
use crate::saves::village::saved;

const DRINK: Need = Need::new(1);
const SECOND: u32 = 30;

/// Each need has its number, its name and the seconds that it lasts.
fn with_needs(needs: &[(Need, &'static str, u64)]) -> Rules<Lab> {
    let rules = Rules::new().kind(PUPPET, "puppet", domain().build("wait").unwrap());
    let rules = rules.sensor(|situation, facts| {
        if situation.globals()[0] == 1 {
            facts[0] = situation.me().need(FOOD).into();
        }
    });
    needs.iter().fold(rules, |rules, &(need, name, lasts)| rules.need(need, name, seconds(lasts)))
}

/// Agent 0 is usual, and agent 1 grows hungry twice as fast.
fn pair(rules: Rules<Lab>) -> Sim {
    let mut sim = Sim::new(rules, open_ground(2, 2), Settings::default()).unwrap();
    sim.create(AgentSpec::new(id(0), PUPPET).at(cell(0, 0))).unwrap();
    sim.create(AgentSpec::new(id(1), PUPPET).at(cell(1, 0)).need_rate(FOOD, 2.0)).unwrap();
    sim
}

fn levels(sim: &Sim, need: Need) -> [u16; 2] {
    [0, 1].map(|number| agent(sim, number).need(need))
}

#[test]
fn a_rate_acts_on_one_need_of_one_agent_from_when_it_is_set() {
    let mut sim = pair(with_needs(&[(FOOD, "food", 100), (DRINK, "drink", 50)]));
    run(&mut sim, 10 * SECOND);
    assert_eq!([levels(&sim, FOOD), levels(&sim, DRINK)], [[9000, 8000], [8000, 8000]]);

    sim.set_need_rate(id(0), FOOD, 0.5).unwrap();
    sim.set_need_rate(id(1), FOOD, 0.0).unwrap();
    assert_eq!(levels(&sim, FOOD), [9000, 8000]);
    run(&mut sim, 10 * SECOND);
    assert_eq!([levels(&sim, FOOD), levels(&sim, DRINK)], [[8500, 8000], [6000, 6000]]);
    assert_eq!([FOOD, DRINK].map(|need| agent(&sim, 0).need_rate(need)), [0.5, 1.0]);
}

#[test]
fn sensors_and_changes_of_level_go_by_the_agents_rate() {
    let mut sim = pair(with_needs(&[(FOOD, "food", 100), (DRINK, "drink", 50)]).action::<Sip>());
    run(&mut sim, 5 * SECOND);
    sim.set_need(id(1), DRINK, 1).unwrap();
    sim.order(id(1), Request::idle(seconds(2)).restoring(FOOD, 500)).unwrap();
    run(&mut sim, 4 * SECOND);
    sim.order(id(1), Request::new(Sip)).unwrap();
    run(&mut sim, SECOND - 1);
    sim.globals_mut()[0] = 1;
    sim.tick();
    assert_eq!((levels(&sim, FOOD), agent(&sim, 1).facts[0]), ([9000, 8500], 8500));
}

#[derive(Clone, Debug, Hash, serde::Serialize, serde::Deserialize)]
struct Sip;

impl Action<Lab> for Sip {
    const NAME: &'static str = "sip";
    const SLOTS: Slots = Slots::HANDS;

    fn tick(&mut self, _: &Situation<Lab>, _: &Numbers, effects: &mut Effects<Lab>) -> Progress {
        effects.change_need(DRINK, 1);
        Progress::Succeeded
    }
}

#[test]
fn a_rate_out_of_range_or_of_an_unknown_need_is_refused() {
    let mut sim = pair(with_needs(&[(FOOD, "food", 100)]));
    let hash = sim.state_hash();
    for (need, rate) in [(FOOD, -1.0), (FOOD, 61.0), (FOOD, f32::NAN), (DRINK, 1.0)] {
        let error = sim.set_need_rate(id(0), need, rate).unwrap_err();
        assert_eq!(error == Error::UnknownNeed(DRINK), need == DRINK);
        let refused = sim.create(AgentSpec::new(id(2), PUPPET).need_rate(need, rate)).unwrap_err();
        assert_eq!(refused.to_string(), error.to_string());
    }
    assert_eq!(sim.state_hash(), hash);
}

#[test]
fn rates_are_saved_hashed_and_rolled_back() {
    let rules = || with_needs(&[(FOOD, "food", 100)]);
    let mut sim = pair(rules());
    let (snapshot, hash) = (sim.snapshot(), sim.state_hash());
    sim.set_need_rate(id(0), FOOD, 3.0).unwrap();
    assert_ne!(sim.state_hash(), hash);
    let loaded = Sim::load(rules(), &saved(&sim)[..]).unwrap();
    assert_same(&loaded, &sim);
    assert_eq!(agent(&loaded, 0).need_rate(FOOD), 3.0);
    sim.restore(&snapshot).unwrap();
    assert_eq!((sim.state_hash(), agent(&sim, 0).need_rate(FOOD)), (hash, 1.0));
}

#[test]
fn a_patched_rate_acts_from_the_load_on() {
    let mut old = pair(with_needs(&[(FOOD, "food", 100)]));
    run(&mut old, 20 * SECOND);
    for (lasts, expected) in [(50, [6000, 2000]), (200, [7500, 5000])] {
        let mut sim = Sim::load(with_needs(&[(FOOD, "food", lasts)]), &saved(&old)[..]).unwrap();
        assert_eq!(levels(&sim, FOOD), [8000, 6000]);
        run(&mut sim, 10 * SECOND);
        assert_eq!(levels(&sim, FOOD), expected);
    }
}

#[test]
fn a_need_keeps_its_levels_rates_and_requests_under_a_new_number_or_a_new_name() {
    let mut old = pair(with_needs(&[(FOOD, "food", 100), (DRINK, "drink", 50)]));
    run(&mut old, 10 * SECOND);
    old.order(id(0), Request::idle(seconds(1)).restoring(FOOD, 300)).unwrap();
    for needs in [
        [(DRINK, "food", 100), (FOOD, "drink", 50)],
        [(Need::new(7), "food", 100), (FOOD, "drink", 50)],
        [(FOOD, "nourishment", 100), (DRINK, "drink", 50)],
    ] {
        let mut sim = Sim::load(with_needs(&needs), &saved(&old)[..]).unwrap();
        run(&mut sim, 10 * SECOND);
        assert_eq!(needs.map(|(need, ..)| levels(&sim, need)), [[8300, 6000], [6000, 6000]]);
    }
}

#[test]
fn a_new_need_starts_full_and_then_decays() {
    // The second also leaves its number to the new need.
    for earlier in [&[][..], &[(FOOD, "rest", 9)], &[(DRINK, "rest", 9)]] {
        let mut old =
            Sim::new(with_needs(earlier), open_ground(2, 2), Settings::default()).unwrap();
        old.create(AgentSpec::new(id(0), PUPPET).at(cell(0, 0))).unwrap();
        run(&mut old, 2 * SECOND);

        let patch = with_needs(&[(FOOD, "food", 100), (DRINK, "rest", 9)]);
        let mut sim = Sim::load(patch, &saved(&old)[..]).unwrap();
        assert_eq!(agent(&sim, 0).need(FOOD), Need::FULL);
        run(&mut sim, SECOND);
        assert_eq!(agent(&sim, 0).need(FOOD), Need::FULL - 100);
    }
}
