use std::num::ParseIntError;
use std::sync::mpsc::channel;

use throng::prelude::*;

use crate::support::*;

fn parse(mut commands: Commands) -> Result<(), ParseIntError> {
    commands.spawn(());
    "x".parse::<u8>().map(drop)
}

fn complain(tick: CurrentTick) -> Result<(), &'static str> {
    if tick.0 == 1 { Err("too early") } else { Ok(()) }
}

#[test]
fn with_no_handler_a_whole_tick_ends_in_a_panic_that_lists_all_errors() {
    let messages = [1, 3].map(|threads| {
        on_threads(threads, || {
            let note = |mut log: ResMut<Log>| log.0.push(1);
            let mut schedule = Schedule::new().add(parse).add(complain).add(note.after(complain));
            let mut world = logging_world();
            let phrases = ["parse", "tick 1", "invalid digit", "complain", "too early", "on_error"];
            let message = assert_panics(&phrases, || _ = schedule.tick(&mut world));
            assert_eq!((world.len(), log(&world)), (1, &[1][..]));
            assert!(world.snapshot().is_ok());
            message
        })
    });
    assert_eq!(messages[0], messages[1]);
}

#[test]
fn a_handler_gets_each_error_once_in_the_order_of_the_systems() {
    for threads in [1, 3] {
        let (sender, errors) = channel();
        on_threads(threads, || {
            // The later system is in an earlier stage.
            let mut schedule = Schedule::new()
                .add((|| {}).named("first"))
                .add(parse.named("parse").after("first"))
                .add(non_send(complain).named("complain"))
                .on_error(move |error| sender.send(error).unwrap());
            let mut world = World::new();
            (0..2).for_each(|_| _ = schedule.tick(&mut world));
        });
        let seen = errors.iter().map(|it| (it.system, it.tick, it.error.is::<ParseIntError>()));
        assert!(seen.eq([("parse", 1, true), ("complain", 1, false), ("parse", 2, true)]));
    }
}

#[test]
fn an_error_of_a_tick_that_panicked_does_not_surface_later() {
    let crash = |tick: CurrentTick| assert!(tick.0 > 1, "crash");
    let (mut world, mut schedule) = (World::new(), Schedule::new().add(complain).add(crash));
    assert_panics(&["crash"], || _ = schedule.tick(&mut world));
    assert_eq!(schedule.tick(&mut world).tick, 2);
}

#[test]
fn a_read_only_schedule_reports_errors_and_their_causes() {
    #[derive(Debug)]
    struct BadLevel(ParseIntError);
    impl std::fmt::Display for BadLevel {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("bad level")
        }
    }
    impl std::error::Error for BadLevel {
        fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
            Some(&self.0)
        }
    }
    let mut schedule = Schedule::read_only().add(|| "x".parse::<u8>().map(drop).map_err(BadLevel));
    assert_panics(&["bad level: invalid digit"], || _ = schedule.tick(&mut World::new()));
}

#[test]
fn a_closure_that_never_returns_is_a_system() {
    let mut schedule = Schedule::new().add(|| panic!("always"));
    assert_panics(&["always"], || _ = schedule.tick(&mut World::new()));
}
