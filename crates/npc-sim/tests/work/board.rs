//! Who gets which job, and when it comes back.

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::nav::PathFinder;

use crate::harness::*;

fn post(sim: &mut Sim, job: Job) -> JobId {
    sim.post_job(job).unwrap()
}

/// One that takes a minute.
fn dig(x: u16, y: u16) -> Job {
    Job::new(DIG, cell(x, y)).lasting(seconds(60))
}

fn worker(sim: &Sim, job: JobId) -> Option<Uuid> {
    sim.job(job).unwrap().worker
}

fn changes(events: &Events) -> Vec<(Uuid, JobId, JobChange)> {
    let change = |event: &Event<()>| match event.kind {
        EventKind::Job { job, change, .. } => Some((event.agent, job, change)),
        _ => None,
    };
    events.iter().filter_map(change).collect()
}

#[test]
fn a_job_goes_to_the_one_nearest_on_foot_who_walks_there_and_does_it() {
    let rows = ["..........", "#########.", "..........", "##########", ".........."];
    let mut sim = yard(&rows, &[(WORKER, 0, 2), (WORKER, 0, 4), (WORKER, 6, 0)]);
    run(&mut sim, 5);
    let job = post(&mut sim, dig(0, 0).lasting(seconds(2)));
    let mut events = run(&mut sim, 100);
    let digger = sim.agent(id(2)).unwrap();
    assert_eq!((digger.cell, digger.animation), (Some(cell(0, 0)), Animation::USE));
    check_explains(&sim, 2, "It has job 0: `dig` on (0, 0), priority 64.");
    events.extend(run(&mut sim, 30));
    assert_eq!(changes(&events), [JobChange::Taken, JobChange::Done].map(|it| (id(2), job, it)));
    assert_eq!(sim.job(job), Err(Error::UnknownJob(job)));
}

#[test]
fn priority_comes_first_then_distance_then_age() {
    let mut sim = hall(&[(WORKER, 0, 0)]);
    let quick = |x| Job::new(DIG, cell(x, 0));
    let [far, old, young, urgent] =
        [quick(1), quick(8), quick(8), Job::new(HAUL, cell(11, 0)).priority(Priority(65))]
            .map(|job| post(&mut sim, job));
    let events = run_until(&mut sim, |sim| sim.jobs().count() == 0);
    let done = changes(&events).into_iter().filter(|it| it.2 == JobChange::Done);
    assert_eq!(Vec::from_iter(done.map(|it| it.1)), [urgent, old, young, far]);
}

#[test]
fn only_those_who_may_do_a_job_get_it() {
    let mut sim = hall(&[(PUPPET, 0, 0), (WORKER, 11, 0), (WORKER, 1, 1), (PUPPET, 11, 4)]);
    sim.order(id(0), Request::take_job(DIG)).unwrap();
    sim.order(id(3), Request::take_job_in(7, [DIG, HAUL])).unwrap();
    let jobs = [
        dig(0, 0).for_agent(id(1)),
        dig(0, 0).for_kind(PORTER).for_kind(WORKER),
        dig(0, 0).for_team(7),
        dig(0, 0).for_team(8),
        Job::new(HAUL, cell(0, 0)).for_agent(id(0)),
    ];
    let jobs = jobs.map(|job| post(&mut sim, job));
    run(&mut sim, 40);
    assert_eq!(
        jobs.map(|it| worker(&sim, it)),
        [Some(id(1)), Some(id(2)), Some(id(3)), None, None]
    );
    check_explains(&sim, 0, "It waits for a job. Open jobs: 1 for others, 1 of another kind.");
    assert_eq!([1, 2].map(|it| sim.audit(seconds(it)).jobs_waiting), [2, 0]);
}

#[test]
fn a_job_on_a_wall_is_done_from_beside_it_and_one_out_of_reach_waits_for_a_way() {
    let mut sim = yard(&["...##.."], &[(WORKER, 0, 0)]);
    let [near_side, far_side] = [3, 4].map(|x| post(&mut sim, Job::new(DIG, cell(x, 0))));
    let events = run(&mut sim, 100);
    assert!(changes(&events).iter().map(|it| it.1).eq([near_side; 2]));
    check_explains(&sim, 0, "Open jobs: 1 out of its reach.");
    sim.set_open(cell(3, 0), true).unwrap();
    assert_eq!(changes(&run(&mut sim, 60)).last(), Some(&(id(0), far_side, JobChange::Done)));
}

#[test]
fn a_job_that_is_given_up_goes_to_the_next_with_the_work_that_is_left() {
    type Stop = fn(&mut Sim, JobId) -> Result<(), Error>;
    let stops: [(Stop, u32); 4] = [
        (|sim, _| sim.remove(id(0)), 1),
        (|sim, _| sim.withdraw(id(0)), 1),
        (|sim, _| sim.set_facts(id(0), true), 1),
        (|sim, _| sim.order(id(0), freeze()).map(drop), 301),
    ];
    for (stop, ticks) in stops {
        let mut sim = hall(&[(WORKER, 0, 0), (WORKER, 11, 4)]);
        let job = post(&mut sim, dig(1, 0));
        run(&mut sim, 120);
        stop(&mut sim, job).unwrap();
        let expected = [(id(0), job, JobChange::Returned), (id(1), job, JobChange::Taken)];
        assert_eq!(changes(&run(&mut sim, ticks)), expected);
        let posted = sim.job(job).unwrap();
        assert_eq!((posted.returns, posted.job.time.as_secs()), (1, 56));
    }
}

#[test]
fn a_worker_that_is_briefly_pre_empted_or_teleported_goes_back_to_its_job() {
    let mut sim = hall(&[(WORKER, 0, 0), (WORKER, 11, 4)]);
    let job = post(&mut sim, dig(1, 0).lasting(seconds(3)));
    run(&mut sim, 40);
    sim.order(id(0), Request::go_to(cell(5, 0))).unwrap();
    let mut events = run(&mut sim, 100);
    sim.teleport(id(0), cell(7, 2)).unwrap();
    events.extend(run_until(&mut sim, |sim| sim.jobs().count() == 0));
    assert_eq!(changes(&events), [(id(0), job, JobChange::Done)]);
    assert_eq!(sim.agent(id(0)).unwrap().cell, Some(cell(1, 0)));
}

#[test]
fn those_who_fail_at_a_job_make_way_for_one_who_can_do_it() {
    let mut sim = hall(&[(BUNGLER, 0, 0), (BUNGLER, 0, 2), (WORKER, 11, 4)]);
    post(&mut sim, Job::new(DIG, cell(1, 1)));
    let events = run_until(&mut sim, |sim| sim.jobs().count() == 0);
    let takers = changes(&events).into_iter().filter(|it| it.2 == JobChange::Taken);
    assert!(takers.map(|it| it.0).eq([0, 1, 2].map(id)));
}

#[test]
fn an_agent_that_fails_at_a_job_tries_about_once_a_minute_and_meanwhile_gets_lesser_ones() {
    let mut sim = hall(&[(BUNGLER, 0, 0)]);
    let mut settings = sim.settings();
    settings.ticks_per_second = 1;
    sim.set_settings(settings).unwrap();
    let jobs = [9, 8].map(|it| post(&mut sim, dig(1, 1).priority(Priority(it))));
    run(&mut sim, 1500);
    let returns = jobs.map(|it| sim.job(it).unwrap().returns);
    assert!(returns.iter().all(|it| (18..28).contains(it)), "{returns:?}");

    run_until(&mut sim, |sim| sim.job(jobs[0]).unwrap().returns > returns[0]);
    run_until(&mut sim, |sim| sim.job(jobs[1]).unwrap().returns > returns[1]);
    sim.order(id(0), Request::take_job([DIG])).unwrap();
    run(&mut sim, 2);
    check_explains(&sim, 0, "Open jobs: 2 that it has given up.");
}

#[test]
fn the_game_can_cancel_a_job_or_take_it_back_and_that_ends_the_plan() {
    let mut sim = hall(&[(PORTER, 0, 0)]);
    let plank = sim.add_item(PLANK, cell(1, 0)).unwrap();
    let job = post(&mut sim, Job::new(HAUL, cell(11, 0)));
    let is_carried = |sim: &Sim| sim.item(plank).unwrap().carrier.is_some();
    run_until(&mut sim, is_carried);
    sim.return_job(job).unwrap();
    run(&mut sim, 60);
    assert_eq!((is_carried(&sim), worker(&sim, job)), (false, None));
    run_until(&mut sim, is_carried);
    sim.cancel_job(job).unwrap();
    run(&mut sim, 2);
    assert_eq!((is_carried(&sim), sim.job_of(id(0))), (false, Ok(None)));
}

#[test]
fn orders_take_and_do_jobs_and_do_not_sit_on_them() {
    let (mut sim, no_job) = (hall(&[(PUPPET, 0, 0)]), Outcome::Failed(Failure::NoJob));
    assert_eq!(carry_out(&mut sim, Request::take_job(DIG).patience(seconds(1))), no_job);
    assert_eq!(carry_out(&mut sim, Request::do_job()), no_job);
    let job = post(&mut sim, dig(5, 0).lasting(seconds(1)));
    assert_eq!(carry_out(&mut sim, Request::take_job(DIG)), Outcome::Succeeded);
    assert_eq!(changes(&run(&mut sim, 10)), [(id(0), job, JobChange::Returned)]);

    sim.order(id(0), Request::take_job(DIG)).unwrap();
    run_until(&mut sim, |sim| worker(sim, job).is_some());
    assert_eq!(carry_out(&mut sim, Request::do_job()), Outcome::Succeeded);
    assert_eq!(sim.jobs().count(), 0);
}

#[test]
fn an_order_can_do_the_long_job_of_the_plan_that_it_pre_empts() {
    let mut sim = hall(&[(WORKER, 0, 0)]);
    let job = post(&mut sim, dig(3, 0).lasting(seconds(12)));
    run(&mut sim, 10);
    sim.order(id(0), Request::do_job()).unwrap();
    assert_eq!(changes(&run(&mut sim, 420)), [(id(0), job, JobChange::Done)]);
}

#[test]
fn a_plan_keeps_its_job_over_a_pause_to_branch_on_it() {
    let take = Operator::request(|_, _, _| Some(Request::take_job(JobKinds::ALL)));
    let dig_it = Method::new("dig").condition("is to dig", |it: &bool| *it).subtasks(["do"]);
    let domain = Domain::builder()
        .compound(
            Compound::new("live")
                .method(Method::new("work").subtasks(["take"]).pause().subtasks(["by kind"])),
        )
        .compound(
            Compound::new("by kind")
                .method(dig_it)
                .method(Method::new("other").subtasks(["finish"])),
        )
        .primitive(Primitive::new("take", take))
        .primitive(Primitive::new("do", Operator::request(|_, _, _| Some(Request::do_job()))))
        .primitive(Primitive::new(
            "finish",
            Operator::request(|_, _, _| Some(Request::finish_job())),
        ));
    let rules = Rules::new()
        .kind(WORKER, "worker", domain.build("live").unwrap())
        .job(DIG, "dig")
        .job(HAUL, "haul")
        .sensor(|now, is_to_dig| *is_to_dig = now.job().is_some_and(|it| it.1.kind == DIG));
    let mut sim =
        Sim::new(rules, Grid::from_fn(9, 1, |_| true).unwrap(), Settings::default()).unwrap();
    sim.create(AgentSpec::new(id(0), WORKER).at(cell(0, 0))).unwrap();
    for (kind, x) in [(HAUL, 1), (DIG, 3), (DIG, 5), (HAUL, 8)] {
        post(&mut sim, Job::new(kind, cell(x, 0)));
    }
    let events = run_until(&mut sim, |sim| sim.jobs().count() == 0);
    assert!(changes(&events).iter().all(|it| it.2 != JobChange::Returned));
    assert_eq!(sim.agent(id(0)).unwrap().cell, Some(cell(5, 0)));
}

#[test]
fn bad_jobs_are_refused() {
    let (mut sim, kind, unknown) = (hall(&[]), JobKind::new(5), AgentKind::custom(77));
    assert_eq!(sim.post_job(Job::new(kind, cell(0, 0))), Err(Error::UnknownJobKind(kind)));
    assert_eq!(sim.post_job(dig(12, 0)), Err(Error::OutsideMap(cell(12, 0))));
    assert_eq!(sim.post_job(dig(0, 0).for_kind(unknown)), Err(Error::UnknownKind(unknown)));
    assert_eq!(sim.post_job(dig(0, 0).for_agent(id(3))), Err(Error::UnknownAgent(id(3))));
    assert_eq!(sim.jobs().count(), 0);
}

#[test]
fn many_porters_bring_a_pile_to_one_cell() {
    let mut sim = hall(&Vec::from_iter((0..10).map(|it| (PORTER, 4 + it / 5, it % 5))));
    for _ in 0..10 {
        sim.add_item(PLANK, cell(0, 2)).unwrap();
        post(&mut sim, Job::new(HAUL, cell(11, 2)));
    }
    run_until(&mut sim, |sim| sim.jobs().count() == 0);
    assert_eq!(sim.items_near(cell(11, 2), 0).count(), 10);
}

/// No worker and job are left apart who would both rather have each other.
#[test]
fn on_random_maps_no_pair_is_nearer_on_foot_than_what_both_of_them_got() {
    for seed in 0..60 {
        let random = &mut Random::new(seed, []);
        let grid = Grid::from_fn(20, 20, |_| random.below(10) >= 3).unwrap();
        let mut sim = Sim::new(rules(), grid, Settings::default()).unwrap();
        let mut cells = Vec::new();
        while cells.len() < 24 {
            let cell = sim.map().nth_open_cell(random.below(sim.map().open_count())).unwrap();
            cells.extend((!cells.contains(&cell)).then_some(cell));
        }
        let homes = cells.split_off(21);
        for (&home, number) in homes.iter().zip(0..) {
            sim.create(AgentSpec::new(id(number), PUPPET).at(home)).unwrap();
            sim.order(id(number), Request::take_job(DIG)).unwrap();
        }
        cells.truncate(1 + random.below(21) as usize);
        let jobs = Vec::from_iter(cells.iter().map(|it| post(&mut sim, dig(it.x, it.y))));
        run(&mut sim, 1);

        let cost = |agent: u32, to| {
            let mut finder = PathFinder::default();
            finder.find(sim.map(), homes[agent as usize], to).map_or(u64::MAX, |path| path.cost())
        };
        for (agent, (&job, &place)) in
            (0..3).flat_map(|it| [it].into_iter().cycle().zip(jobs.iter().zip(&cells)))
        {
            let own =
                sim.job_of(id(agent)).unwrap().map_or(u64::MAX, |it| cost(agent, it.job.cell));
            let rival = worker(&sim, job).map_or(u64::MAX, |it| cost(it.as_u128() as u32, place));
            assert!(cost(agent, place) >= own.min(rival), "seed {seed}: agent {agent} and {job}");
        }
    }
}
