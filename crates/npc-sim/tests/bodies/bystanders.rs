//! Walkers who meet the idle and the busy.

use npc_sim::htn::Primitive;

use crate::*;

/// Agent `number` sits down where it is, for good.
fn sit_down(sim: &mut Sim, number: u32) {
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell_of(sim, number))).unwrap();
    sim.order(id(number), Request::sit(seat, Duration::MAX)).unwrap();
}

#[test]
fn the_idle_make_way_and_return_if_they_have_a_post() {
    for has_post in [false, true] {
        let mut sim = puppets(grid(&["....#....", ".........", "....#...."]), &[(0, 1), (4, 1)]);
        if has_post {
            sim.order(id(1), Request::idle(Duration::MAX)).unwrap();
        }
        let order = send(&mut sim, 0, cell(8, 1));
        succeed(&mut sim, &[order], 6);
        run(&mut sim, 90);
        assert_eq!((cell_of(&sim, 0), sim.counters().squeezes), (cell(8, 1), 0));
        assert_eq!(cell_of(&sim, 1) == cell(4, 1), has_post);
    }
}

#[test]
fn a_walker_gets_through_a_corridor_that_is_full_of_the_idle() {
    let mut sim = coarse(puppets(open_ground(8, 1), &Vec::from_iter((0..8).map(|x| (x, 0)))));
    let order = send(&mut sim, 0, cell(7, 0));
    succeed(&mut sim, &[order], 20);
    assert_eq!(cell_of(&sim, 0), cell(7, 0));
}

#[test]
fn the_seated_and_the_busy_are_walked_around() {
    let rows = ["....b....", "a...b....", "....b....", ".#######.", "........."];
    let busy = marked(&rows, 'b');
    let mut sim = coarse(puppets(grid(&rows), &[&busy[..], &marked(&rows, 'a')].concat()));
    (0..2).for_each(|number| sit_down(&mut sim, number));
    sim.order(id(2), probe(0, u32::MAX, Slots::LEGS)).unwrap();
    let order = send(&mut sim, 3, cell(8, 1));
    for _ in 0..120 {
        let events = run(&mut sim, 1);
        assert!(busy.iter().zip(0..).all(|(&(x, y), number)| cell_of(&sim, number) == cell(x, y)));
        if let [(_, outcome)] = ends(&events, order)[..] {
            return assert_eq!((outcome, cell_of(&sim, 3)), (Outcome::Succeeded, cell(8, 1)));
        }
    }
    panic!("it is still on its way:\n{}", picture(&sim));
}

/// The seconds that `a` takes to get to `T`, past those who sit on `b` and stand on `i`.
#[track_caller]
fn seconds_among_bystanders(rows: &[&str], most_seconds: u64) -> u64 {
    let [seated, idle, walker, goal] = ['b', 'i', 'a', 'T'].map(|letter| marked(rows, letter));
    let mut sim = coarse(puppets(grid(rows), &[&seated[..], &idle, &walker].concat()));
    (0..seated.len()).for_each(|number| sit_down(&mut sim, number as _));
    run(&mut sim, 10);
    let order = send(&mut sim, (seated.len() + idle.len()) as _, cell(goal[0].0, goal[0].1));
    succeed(&mut sim, &[order], most_seconds) / 10
}

#[test]
fn an_idle_agent_in_the_only_gap_between_the_seated_is_pushed_at_once() {
    assert!(seconds_among_bystanders(&["T.", "..", "bi", "..", "a."], 60) <= 3);
}

#[test]
fn a_walker_gets_through_any_hall_of_seated_and_idle_agents_that_has_a_way() {
    for seed in 0..150 {
        let random = &mut Random::new(seed, []);
        let (width, height) = (2 + random.below(9) as usize, 5 + random.below(12) as usize);
        let mut any = || ['.', '.', '.', 'b', 'b', 'i'][random.below(6) as usize];
        let mut hall =
            Vec::from_iter((0..height).map(|_| Vec::from_iter((0..width).map(|_| any()))));
        // A winding aisle, in which some stand.
        let mut x = random.below(width as u32) as usize;
        let top = x;
        for row in &mut hall {
            let next = if random.below(3) == 0 { random.below(width as u32) as usize } else { x };
            row[x.min(next)..=x.max(next)]
                .fill_with(|| if random.below(4) == 0 { 'i' } else { '.' });
            x = next;
        }
        (hall[0][top], hall[height - 1][x]) = ('T', 'a');
        let rows = Vec::from_iter(hall.iter().map(String::from_iter));
        println!("{}\n", rows.join("\n"));
        seconds_among_bystanders(&Vec::from_iter(rows.iter().map(String::as_str)), 90);
    }
}

#[test]
fn an_agent_who_is_shut_in_learns_that_and_wakes_when_it_changes() {
    let leave = Operator::request(|_, _, _| Some(Request::go_to(cell(6, 0))))
        .on_failure(|facts: &mut Numbers, failure| facts[0] = (failure == Failure::ShutIn).into());
    let domain = domain().primitive(Primitive::new("leave", leave)).build("leave").unwrap();
    let rules = rules().kind(THINKER, "prisoner", domain);
    let mut sim =
        coarse(Sim::new(rules, grid(&[".......", "####..."]), Settings::default()).unwrap());
    sim.create(AgentSpec::new(id(0), THINKER).at(cell(0, 0))).unwrap();
    sim.create(AgentSpec::new(id(1), PUPPET).at(cell(3, 0))).unwrap();
    sit_down(&mut sim, 1);
    run(&mut sim, 400);
    assert_eq!((agent(&sim, 0).facts[0], cell_of(&sim, 0)), (1, cell(2, 0)));

    // Its rests have grown long, and one is just beginning.
    let outcomes = sim.counters().outcomes;
    assert!(outcomes < 15, "{outcomes}");
    let rest = (0..1200).find(|_| run(&mut sim, 1).iter().any(|event| event.agent == id(0)));
    assert!(rest.is_some());
    run(&mut sim, 3);
    sim.cancel_orders(id(1)).unwrap();
    run(&mut sim, 35);
    assert_eq!(cell_of(&sim, 0), cell(6, 0));
}
