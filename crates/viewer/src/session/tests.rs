use macroquad::math::vec2;
use npc_sim::{Animation, Status};
use throng_nav::{Cell, Grid};
use throng_scenarios::{Evacuate, School, Setup, Wander, agent_id};

use super::*;

const CORRIDOR: Cell = Cell::new(20, 12);

/// Wanderers on 20 by 10 open cells.
pub(crate) fn yard(agents: u32) -> Simulation<Wander> {
    Wander::set_up(Setup::new(agents).level(Grid::from_fn(20, 10, |_| true).unwrap())).unwrap()
}

fn school() -> Simulation<School> {
    School::set_up(Setup::new(12)).unwrap()
}

fn wall(cell: Cell) -> Command {
    Command::Edit(Edit::Cell { cell, is_open: false })
}

impl<S: Scenario> Session<S> {
    pub(crate) fn of(simulation: Simulation<S>) -> Self {
        Self::new(simulation, &[])
    }

    /// Executes the commands, and finishes any seek.
    pub(crate) fn run(&mut self, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            self.execute(command);
            while self.is_seeking() {
                self.advance(Duration::ZERO);
            }
        }
    }

    fn hash_at(&mut self, tick: u64) -> u64 {
        self.run([Command::Seek(tick)]);
        assert_eq!(self.simulation().ticks(), tick);
        self.simulation().state_hash()
    }

    fn ticks_in(&mut self, milliseconds: u32) -> usize {
        (0..milliseconds).filter(|_| self.advance(Duration::from_millis(1))).count()
    }
}

/// `edits` are made both in a session and straight on a simulation.
fn check_replay<S: Scenario>(set_up: fn() -> Simulation<S>, edits: &[(u64, Edit)]) {
    let (mut session, mut plain) = (Session::of(set_up()), set_up());
    let mut hashes = Vec::new();
    for tick in 0..=100 {
        session.run([Command::Seek(tick)]);
        for &(_, edit) in edits.iter().filter(|entry| entry.0 == tick) {
            session.execute(Command::Edit(edit));
            match edit {
                Edit::Cell { cell, is_open } => plain.set_open(cell, is_open).unwrap(),
                Edit::Lock { cell, is_locked } => plain.set_locked(cell, is_locked).unwrap(),
                Edit::Alarm => S::ring_alarm(&mut plain),
            }
        }
        hashes.push(plain.state_hash());
        S::tick(&mut plain);
    }
    for tick in [100, 0, 100, 59, 60, 61, 29, 95, 30, 45, 44, 90, 1, 31] {
        assert_eq!(session.hash_at(tick), hashes[tick as usize], "{} at tick {tick}", S::NAME);
    }
}

#[test]
fn rewinding_and_replaying_give_the_same_states_with_edits_in_between() {
    let cell = |x, is_open| Edit::Cell { cell: Cell::new(x, 12), is_open };
    // At the start, on a checkpoint, between two, and several in one tick.
    let edits = [
        (0, cell(20, false)),
        (30, Edit::Alarm),
        (45, cell(21, false)),
        (45, cell(21, true)),
        (45, cell(22, false)),
        (60, cell(20, true)),
    ];
    check_replay(school, &edits);
    check_replay(|| Evacuate::set_up(Setup::new(12).level(yard_of(30))).unwrap(), &edits);
    check_replay(|| Wander::set_up(Setup::new(12).level(yard_of(30))).unwrap(), &edits);
}

fn yard_of(side: u32) -> Grid {
    Grid::from_fn(side, side, |_| true).unwrap()
}

#[test]
fn an_edit_in_the_past_replaces_the_future() {
    let mut session = Session::of(school());
    session.run([Command::Seek(50), Command::Edit(Edit::Alarm), Command::Seek(100)]);
    session.run([Command::Seek(20), wall(CORRIDOR)]);
    assert_eq!(session.frame().playback.history, 0..=20);

    let mut direct = Session::of(school());
    direct.run([Command::Seek(20), wall(CORRIDOR)]);
    assert_eq!(session.hash_at(100), direct.hash_at(100));
    assert_eq!(session.hash_at(65), direct.hash_at(65));
}

#[test]
fn an_edit_that_changes_nothing_keeps_the_future() {
    let mut session = Session::of(yard(3));
    session.run([Command::Seek(40), Command::Seek(10), Command::Edit(Edit::Alarm)]);
    session.run([Command::Edit(Edit::Cell { cell: Cell::new(1, 1), is_open: true })]);
    let Playback { history, edits, .. } = session.frame().playback;
    assert_eq!((history, edits), (0..=40, vec![]));
}

#[test]
fn forgetting_the_future_undoes_later_edits() {
    let mut session = Session::of(school());
    session.run([Command::Seek(10), Command::Edit(Edit::Alarm)]);
    assert_eq!(session.frame().alarm, Alarm::Ringing);
    session.run([Command::Skip(-1), Command::ForgetFuture, Command::Skip(5)]);
    assert_eq!(session.frame().alarm, Alarm::Silent);
}

#[test]
fn a_refused_edit_is_reported_once() {
    let mut session = Session::of(Wander::set_up(Setup::new(1).level(yard_of(1))).unwrap());
    session.run([wall(Cell::new(0, 0))]);
    assert!(session.frame().edit_error.unwrap().contains("last open"));
    assert_eq!(session.frame().edit_error, None);
}

#[test]
fn rewinding_stops_at_the_tick_of_a_save() {
    let mut simulation = yard(3);
    (0..7).for_each(|_| simulation.tick());
    let mut session = Session::of(simulation);
    session.run([Command::Skip(5), Command::Skip(-1000)]);
    assert_eq!(session.simulation().ticks(), 7);
}

#[test]
fn time_passes_at_the_chosen_speed_and_not_in_a_pause() {
    let mut session = Session::of(yard(0));
    assert_eq!(session.ticks_in(1010), 30);
    session.run([Command::Faster, Command::Faster]);
    assert_eq!(session.ticks_in(500), 60);
    session.run([Command::TogglePause]);
    assert_eq!((session.ticks_in(500), session.idle_time()), (0, None));
    session.run([Command::Slower; 20].into_iter().chain([Command::TogglePause]));
    assert_eq!(session.ticks_in(1000), 3);
}

#[test]
fn a_long_stall_is_not_made_up_for() {
    let mut session = Session::of(yard(0));
    assert!(session.advance(Duration::from_secs(60)));
    assert_eq!(session.ticks_in(10), 1);
}

#[test]
fn a_seek_can_be_stopped() {
    let mut session = Session::of(yard(0));
    session.execute(Command::Skip(i64::MAX));
    assert_eq!(session.ticks_in(5), 5);
    session.execute(Command::TogglePause);
    assert_eq!(session.ticks_in(100), 0);
}

#[test]
fn the_scenery_follows_edits_and_rewinds() {
    let mut session = Session::of(school());
    let before = session.frame().scenery;
    session.run([Command::Skip(1)]);
    assert!(Arc::ptr_eq(&before, &session.frame().scenery));
    session.run([wall(CORRIDOR)]);
    assert!(!session.frame().scenery.grid.is_open(CORRIDOR));
    session.run([Command::Skip(-1)]);
    assert!(session.frame().scenery.grid.is_open(CORRIDOR));
}

#[test]
fn sprites_move_the_way_that_they_face() {
    let mut session = Session::of(yard(40));
    session.run([Command::Seek(5)]);
    let sprites = session.frame().sprites;
    let walkers: Vec<_> = sprites.all.iter().filter(|it| it.action == Animation::WALK).collect();
    assert!(walkers.len() > 30);
    assert!(sprites.legend.contains(&(Animation::WALK, "walk", walkers.len())));
    for sprite in walkers {
        let (dx, dy) = session.simulation().agent(agent_id(sprite.number)).unwrap().facing.offset();
        let facing = vec2(dx.into(), dy.into()).normalize();
        let heading = (sprite.position(0.5) - sprite.position(0.0)).normalize();
        assert!(heading.abs_diff_eq(facing, 0.01) && sprite.facing.abs_diff_eq(facing, 0.01));
    }
}

#[test]
fn a_frame_describes_the_selected_agent_the_systems_and_the_chunks() {
    let mut session = Session::of(school());
    session.run([Command::Select(Some(1)), Command::Edit(Edit::Alarm), Command::Seek(20)]);
    let frame = session.frame();
    let teacher = frame.selected.unwrap();
    assert_eq!((teacher.kind, teacher.action), ("teacher", Animation::RUN));
    assert_eq!(teacher.needs[0].0, "food");
    assert!(teacher.steps_done < teacher.steps.len() && !teacher.route.is_empty());
    assert!(teacher.slots.iter().all(|(_, intents)| intents[0].1.status == Status::Active));
    assert!(teacher.explanation.contains("teacher #1 "), "{}", teacher.explanation);
    assert!(frame.system_times.iter().any(|system| system.0 == "npc.walk"));
    let archetypes = frame.archetypes.iter().map(|(title, it)| (&**title, it.entities, it.chunks));
    assert_eq!(archetypes.collect::<Vec<_>>(), [("agents", 12, 1), ("go to intents", 12, 1)]);
}
