//! Choosing a scenario at run time.

use npc_sim::Simulation;
use throng_scenarios::{Crowd, Scenario, ScenarioName, Setup, Visitor};

/// Rings the alarm, and gives the game's name, whether the alarm rings, and a save.
struct Ring;

impl Visitor for Ring {
    type Output = (&'static str, bool, Vec<u8>);

    fn visit<S: Scenario>(self, mut simulation: Simulation<S>) -> Self::Output {
        S::ring_alarm(&mut simulation);
        assert_eq!(S::is_alarm_ringing(&simulation), S::HAS_ALARM);
        let mut save = Vec::new();
        simulation.save(&mut save).unwrap();
        (S::NAME, S::HAS_ALARM, save)
    }
}

#[test]
fn each_scenario_is_found_by_its_name_and_by_its_save_even_with_no_agent() {
    for &scenario in ScenarioName::ALL {
        assert_eq!(scenario.to_string().parse(), Ok(scenario));
        let crowd = Crowd::set_up(scenario, Setup::new(0)).unwrap();
        let (name, rings, save) = crowd.visit(Ring);
        assert_eq!((name, rings), (scenario.as_str(), scenario == ScenarioName::School));
        assert_eq!(Crowd::load(&save[..]).unwrap().scenario(), scenario);
    }
}

#[test]
fn an_unknown_name_is_answered_with_the_known_ones() {
    let error = "zoo".parse::<ScenarioName>().unwrap_err().to_string();
    assert_eq!(
        error,
        "there is no scenario `zoo`; choose one of school, wander, evacuate, hospital"
    );
}
