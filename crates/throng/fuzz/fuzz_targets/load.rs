//! Loads each input as a save, and again as the body of a save of each format whose checksums are correct.
#![no_main]

#[path = "../../tests/saves/frame.rs"]
mod frame;
#[path = "../../tests/saves/game.rs"]
mod game;
#[path = "../../tests/saves/trial.rs"]
mod trial;

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, panic};

use crate::trial::{Trial, WRONG_STATE};

static TRIAL: LazyLock<Trial> = LazyLock::new(Trial::new);

libfuzzer_sys::fuzz_target!(init: set_up(), |input: &[u8]| {
    TRIAL.run(input);
    TRIAL.run(&frame::framed(1, input));
    TRIAL.run(&frame::framed(2, input));
});

fn set_up() {
    // On one thread, an input always covers the same code.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    // The fuzzer's hook aborts at once, also on the one panic that a trial expects and catches.
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|it| it.contains(WRONG_STATE)) {
            abort(panic);
        }
    }));
    write_seeds(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/load"));
}

/// The fuzzer reads its corpus after this, so the seeds always fit the present game.
fn write_seeds(corpus: &Path) {
    fs::create_dir_all(corpus).unwrap();
    for (size, ticks, wide) in [(0, 0, 0), (5, 1, 0), (10, 8, 0), (2, 0, 3), (30, 5, 0)] {
        let (mut world, _schedule) = game::played(size, ticks);
        world.spawn_batch((0..wide).map(game::Wide::from));
        write_seed(corpus, &format!("{size}-after-{ticks}"), &saved(&world));
    }
    let mut crowd = throng::World::new();
    crowd.spawn_batch((0..260).map(|_| game::Tag));
    write_seed(corpus, "two-chunks", &saved(&crowd));
    write_seed(corpus, "format-1", include_bytes!("../../tests/saves/fixtures/version-1.save"));
}

fn saved(world: &throng::World) -> Vec<u8> {
    let mut save = Vec::new();
    world.save(&mut save).unwrap();
    save
}

fn write_seed(corpus: &Path, name: &str, save: &[u8]) {
    assert!(TRIAL.run(save), "the seed {name} does not load");
    fs::write(corpus.join(format!("{name}.body")), frame::body_of(save)).unwrap();
    fs::write(corpus.join(format!("{name}.save")), save).unwrap();
}
