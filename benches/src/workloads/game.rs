//! A tick of a whole game, and rolling that game back.

use throng::Snapshot;

use crate::adapter::game::Game;
#[cfg(feature = "peers")]
use crate::engines::BevyGame;
use crate::engines::{PlainGame, ThrongGame};
use crate::row::Contest;
use crate::side::Ways;
use crate::{Engine, Row, Scale, Side};

const ROLLED_BACK: usize = 8;
const NO_ROLLBACK: Engine = Engine::Other("Throng, the ticks alone");

type Ring = [Snapshot; ROLLED_BACK];

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let families = scale.of(5000) as u32;
    vec![
        Row::new("Whole game", (1, "tick"), move || {
            let sides = vec![
                tick::<ThrongGame>(families),
                #[cfg(feature = "peers")]
                tick::<BevyGame<false>>(families),
                #[cfg(feature = "peers")]
                tick::<BevyGame<true>>(families),
            ];
            Ok(Contest { reference: tick::<PlainGame>(families), sides })
        }),
        Row::new("Roll the game back 8 ticks", (ROLLED_BACK, "tick"), move || {
            let sides = vec![roll_back(families), ticks(NO_ROLLBACK, families, ThrongGame::tick)];
            Ok(Contest { reference: ticks(PlainGame::ENGINE, families, PlainGame::tick), sides })
        })
        .against(&[NO_ROLLBACK]),
    ]
}

fn tick<G: Game>(families: u32) -> Side {
    Side::new(G::ENGINE, G::ways(), G::new(families), (), |game, ()| game.checksum())
}

fn ticks<G: Game>(engine: Engine, families: u32, tick: fn(&mut G)) -> Side {
    let ways = Ways::new().way("tick", move |game, ()| (0..ROLLED_BACK).for_each(|_| tick(game)));
    Side::new(engine, ways, G::new(families), (), |game, ()| game.checksum())
}

/// The ticks are first played off the clock. A step goes back to before them, and plays them again.
fn roll_back(families: u32) -> Side {
    let ways = Ways::<ThrongGame, Ring>::new().way("restore, snapshot_into", |game, ring| {
        game.world.restore(&ring[0]).expect("the game can be cloned");
        play(game, ring);
    });
    let (game, ring) = (ThrongGame::new(families), Ring::default());
    Side::prepared(Engine::Throng, ways, game, ring, play, |game, _| game.checksum())
}

fn play(game: &mut ThrongGame, ring: &mut Ring) {
    for snapshot in ring {
        game.world.snapshot_into(snapshot).expect("the game can be cloned");
        game.tick();
    }
}
