//! Whatever a game does, in whatever order, the books balance.
//!
//! `PROPTEST_CASES=20000` runs many more games than the default here.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::nav::Cell;
use npc_sim::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::harness::*;

const AGENTS: u32 = 7;
const SIDE: u32 = 7;

#[test]
fn random_play_keeps_every_promise_on_any_number_of_threads() {
    let cases = std::env::var("PROPTEST_CASES").map_or(12, |cases| cases.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(6), ..config });
    // Each number decides one call, so a failing game shrinks to the few calls that matter.
    let games = prop::collection::vec(any::<u64>().no_shrink(), 0..160);
    let result = runner.run(&games, |calls| {
        for ghosts in GHOSTS_AND_SOLIDS {
            let play = || play(ghosts, &calls);
            prop_assert_eq!(on_threads(1, play), on_threads(3, play));
        }
        Ok(())
    });
    result.unwrap();
}

/// Guards the test above against a generator that no longer reaches the hard cases.
#[test]
fn random_play_meets_every_way_for_a_request_to_end() {
    for ghosts in GHOSTS_AND_SOLIDS {
        let mut table = Table::new(ghosts);
        on_threads(1, || (0..3000).for_each(|call| table.call(call)));
        let counters = *table.sim.counters();
        let seen: Vec<_> = counters.failures().map(|(name, _)| name).collect();
        let reasons = "blocked unreachable preempted full site_gone removed withdrawn partner_gone \
                   refused partner_left";
        assert!(reasons.split(' ').all(|reason| seen.contains(&reason)), "{seen:?}");
        assert!(counters.conversations > 0 && counters.cancellations > 0 && counters.replans > 0);
        table.close();
    }
}

/// Returns the last hash and all events.
fn play(ghosts: AgentKinds, calls: &[u64]) -> (u64, Vec<Event<Call>>) {
    let mut table = Table::new(ghosts);
    calls.iter().for_each(|&call| table.call(call));
    let hash = table.sim.state_hash();
    (hash, table.close())
}

struct Table {
    sim: Sim,
    /// Removed ones too.
    sites: Vec<SiteId>,
    orders: Vec<(Uuid, RequestId)>,
    events: Vec<Event<Call>>,
}

impl Table {
    fn new(ghosts: AgentKinds) -> Self {
        let mut settings = with_ghosts(ghosts);
        (settings.ticks_per_second, settings.sensing_period) = (5, 2);
        let sim = Sim::new(restless_rules(), open_ground(SIDE, SIDE), settings).unwrap();
        let mut table = Self { sim, sites: Vec::new(), orders: Vec::new(), events: Vec::new() };
        let random = &mut Random::new(0, []);
        (0..AGENTS).for_each(|number| table.create(id(number), random).unwrap());
        table.sites.push(table.sim.add_site(Site::new(SiteKind::PLACE, cell(3, 3))).unwrap());
        (0..3).for_each(|_| table.add_seat(random).unwrap());
        table
    }

    fn call(&mut self, seed: u64) {
        let random = &mut Random::new(seed, []);
        let (who, cell, site) = (any_agent(random), any_cell(random), self.any_site(random));
        let sim = &mut self.sim;
        // Many calls are refused, which is part of the play.
        let _ = match random.below(48) {
            0..14 => self.order(who, random),
            14 | 15 => {
                let requests = sim.intents(who).into_iter().flatten().map(|it| it.request);
                let request = requests.take(1 + random.below(3) as usize).last();
                request.map_or(Ok(()), |request| sim.cancel(who, request))
            }
            16 => sim.cancel_orders(who),
            17 => sim.remove(who),
            18..21 => self.create(who, random),
            21 => sim.withdraw(who),
            22..25 => sim.place(who, cell),
            25 | 26 => sim.teleport(who, cell),
            27 => self.add_seat(random),
            28 => sim.move_site(site, cell),
            29 => sim.remove_site(site),
            30..34 => sim.set_open(cell, random.below(3) > 0),
            34 => sim.set_speeds(who, 1.0 + random.below(12) as f32, 20.0),
            35 => {
                sim.globals_mut()[0] = random.below(3) as i32;
                Ok(())
            }
            _ => return (0..=random.below(2) * random.below(6)).for_each(|_| self.tick()),
        };
    }

    fn create(&mut self, who: Uuid, random: &mut Random) -> Result<(), Error> {
        let kind = [PUPPET, THINKER][random.below(2) as usize];
        self.sim.create(AgentSpec::new(who, kind).at(any_cell(random)))
    }

    fn add_seat(&mut self, random: &mut Random) -> Result<(), Error> {
        let mut seat = Site::new(SiteKind::SEAT, any_cell(random));
        seat.capacity += random.below(2);
        seat.place = Some(self.sites[0]).filter(|&place| self.sim.site(place).is_ok());
        self.sim.add_site(seat).map(|site| self.sites.push(site))
    }

    fn any_site(&self, random: &mut Random) -> SiteId {
        let back = random.below(self.sites.len().min(5) as u32);
        self.sites[self.sites.len() - 1 - back as usize]
    }

    fn order(&mut self, who: Uuid, random: &mut Random) -> Result<(), Error> {
        let (site, time) = (self.any_site(random), seconds(random.below(3).into()));
        let destination = match random.below(4) {
            0 => any_cell(random).into(),
            1 => site.into(),
            2 => any_agent(random).into(),
            _ => Destination::Nearest(SiteKind::SEAT),
        };
        let choice = match random.below(3) {
            0 => site.into(),
            1 => SiteChoice::AnyIn(SiteKind::SEAT, self.sites[0]),
            _ => SiteChoice::AnyNear(SiteKind::SEAT, 4),
        };
        let probe = probe(self.orders.len() as u32, random.below(8), Slots::NONE);
        match random.below(9) {
            0 => self.give(who, Request::go_to(destination), random),
            1 => self.give(who, Request::idle(time), random),
            2 => self.give(who, Request::sit(choice, time), random),
            3 => self.give(who, Request::use_object(choice, time), random),
            4 | 5 => self.give(who, Request::talk(any_agent(random), time), random),
            6 => self.give(who, probe, random),
            7 => self.give(who, probe.at(destination), random),
            _ => self.give(who, probe.claiming(choice), random),
        }
    }

    fn give<A: Action<Lab>>(
        &mut self,
        who: Uuid,
        request: Request<A>,
        random: &mut Random,
    ) -> Result<(), Error> {
        let slots = [Slots::NONE, Slots::LEGS, Slots::HEAD, Slots::HANDS, Slots::ALL];
        let request = request
            .taking(slots[random.below(8).saturating_sub(3) as usize])
            .priority(Priority(64 * random.below(4) as u8))
            .patience(seconds(random.below(5).saturating_sub(2).into()));
        let request = if random.below(3) == 0 { request.failing_if_preempted() } else { request };
        self.sim.order(who, request).map(|order| self.orders.push((who, order)))
    }

    /// Checks from the facade's views what `run` has the audit check from within.
    fn tick(&mut self) {
        self.events.extend(run(&mut self.sim, 1));
        let sim = &self.sim;
        let (mut sitters, mut spots) = (BTreeMap::<SiteId, u32>::new(), BTreeSet::new());
        for agent in sim.agents() {
            assert!(agent.cell.is_none_or(|cell| sim.map().grid().is_open(cell)));
            let mut held = Slots::NONE;
            for intent in sim.intents(agent.id).unwrap().filter(|it| it.status == Status::Active) {
                assert!(agent.cell.is_some() && !held.overlaps(intent.slots), "{intent:?}");
                held |= intent.slots;
            }
            if matches!(agent.animation, Animation::SIT | Animation::USE) {
                let site = agent.site.unwrap();
                let (here, seat) = (agent.cell.unwrap(), sim.site(site).unwrap());
                // A seat for two solid agents has a spot for each.
                let has_spots = seat.capacity > 1 && !sim.settings().ghosts.contains(agent.kind);
                let is_in_place =
                    if has_spots { spots.insert((site, here)) } else { here == seat.cell };
                assert!(is_in_place, "{agent:?} at {seat:?}");
                *sitters.entry(site).or_default() += 1;
            }
            if agent.animation == Animation::TALK {
                assert!(sim.intents(agent.partner.unwrap()).unwrap().count() > 0);
            }
        }
        let subject = id(sim.ticks() as u32 % AGENTS);
        assert_eq!(sim.explain(subject).is_ok(), sim.agent(subject).is_ok());
        assert!(sitters.iter().all(|(&site, &count)| count <= sim.site(site).unwrap().capacity));
    }

    /// Lets every order run to its end, removes everyone, and checks the whole record.
    fn close(mut self) -> Vec<Event<Call>> {
        let has_order = |sim: &Sim| {
            sim.agents().any(|agent| sim.intents(agent.id).unwrap().any(|intent| intent.is_order))
        };
        self.sim.globals_mut()[0] = RETIRED;
        for waited in 0.. {
            self.tick();
            if !has_order(&self.sim) {
                break;
            }
            let explain = |agent: Agent<_>| self.sim.explain(agent.id).unwrap() + "\n";
            assert!(waited < 2000, "{}", self.sim.agents().map(explain).collect::<String>());
        }
        let everyone: Vec<_> = self.sim.agents().map(|agent| agent.id).collect();
        self.sim.remove_all(everyone).unwrap();
        self.tick();

        let sim = &self.sim;
        assert_eq!(sim.world().len(), 0, "an intent outlived its agent");
        assert!(sim.sites().all(|(site, _)| sim.claims_on(site) == Ok(0)));
        assert!(sim.sites().all(|(site, _)| sim.queue_length(site) == Ok(0)));
        let (mut ended, mut started) = (BTreeMap::new(), BTreeSet::new());
        for event in &self.events {
            match event.kind {
                EventKind::Ended { request, .. } => {
                    assert_eq!(ended.insert(request, event.agent), None, "{request} ended twice");
                }
                EventKind::Arrived { request, .. } => assert!(!ended.contains_key(&request)),
                EventKind::Game(Call::Start(label)) => assert!(started.insert(label)),
                EventKind::Game(Call::Tick(label)) => assert!(started.contains(&label)),
                EventKind::Game(Call::Stop(label, _)) => assert!(started.remove(&label)),
                _ => {}
            }
        }
        assert_eq!(started, BTreeSet::new(), "these started and never stopped");
        assert_eq!(ended.len() as u64, sim.counters().requests);
        assert!(self.orders.iter().all(|(who, order)| ended.get(order) == Some(who)));
        self.events
    }
}

fn any_agent(random: &mut Random) -> Uuid {
    id(random.below(AGENTS))
}

fn any_cell(random: &mut Random) -> Cell {
    cell(random.below(SIDE) as u16, random.below(SIDE) as u16)
}

/// The first global: thinkers sit while it is 1, stop at this, and otherwise do as they please.
const RETIRED: i32 = 3;

fn restless_rules() -> Rules<Lab> {
    let seat = SiteChoice::AnyNear(SiteKind::SEAT, 5);
    let stroll = Operator::request(|it, _, _| Some(Request::go_to(any_cell(&mut it.random()))));
    let chat =
        Operator::request(|it, _, _| Some(Request::talk(it.neighbours().next()?.id(), seconds(1))));
    let rest = Operator::request(move |_, _, _| Some(Request::sit(seat, seconds(1))));
    let attend = Operator::request(move |_, _, _| Some(Request::sit(seat, Duration::MAX)));
    let book = Operator::request(move |_, _, _| Some(Request::reserve(seat).patience(seconds(1))));
    let when = |name, bell| Method::new(name).condition(name, move |it: &Numbers| it[0] == bell);
    let live = Compound::new("live")
        .method(when("retired", RETIRED).subtasks(["wait"]))
        .method(when("lesson", 1).subtasks(["attend"]))
        .method(Method::new("break").subtasks(["play"]));
    let play = Compound::random("play")
        .method(Method::new("alone").subtasks(["stroll", "rest"]).pause().subtasks(["rest"]))
        .method(Method::new("by appointment").subtasks(["book", "stroll", "rest"]))
        .method(Method::new("in company").subtasks(["chat"]).pause().subtasks(["stroll"]));
    let domain = domain()
        .compound(live)
        .compound(play)
        .primitive(Primitive::new("stroll", stroll))
        .primitive(Primitive::new("chat", chat))
        .primitive(Primitive::new("rest", rest))
        .primitive(Primitive::new("book", book))
        .primitive(
            Primitive::new("attend", attend).executing_condition("on", |it: &Numbers| it[0] == 1),
        );
    rules()
        .kind(THINKER, "thinker", domain.build("live").unwrap())
        .sensor(|situation, facts| facts[0] = situation.globals()[0])
}
