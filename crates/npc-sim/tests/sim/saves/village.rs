//! A crowd that does a bit of everything, a player who meddles with it, and all that can be seen of it.

use std::borrow::BorrowMut;
use std::num::NonZeroU8;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::nav::Cell;
use npc_sim::*;
use throng::World;

use crate::harness::*;

pub const MAP: [&str; 11] = [
    ".......#...#...#...#.",
    "..##...#.#.#.#.#.#.#.",
    "..#......#...#...#...",
    ".......##############",
    "....#..#...#...#...#.",
    "....#....#...#...#...",
    ".......#############.",
    ".##..................",
    "......#..####..#..##.",
    "..#...#.....#..#...##",
    "......#..#..#......#.",
];

const HUNGRY: usize = 0;
const ALARM: usize = 1;
const COMPANY: usize = 2;
const MEALS: usize = 3;

const A_MOMENT: Duration = Duration::from_millis(300);

pub static RULES: LazyLock<Arc<Rules<Lab>>> = LazyLock::new(|| Arc::new(village_rules()));

pub fn village_rules() -> Rules<Lab> {
    let flee = Operator::request(|_, _, _| {
        Some(Request::go_to(Destination::Nearest(SiteKind::EXIT)).priority(Priority::EMERGENCY))
    });
    let eat = Operator::request(|_, _, _| {
        Some(Request::sit(SiteChoice::AnyNear(SiteKind::SEAT, 30), A_MOMENT).restoring(FOOD, 150))
    });
    let stroll = Operator::request(|situation: &Situation<Lab>, _, radius| {
        let (here, mut random) = (situation.me().cell(), situation.random());
        situation
            .map()
            .random_cell_near(here, radius.into(), &mut || random.bits())
            .map(Request::go_to)
    });
    let chat = Operator::request(|situation: &Situation<Lab>, _, _| {
        Some(Request::talk(situation.neighbours().next()?.id(), A_MOMENT))
    });
    let wave = Operator::request(|_, _, _| Some(probe(0, 3, Slots::HANDS)));
    let when =
        |name, fact: usize| Method::new(name).condition(name, move |it: &Numbers| it[fact] > 0);
    let domain = domain()
        .compound(
            Compound::new("live")
                .method(when("alarmed", ALARM).subtasks(["flee"]))
                .method(when("hungry", HUNGRY).subtasks(["eat"]))
                .method(Method::new("free").subtasks(["pass time"]).pause().subtasks(["wave"])),
        )
        .compound(
            Compound::random("pass time")
                .method(when("in company", COMPANY).subtasks(["chat"]))
                .method(Method::new("near").subtask_with("stroll", |_, _| 2))
                .method(Method::new("far").subtask_with("stroll", |_, _| 20)),
        )
        .primitive(Primitive::new("flee", flee))
        .primitive(
            Primitive::new("eat", eat)
                .effect(|it: &mut Numbers| it[MEALS] = it[MEALS].wrapping_add(1)),
        )
        .primitive(Primitive::new("stroll", stroll))
        .primitive(Primitive::new("chat", chat))
        .primitive(Primitive::new("wave", wave));
    rules().kind(THINKER, "villager", domain.build("live").unwrap()).sensor(|situation, facts| {
        facts[HUNGRY] = (situation.me().need(FOOD) < 5000).into();
        facts[ALARM] = situation.globals()[ALARM];
        facts[COMPANY] = situation.neighbours().count() as i32;
    })
}

/// The budgets are so small that searches, fields and plans are always waiting.
pub fn settings() -> Settings {
    let mut settings = Settings::default();
    (settings.seed, settings.sensing_period, settings.event_capacity) = (42, 4, 40);
    let budget = &mut settings.budget;
    (budget.searches, budget.fields, budget.field_count, budget.plans) = (64, 64, 2, 4096);
    settings
}

pub fn village(villagers: u32) -> Sim {
    village_with(AgentKinds::NONE, villagers)
}

pub fn village_with(ghosts: AgentKinds, villagers: u32) -> Sim {
    let mut settings = settings();
    settings.ghosts = ghosts;
    let mut sim = Sim::new(RULES.clone(), grid(&MAP), settings).unwrap();
    settle(&mut sim, villagers);
    sim
}

/// As crowded as it gets: solid villagers on over half of its cells, or four ghosts to a cell.
pub fn crowded_village(ghosts: AgentKinds) -> Sim {
    village_with(ghosts, if ghosts == AgentKinds::ALL { 600 } else { 90 })
}

pub fn settle<H: BorrowMut<World>>(sim: &mut Simulation<Lab, H>, villagers: u32) {
    let inn = sim.add_site(Site::new(SiteKind::PLACE, cell(1, 3))).unwrap();
    for x in 0..3 {
        sim.add_site(Site::new(SiteKind::SEAT, cell(x, 4)).within(inn)).unwrap();
    }
    sim.add_site(Site::new(SiteKind::EXIT, cell(20, 0))).unwrap();
    let open: Vec<_> = cells().filter(|&cell| sim.map().grid().is_open(cell)).collect();
    let at = |number| villager(number).at(open[number as usize * 7 % open.len()]);
    sim.create_all((0..villagers).map(at)).unwrap();
}

fn villager(number: u32) -> AgentSpec<Numbers> {
    let food = 4900 + number % 8 * 250;
    AgentSpec::new(id(number), THINKER).speeds(9.0, 20.0).social_radius(3).need(FOOD, food as u16)
}

fn cells() -> impl Iterator<Item = Cell> {
    (0..MAP.len() as u16).flat_map(|y| (0..MAP[0].len() as u16).map(move |x| cell(x, y)))
}

/// Makes a few calls that depend only on `player`, the tick and the state. Many are refused.
pub fn meddle<H: BorrowMut<World>>(sim: &mut Simulation<Lab, H>, player: u64) {
    let mut random = Random::new(player, [sim.ticks()]);
    for _ in 0..random.below(4) {
        call(sim, &mut random).ok();
    }
}

fn call<H: BorrowMut<World>>(
    sim: &mut Simulation<Lab, H>,
    random: &mut Random,
) -> Result<(), Error> {
    let [number, other] = [(); 2].map(|()| random.below(14));
    let (who, other) = (id(number), id(other));
    let there = cell(random.below(21) as u16, random.below(11) as u16);
    let site = sim.sites().nth(random.below(6) as usize).map(|(site, _)| site);
    let urgent = Priority(120 + 10 * random.below(4) as u8);
    match (random.below(26), site) {
        (0..=2, _) => sim.order(who, Request::go_to(there).priority(urgent)).map(drop),
        (3, _) => sim.order(who, Request::go_to(other).running()).map(drop),
        (4, _) => sim.order(who, Request::talk(other, A_MOMENT)).map(drop),
        (5, _) => sim.order(who, probe(number, 6, Slots::ALL).priority(urgent)).map(drop),
        (6, Some(site)) => sim.order(who, Request::sit(site, A_MOMENT)).map(drop),
        (7 | 8, _) => sim.cancel_orders(who),
        (9, _) => sim.remove(who),
        (10 | 11, _) => sim.create(villager(number).at(there)),
        (12, _) => sim.withdraw(who),
        (13 | 14, _) => sim.place(who, there),
        (15, _) => sim.teleport(who, there),
        (16, _) => sim.set_open(there, false),
        (17 | 18, _) => sim.set_open(there, true),
        (19, _) => sim.set_cost(there, NonZeroU8::MIN.saturating_add(number as u8 % 3)),
        (20, _) => {
            let kind = if number < 9 { SiteKind::SEAT } else { SiteKind::EXIT };
            sim.add_site(Site::new(kind, there)).map(drop)
        }
        (21, Some(site)) => sim.move_site(site, there),
        (22, Some(site)) => sim.remove_site(site),
        (23, _) => {
            let mut settings = sim.settings();
            settings.ticks_per_second = 24 + number;
            sim.set_settings(settings)
        }
        (24, _) => {
            sim.globals_mut()[ALARM] = (number < 4).into();
            Ok(())
        }
        _ => {
            let drained = sim.drain_events().count();
            sim.records_mut().push(drained as u32);
            Ok(())
        }
    }
}

/// Plays on until `tick`.
pub fn play_until(sim: &mut Sim, tick: u64, player: u64) {
    while sim.ticks() < tick {
        meddle(sim, player);
        sim.tick();
    }
}

pub fn saved(sim: &Sim) -> Vec<u8> {
    let mut save = Vec::new();
    sim.save(&mut save).unwrap();
    save
}
