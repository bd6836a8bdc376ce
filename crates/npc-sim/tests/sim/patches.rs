//! A save opens under the rules of a later release of its game.

use std::time::Duration;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::*;
use serde::{Deserialize, Serialize};

use crate::harness::*;
use crate::saves::fixture::FORMAT_1;
use crate::saves::sight::assert_same;
use crate::saves::village::{saved, village_rules};

/// Its domain is never patched.
const BYSTANDER: AgentKind = AgentKind::custom(2);

/// The agents of [`tavern`].
const PATCHED: u32 = 0;
const SPARED: u32 = 1;
const ORDERED: u32 = 2;
const ABSENT: u32 = 3;

fn task(name: &str) -> Primitive<Numbers, Operator<Lab>, u8> {
    let any_seat = SiteChoice::AnyNear(SiteKind::SEAT, 9);
    let operator = match name {
        "sit" => Operator::request(move |_, _, _| Some(Request::sit(any_seat, Duration::MAX))),
        "leave" => Operator::request(|_, _, _| Some(Request::go_to(cell(0, 2)))),
        _ => Operator::succeed(),
    };
    Primitive::new(name, operator)
}

/// The tasks are added in the order of `added`.
fn routine(steps: &[&str], added: &[&str], version: u32) -> Domain<Lab> {
    let method = Method::new("as usual").subtasks(steps.iter().copied()).subtasks(["wait"]);
    let builder = domain().version(version).compound(Compound::new("live").method(method));
    added.iter().fold(builder, |it, name| it.primitive(task(name))).build("live").unwrap()
}

fn sitting() -> Domain<Lab> {
    routine(&["nod", "sit"], &["nod", "sit"], 0)
}

fn release(thinkers: Domain<Lab>) -> Rules<Lab> {
    rules().kind(THINKER, "thinker", thinkers).kind(BYSTANDER, "bystander", sitting())
}

/// Two agents take a seat of their own accord and a third by order, one to a column.
fn tavern(ticks: u32) -> (Sim, Vec<SiteId>) {
    let mut sim = Sim::new(release(sitting()), open_ground(9, 3), Settings::default()).unwrap();
    let seats = [0, 4, 8].map(|x| sim.add_site(Site::new(SiteKind::SEAT, cell(x, 0))).unwrap());
    for (number, kind, x) in [(PATCHED, THINKER, 0), (SPARED, BYSTANDER, 4), (ORDERED, THINKER, 8)]
    {
        sim.create(AgentSpec::new(id(number), kind).at(cell(x, 1))).unwrap();
    }
    sim.create(AgentSpec::new(id(ABSENT), THINKER)).unwrap();
    sim.order(id(ORDERED), Request::sit(seats[2], Duration::MAX)).unwrap();
    run(&mut sim, ticks);
    (sim, seats.into())
}

fn first_request(sim: &Sim, number: u32) -> RequestId {
    sim.intents(id(number)).unwrap().next().unwrap().request
}

#[test]
fn the_order_in_which_tasks_kinds_and_actions_are_added_does_not_matter() {
    let shuffled = Rules::new()
        .action::<Probe>()
        .kind(BYSTANDER, "bystander", routine(&["nod", "sit"], &["sit", "nod"], 0))
        .kind(THINKER, "thinker", routine(&["nod", "sit"], &["sit", "nod"], 0))
        .kind(PUPPET, "puppet", domain().build("wait").unwrap())
        .need(FOOD, "food", seconds(100));
    let (mut sim, _) = tavern(5);
    sim.order(id(SPARED), probe(1, 9, Slots::HANDS)).unwrap();
    let mut loaded = Sim::load(shuffled, &saved(&sim)[..]).unwrap();
    assert_eq!(run(&mut loaded, 30), run(&mut sim, 30));
    assert_same(&loaded, &sim);
}

#[test]
fn agents_whose_domain_has_changed_release_their_claims_and_replan_and_no_others_do() {
    // Before the first plan, with a request that is no intent yet, on the way, and seated.
    for ticks in [0, 1, 2, 3, 4, 8, 40] {
        let (mut unpatched, seats) = tavern(ticks);
        let patch = release(routine(&["leave"], &["leave"], 0));
        let mut sim = Sim::load(patch, &saved(&unpatched)[..]).unwrap();
        let [events, usual] = [&mut sim, &mut unpatched].map(|sim| run(sim, 60));

        let claims: Vec<_> = seats.iter().map(|&seat| sim.claims_on(seat).unwrap()).collect();
        assert_eq!(claims, [0, 1, 1], "after a save at tick {ticks}");
        assert_eq!(cell_of(&sim, PATCHED), cell(0, 2));
        if ticks >= 2 {
            assert_eq!(outcome(&events, first_request(&unpatched, PATCHED)), Outcome::Cancelled);
        }
        for number in [SPARED, ORDERED, ABSENT] {
            assert_eq!(agent(&sim, number), agent(&unpatched, number));
        }
        assert_eq!(first_request(&sim, SPARED), first_request(&unpatched, SPARED));
        let of_spared = |event: &&Event<Call>| event.agent == id(SPARED);
        assert!(events.iter().filter(of_spared).eq(usual.iter().filter(of_spared)));

        sim.withdraw(id(PATCHED)).unwrap();
        sim.place(id(ABSENT), cell(1, 2)).unwrap();
        run(&mut sim, 30);
        assert_eq!(cell_of(&sim, ABSENT), cell(0, 2));
    }
}

#[test]
fn a_raised_domain_version_makes_its_agents_replan_once() {
    let (old, _) = tavern(40);
    let patch = || release(routine(&["nod", "sit"], &["nod", "sit"], 1));
    let mut sim = Sim::load(patch(), &saved(&old)[..]).unwrap();
    assert_eq!(outcome(&run(&mut sim, 9), first_request(&old, PATCHED)), Outcome::Cancelled);
    assert_eq!(agent(&sim, PATCHED).animation, Animation::SIT);
    assert_same(&Sim::load(patch(), &saved(&sim)[..]).unwrap(), &sim);
}

#[test]
fn a_new_kind_disturbs_nobody_and_a_kind_that_is_gone_is_an_error() {
    let (mut old, _) = tavern(40);
    let grown = release(sitting()).kind(AgentKind::custom(9), "newcomer", sitting());
    let mut sim = Sim::load(grown, &saved(&old)[..]).unwrap();
    let shrunk = Sim::load(rules().kind(THINKER, "thinker", sitting()), &saved(&old)[..]);
    assert!(matches!(shrunk, Err(LoadError::Refused(Error::UnknownKind(BYSTANDER)))));
    assert_eq!(run(&mut sim, 9), run(&mut old, 9));
    assert_eq!(sim.counters(), old.counters());
}

#[test]
fn the_requests_of_a_retired_action_are_cancelled_and_free_their_slots_and_claims() {
    let without_probe = || Rules::new().kind(PUPPET, "puppet", domain().build("wait").unwrap());
    // Just ordered, on the way, and under way.
    for ticks in [0, 3, 30] {
        let mut old = puppets(open_ground(4, 1), &[(0, 0)]);
        let seat = old.add_site(Site::new(SiteKind::SEAT, cell(1, 0))).unwrap();
        let orders = [
            old.order(id(0), probe(1, 99, Slots::ALL).claiming(seat)).unwrap(),
            old.order(id(0), probe(2, 99, Slots::ALL)).unwrap(),
            old.order(id(0), Request::go_to(cell(3, 0))).unwrap(),
        ];
        run(&mut old, ticks);

        let error = Sim::load(without_probe(), &saved(&old)[..]).unwrap_err();
        assert!(matches!(error, LoadError::UnknownAction(name) if name == "probe"));
        let patch = || without_probe().retired_action("probe");
        let sim = Sim::load(patch(), &saved(&old)[..]).unwrap();
        // A save that is made at once holds the requests, but no longer their action.
        let mut sim = Sim::load(patch(), &saved(&sim)[..]).unwrap();
        let events = run(&mut sim, 60);
        let expected = [Outcome::Cancelled, Outcome::Cancelled, Outcome::Succeeded];
        assert_eq!(orders.map(|order| outcome(&events, order)), expected);
        assert_eq!((sim.claims_on(seat), sim.world().len()), (Ok(0), 1));
    }
}

/// The next release of [`Lab`].
struct Sequel;

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
struct Purse {
    coins: i64,
}

impl Game for Sequel {
    const NAME: &'static str = Lab::NAME;
    const VERSION: u32 = 2;
    type Facts = Purse;
    type Globals = Numbers;
    type Records = String;
    type Argument = [u16; 2];
    type Event = String;
}

fn sequel() -> Rules<Sequel> {
    let domain = Domain::builder().primitive(Primitive::new("wait", Operator::wait()));
    Rules::new().kind(PUPPET, "puppet", domain.build("wait").unwrap())
}

/// The globals have not changed.
fn to_the_sequel() -> Migration<Sequel> {
    Migration::from_version(1)
        .facts(|facts: Numbers| Purse { coins: facts.iter().sum::<i32>().into() })
        .records(|records: Vec<u32>| format!("{records:?}"))
        .arguments(|column: u8| [column.into(), 1])
        .events(|call: Call| format!("{call:?}"))
}

/// Walks to the cell that `argument` stands for, after a first walk.
fn errand<G: Game>(argument: G::Argument, cell_of: fn(G::Argument) -> nav::Cell) -> Domain<G> {
    let steps =
        Method::new("run it").subtasks(["set out"]).subtask_with("walk", move |_, _| argument);
    let walk = Operator::request(move |_, _, argument| Some(Request::go_to(cell_of(argument))));
    Domain::<G>::builder()
        .compound(Compound::new("errand").method(steps.subtasks(["wait"])))
        .primitive(Primitive::new(
            "set out",
            Operator::request(|_, _, _| Some(Request::go_to(cell(1, 0)))),
        ))
        .primitive(Primitive::new("walk", walk))
        .primitive(Primitive::new("wait", Operator::wait()))
        .build("errand")
        .unwrap()
}

#[test]
fn a_migration_converts_the_arguments_of_plans_and_the_events_not_drained() {
    let rules = rules().kind(THINKER, "thinker", errand::<Lab>(3, |x| cell(x.into(), 0)));
    let mut old = Sim::new(rules, open_ground(4, 2), Settings::default()).unwrap();
    old.create(AgentSpec::new(id(0), THINKER).at(cell(0, 0))).unwrap();
    // Its last report is sent in the tick before the save, so the queue holds it as well as the log.
    old.order(id(0), probe(7, 1, Slots::NONE)).unwrap();
    (0..2).for_each(|_| old.tick());

    // A new plan would lead to (0, 1).
    let rules = sequel().kind(THINKER, "thinker", errand::<Sequel>([0, 1], |[x, y]| cell(x, y)));
    let rules = rules.retired_action("probe").migration(to_the_sequel());
    let mut sim = Simulation::load(rules, &saved(&old)[..]).unwrap();
    (0..90).for_each(|_| sim.tick());
    assert_eq!(sim.agent(id(0)).unwrap().cell, Some(cell(3, 1)));
    let told = |event: Event<_>| if let EventKind::Game(it) = event.kind { Some(it) } else { None };
    let story: Vec<_> = sim.drain_events().filter_map(told).collect();
    assert_eq!(story, ["Start(7)", "Tick(7)", "Stop(7, Ended(Succeeded))"]);
}

#[test]
fn a_migration_also_converts_a_save_of_format_1() {
    let waiting = Domain::builder().primitive(Primitive::new("wait", Operator::wait()));
    let rules = sequel().kind(THINKER, "villager", waiting.build("wait").unwrap());
    let rules = rules.retired_action("probe").migration(to_the_sequel());
    let mut sim = Simulation::load(rules, FORMAT_1).unwrap();
    assert_eq!((sim.globals(), &sim.records()[..]), (&[0, 1, 0, 0], "[3, 1, 4]"));
    // The alarm, two neighbours and twelve meals.
    assert_eq!(sim.agent(id(100)).unwrap().facts, Purse { coins: 1 + 2 + 12 });
    assert!(sim.drain_events().any(|event| event.kind == EventKind::Game("Tick(9)".into())));
    // The villagers stand idle in its way.
    (0..600).for_each(|_| sim.tick());
    assert_eq!(sim.agent(id(103)).unwrap().cell, Some(cell(20, 2)));
}

#[test]
fn a_migration_from_format_1_converts_the_present_version_in_that_format_alone() {
    let patch = || {
        let migration = Format1Migration::from_version(1)
            .records(|old: Vec<u32>| Vec::from_iter(old.into_iter().rev()))
            .events(|_: Call| Call::Start(0))
            .action::<Probe, _, _>(|(label, ticks): (u32, u32)| Probe {
                label: label + 100,
                ticks,
            });
        village_rules().format_1_migration(migration)
    };
    let mut sim = Sim::load(patch(), FORMAT_1).unwrap();
    assert_eq!(sim.records(), &[4, 1, 3]);
    assert_same(&Sim::load(patch(), &saved(&sim)[..]).unwrap(), &sim);
    let told: Vec<_> = calls(&run(&mut sim, 1)).into_iter().map(|(_, call)| call).collect();
    assert_eq!(told[0], Call::Start(0));
    assert!(told.contains(&Call::Tick(109)) && !told.contains(&Call::Tick(9)), "{told:?}");
}

#[test]
#[should_panic = "`lab` is at version 1, so no save needs a migration from version 1"]
fn a_migration_from_the_present_version_is_a_mistake() {
    drop(Migration::<Lab>::from_version(1));
}

#[test]
fn a_migration_converts_the_games_data_and_orders_go_on() {
    let mut old = puppets(open_ground(4, 1), &[(0, 0)]);
    old.set_facts(id(0), [1, 2, 3, 4]).unwrap();
    (*old.globals_mut(), *old.records_mut()) = ([5; 4], vec![6, 7]);
    old.order(id(0), Request::go_to(cell(3, 0))).unwrap();
    run(&mut old, 5);

    let error = Simulation::load(sequel(), &saved(&old)[..]).unwrap_err();
    assert!(matches!(error, LoadError::GameVersion { saved: 1, current: 2, .. }));
    assert!(error.to_string().contains("add a `Rules::migration`"), "{error}");
    let same_facts = to_the_sequel().facts(|facts: Purse| facts);
    let error = Simulation::load(sequel().migration(same_facts), &saved(&old)[..]).unwrap_err();
    assert!(matches!(error, LoadError::Value(name, _) if name == "npc.Facts<lab>"));
    let migrating = sequel().migration(to_the_sequel());
    let mut sim = Simulation::load(migrating, &saved(&old)[..]).unwrap();
    (0..60).for_each(|_| sim.tick());
    let agent = sim.agent(id(0)).unwrap();
    assert_eq!((agent.facts, agent.cell), (Purse { coins: 10 }, Some(cell(3, 0))));
    assert_eq!((sim.globals(), &sim.records()[..]), (&[5; 4], "[6, 7]"));

    let mut newer = Vec::new();
    sim.save(&mut newer).unwrap();
    let error = Sim::load(rules(), &newer[..]).unwrap_err();
    assert!(matches!(error, LoadError::GameVersion { saved: 2, current: 1, .. }));
}

#[test]
fn kinds_keep_their_agents_and_plans_under_new_numbers_or_new_names() {
    let (old, _) = tavern(40);
    let waiting = || domain().build("wait").unwrap();
    let patched = |[(first, name), (second, other)]: [(AgentKind, &'static str); 2]| {
        let rules = rules().kind(first, name, sitting()).kind(second, other, waiting());
        Sim::load(rules, &saved(&old)[..])
    };
    for (kinds, expected) in [
        ([(BYSTANDER, "thinker"), (THINKER, "bystander")], [BYSTANDER, THINKER]),
        ([(THINKER, "philosopher"), (BYSTANDER, "bystander")], [THINKER, BYSTANDER]),
    ] {
        let mut sim = patched(kinds).unwrap();
        run(&mut sim, 9);
        assert_eq!([PATCHED, SPARED].map(|number| agent(&sim, number).kind), expected);
        assert_eq!(first_request(&sim, PATCHED), first_request(&old, PATCHED));
        assert_eq!(sim.plan(id(SPARED)).unwrap().steps, ["wait"]);
    }
    let error = patched([(BYSTANDER, "thinker"), (AgentKind::custom(9), "newcomer")]).unwrap_err();
    assert!(matches!(error, LoadError::UnknownKind(name) if name == "bystander"));
}
