//! Behaviour that is reloaded from a file while the game runs.

use std::sync::Arc;
use std::time::Duration;

use npc_sim::htn::DomainFile;
use npc_sim::nav::{Cell, Grid};
use npc_sim::*;
use throng::prelude::{Schedule, World};

struct Inn;

impl Game for Inn {
    const NAME: &'static str = "inn";
    /// How many rounds the agent has made.
    type Facts = u32;
    type Globals = ();
    type Records = ();
    type Argument = ();
    type Event = ();
}

type Sim = Simulation<Inn>;

const GUEST: AgentKind = AgentKind::custom(0);
const COOK: AgentKind = AgentKind::custom(1);
const ADA: Uuid = Uuid::from_u128(0);
const BO: Uuid = Uuid::from_u128(1);

fn vocabulary() -> Vocabulary<Inn> {
    let seat = SiteChoice::AnyNear(SiteKind::SEAT, 30);
    let sit = move |patience| {
        Operator::request(move |_, _, _| {
            Some(Request::sit(seat, Duration::from_secs(2)).patience(patience))
        })
    };
    let stroll = Operator::<Inn>::request(|situation, _, _| {
        let mut random = situation.random();
        Some(Request::go_to(Cell::new(random.below(16) as u16, random.below(16) as u16)))
    });
    Vocabulary::<Inn>::new()
        .condition("is odd", |rounds| rounds % 2 == 1)
        .effect("count", |rounds| *rounds += 1)
        .operator("stroll", stroll)
        .operator("sit", sit(Duration::ZERO))
        .operator("queue", sit(Duration::MAX))
        .operator("reserve", Operator::request(move |_, _, _| Some(Request::reserve(seat))))
        .operator("think", Operator::succeed())
        .operator("wait", Operator::wait())
}

/// A domain that does these things over and over, and counts each. It strolls every other time.
fn file(operators: &[&str]) -> DomainFile {
    let tasks = (operators.iter().zip(0..))
        .map(|(it, number)| format!("t{number} = {{ operator = '{it}', effects = 'count' }}\n"));
    let names: Vec<_> = (0..operators.len()).map(|number| format!("t{number}")).collect();
    let text = format!(
        "root = 'live'
        [compound.live]
        method = [
            {{ name = 'odd', conditions = {{ start = 'is odd' }}, subtasks = 'stroll' }},
            {{ name = 'even', subtasks = {names:?} }},
        ]
        [primitive]
        stroll = {{ operator = 'stroll', effects = 'count' }}\n{}",
        tasks.collect::<String>()
    );
    DomainFile::new(&format!("{}.toml", operators[0]), text).unwrap()
}

fn rules_with(vocabulary: Vocabulary<Inn>, guest: &DomainFile) -> Rules<Inn> {
    Rules::new()
        .kind(GUEST, "guest", vocabulary.read(guest).unwrap())
        .kind(COOK, "cook", vocabulary.read(&file(&["stroll"])).unwrap())
        .vocabulary(vocabulary)
}

fn rules() -> Rules<Inn> {
    rules_with(vocabulary(), &file(&["wait"]))
}

fn floor() -> Grid {
    Grid::from_fn(16, 16, |_| true).unwrap()
}

/// Agents of even number are guests.
fn inn(agents: u16) -> Sim {
    let mut inn = Sim::new(rules(), floor(), Settings::default()).unwrap();
    for x in [3, 9] {
        inn.add_site(Site::new(SiteKind::SEAT, Cell::new(x, 3))).unwrap();
    }
    for number in 0..agents {
        let agent =
            AgentSpec::new(Uuid::from_u128(number.into()), [GUEST, COOK][usize::from(number % 2)]);
        inn.create(agent.at(Cell::new(number % 16, 8 + number / 16))).unwrap();
    }
    inn
}

fn run(inn: &mut Sim, ticks: u32) -> u64 {
    (0..ticks).for_each(|_| inn.tick());
    inn.state_hash()
}

fn load(rules: impl Into<Arc<Rules<Inn>>>, inn: &Sim) -> Sim {
    let mut save = Vec::new();
    inn.save(&mut save).unwrap();
    Sim::load(rules, &save[..]).unwrap()
}

fn claims(inn: &Sim) -> u32 {
    inn.sites().map(|(id, _)| inn.claims_on(id).unwrap()).sum()
}

fn requests(inn: &Sim, agent: Uuid) -> Vec<RequestId> {
    inn.intents(agent).unwrap().map(|intent| intent.request).collect()
}

#[test]
fn a_reload_ends_the_plans_of_its_kind_and_leaves_orders_and_other_kinds_alone() {
    let mut inn = inn(2);
    assert_eq!(inn.reload(GUEST, &file(&["reserve", "sit"])), Ok(true));
    run(&mut inn, 10);
    assert_eq!((claims(&inn), inn.reloaded_file(GUEST)), (1, Some("reserve.toml")));

    let order = inn.order(ADA, Request::idle(Duration::from_secs(9))).unwrap();
    let (of_cook, rounds) = (requests(&inn, BO), inn.agent(ADA).unwrap().facts);
    assert_eq!(inn.reload(GUEST, &file(&["wait"])), Ok(true));
    run(&mut inn, 3);
    assert_eq!((claims(&inn), inn.reloaded_file(GUEST)), (0, None));
    assert!(requests(&inn, ADA).contains(&order));
    assert_eq!((requests(&inn, BO), inn.agent(ADA).unwrap().facts), (of_cook, rounds));
}

#[test]
fn a_task_that_keeps_its_name_keeps_its_place_in_a_queue() {
    let mut inn = inn(7);
    let queueing = file(&["queue"]);
    inn.reload(GUEST, &queueing).unwrap();
    // The first two take both seats, and then the last joins the queue before the third.
    let (third, last) = (Uuid::from_u128(4), Uuid::from_u128(6));
    inn.order(third, Request::idle(Duration::from_millis(200))).unwrap();
    run(&mut inn, 20);
    let place = |inn: &Sim| inn.explain(last).unwrap().contains("it is number 1 in the queue");
    assert!(place(&inn));
    let sit = |seat| Request::sit(seat, Duration::MAX).priority(Priority::EMERGENCY);
    let seats: Vec<_> = inn.sites().map(|(id, _)| id).collect();
    for (cook, seat) in [1, 3].into_iter().zip(seats) {
        inn.order(Uuid::from_u128(cook), sit(seat).patience(Duration::MAX)).unwrap();
    }
    run(&mut inn, 5);

    let renumbered = format!("{}a = {{ operator = 'wait' }}", queueing.text());
    inn.reload(GUEST, &DomainFile::new("more.toml", renumbered).unwrap()).unwrap();
    run(&mut inn, 10);
    assert!(place(&inn), "{}", inn.explain(last).unwrap());
}

#[test]
fn a_mistake_or_a_comment_leaves_the_old_domain_running() {
    let (mut inn, mut untouched) = (inn(4), inn(4));
    assert_eq!(run(&mut inn, 20), run(&mut untouched, 20));
    let error = inn.reload(COOK, &file(&["sti"])).unwrap_err();
    assert_eq!(error.to_string(), "sti.toml:9: unknown operator `sti`; the nearest is `sit`");
    let commented = DomainFile::new("new.toml", format!("# Hello\n{}", file(&["stroll"]).text()));
    assert_eq!(inn.reload(COOK, &commented.unwrap()), Ok(false));
    let stranger = AgentKind::custom(7);
    assert_eq!(inn.reload(stranger, &file(&["sit"])), Err(Error::UnknownKind(stranger).into()));
    assert_eq!(run(&mut inn, 200), run(&mut untouched, 200));
}

#[test]
fn rules_with_no_vocabulary_refuse_a_reload() {
    let rules = Rules::new().kind(GUEST, "guest", vocabulary().read(&file(&["wait"])).unwrap());
    let mut inn = Sim::new(rules, floor(), Settings::default()).unwrap();
    assert_eq!(inn.reload(GUEST, &file(&["wait"])), Err(ReloadError::NoVocabulary));
}

#[test]
fn a_domain_can_grow_beyond_what_the_planners_first_needed() {
    let mut inn = inn(1);
    run(&mut inn, 5);
    inn.reload(GUEST, &file(&["think"; 20])).unwrap();
    run(&mut inn, 25);
    assert!(inn.agent(ADA).unwrap().facts >= 20);
}

#[test]
fn a_restore_goes_back_and_forth_across_a_reload() {
    let mut inn = inn(6);
    run(&mut inn, 10);
    let (before, without) = (inn.snapshot(), run(&mut inn, 100));
    inn.restore(&before).unwrap();
    inn.reload(GUEST, &file(&["queue", "stroll"])).unwrap();
    run(&mut inn, 50);
    let (after, with) = (inn.snapshot(), run(&mut inn, 50));
    assert_ne!(with, without);

    inn.restore(&before).unwrap();
    assert_eq!((run(&mut inn, 100), inn.reloaded_file(GUEST)), (without, None));
    for inn in [&mut inn, &mut self::inn(0)] {
        inn.restore(&after).unwrap();
        assert_eq!((run(inn, 50), inn.reloaded_file(GUEST)), (with, Some("queue.toml")));
    }
}

#[test]
fn an_engine_that_restores_its_own_world_undoes_a_reload() {
    let (mut world, rules) = (World::new(), Arc::new(rules()));
    embed::install(&mut world, rules.clone(), floor(), Settings::default()).unwrap();
    let mut schedule = embed::add_systems(Schedule::new(), &rules);
    let ada = AgentSpec::new(ADA, GUEST).at(Cell::new(1, 1));
    Simulation::<Inn, _>::within(&mut world).create(ada).unwrap();
    let mut rounds_soon = |world: &mut World| {
        (0..5).for_each(|_| _ = schedule.tick(world));
        Simulation::<Inn, _>::within(&*world).agent(ADA).unwrap().facts
    };
    let before = world.snapshot().unwrap();
    Simulation::<Inn, _>::within(&mut world).reload(GUEST, &file(&["think"])).unwrap();
    assert!(rounds_soon(&mut world) > 0);
    world.restore(&before).unwrap();
    embed::after_restore(&mut world);
    assert_eq!(rounds_soon(&mut world), 0);
}

#[test]
fn a_save_keeps_a_reload_until_a_patch_overtakes_it() {
    let (mut inn, reloaded) = (inn(6), file(&["queue", "stroll"]));
    inn.reload(GUEST, &reloaded).unwrap();
    run(&mut inn, 50);

    let mut patched = load(rules_with(vocabulary(), &file(&["wait", "wait"])), &inn);
    let poorer = Vocabulary::<Inn>::new();
    let own = |operator| vocabulary().read(&file(&[operator])).unwrap();
    let unreadable =
        Rules::new().kind(GUEST, "guest", own("wait")).kind(COOK, "cook", own("stroll"));
    for inn in [&mut patched, &mut load(unreadable.vocabulary(poorer), &inn)] {
        run(inn, 5);
        assert_eq!((inn.reloaded_file(GUEST), claims(inn)), (None, 0));
    }

    let renumbered =
        Rules::new().kind(COOK, "guest", own("wait")).kind(GUEST, "cook", own("stroll"));
    let renumbered = load(renumbered.vocabulary(vocabulary()), &inn);
    assert_eq!([GUEST, COOK].map(|it| renumbered.reloaded_file(it)), [None, Some("queue.toml")]);

    let loaded = [rules().into(), inn.rules().clone(), rules_with(vocabulary(), &reloaded).into()];
    let hashes = loaded.map(|rules: Arc<_>| run(&mut load(rules, &inn), 100));
    assert_eq!(hashes, [run(&mut inn, 100); 3]);
}

/// Reloads at random. If `detours`, it also goes astray and rolls back, and saves and loads.
fn play(seed: u64, detours: bool) -> Vec<u64> {
    const OPERATORS: [&str; 6] = ["stroll", "sit", "queue", "reserve", "think", "wait"];
    let reload = |inn: &mut Sim, random: &mut Random| {
        let operators: Vec<_> =
            (0..=random.below(4)).map(|_| OPERATORS[random.below(6) as usize]).collect();
        inn.reload([GUEST, COOK][random.below(2) as usize], &file(&operators)).unwrap();
    };
    let mut inn = inn(20);
    let turn = |turn| {
        let (mut random, mut stray) = (Random::new(seed, [turn]), Random::new(!seed, [turn]));
        reload(&mut inn, &mut random);
        if detours && stray.below(2) == 0 {
            inn = load(rules(), &inn);
        }
        if detours {
            let snapshot = inn.snapshot();
            reload(&mut inn, &mut stray);
            run(&mut inn, stray.below(5));
            inn.restore(&snapshot).unwrap();
        }
        let hash = run(&mut inn, random.below(40));
        let audit = inn.audit(Duration::from_secs(60));
        assert_eq!((audit.claims_leaked, audit.sites_overbooked), (0, 0));
        hash
    };
    (0..30).map(turn).collect()
}

#[test]
fn random_reloads_give_one_future_on_any_threads_and_across_saves_and_rollbacks() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    for seed in 0..2 {
        assert_eq!(pool(1).install(|| play(seed, false)), pool(3).install(|| play(seed, true)));
    }
}
