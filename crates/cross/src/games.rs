//! The games, each with a rollback on its way.

use std::error::Error;

use npc_sim::Simulation;
use throng::App;
use throng_scenarios::{Crowd, Scenario, Setup, Visitor};

use crate::arena::bodies::Point;
use crate::arena::screens::Input;
use crate::{arena, bazaar};

type Outcome = Result<Vec<u8>, Box<dyn Error>>;

/// The last so many ticks are taken back, and played again.
const ROLLED_BACK: u64 = 5;

/// The state hash at `tick` in hex, and then a save. An empty `save` stands for the start.
pub(crate) fn play(game: &str, tick: u64, save: &[u8]) -> Outcome {
    match game {
        "arena" => play_app((arena::plugin, arena_input), tick, save),
        "bazaar" => play_app((bazaar::plugin, |_| {}), tick, save),
        // These are the options of the command's committed hashes.
        _ if save.is_empty() => {
            Crowd::set_up(game.parse()?, Setup::new(300).seed(9))?.visit(Until(tick))
        }
        _ => Crowd::load(save)?.visit(Until(tick)),
    }
}

fn arena_input(app: &mut App) {
    let tick = app.world().current_tick() as i32;
    let drop_sword = (tick % 40 == 0).then_some(Point { x: 2000 + 7 * tick, y: 3000 });
    app.insert_resource(Input { start: tick % 6 == 1, drop_sword });
}

type Part = fn(&mut App);

fn play_app((plugin, give_input): (Part, Part), tick: u64, save: &[u8]) -> Outcome {
    let mut app = App::new();
    app.add_plugin(plugin);
    if !save.is_empty() {
        app.load(save)?;
    }
    let play_until = |app: &mut App, tick| {
        while app.world().current_tick() < tick {
            give_input(app);
            app.tick();
        }
    };
    play_until(&mut app, tick - ROLLED_BACK);
    let snapshot = app.snapshot()?;
    play_until(&mut app, tick);
    app.restore(&snapshot)?;
    play_until(&mut app, tick);
    let mut output = format!("{:016x}", app.world().state_hash()?).into_bytes();
    app.save(&mut output)?;
    Ok(output)
}

struct Until(u64);

impl Visitor for Until {
    type Output = Outcome;

    fn visit<S: Scenario>(self, mut crowd: Simulation<S>) -> Outcome {
        let play_until =
            |crowd: &mut Simulation<S>, tick| (crowd.ticks()..tick).for_each(|_| S::tick(crowd));
        play_until(&mut crowd, self.0 - ROLLED_BACK);
        let snapshot = crowd.snapshot();
        play_until(&mut crowd, self.0);
        crowd.restore(&snapshot)?;
        play_until(&mut crowd, self.0);
        let mut output = format!("{:016x}", crowd.state_hash()).into_bytes();
        crowd.save(&mut output)?;
        Ok(output)
    }
}
