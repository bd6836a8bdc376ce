//! ggrs as the judge of whether rollbacks are exact.

use ggrs::{Frame, GgrsError, GgrsRequest, SessionBuilder};

use crate::fair::Order;
use crate::game::{Config, Game, MAX_PREDICTION};
use crate::peer::{Peer, play_until};
use crate::players::{PLAYERS, input};

const FRAMES: Frame = 80;
const CHECK_DISTANCE: usize = MAX_PREDICTION - 1;

/// The hash at the start of each frame, with no ggrs and no rollback.
fn straight_checksums() -> Vec<u64> {
    let mut game = Game::new();
    let play = |frame| {
        let checksum = game.simulation.state_hash();
        game.advance(PLAYERS.map(|player| input(player, frame)));
        checksum
    };
    let checksums = (0..FRAMES).map(play).collect();
    let counters = game.simulation.counters();
    assert!(counters.orders > 20 && counters.preemptions > 10 && counters.conversations > 0);
    checksums
}

/// Changes the state behind ggrs's back.
fn diverge(game: &mut Game) {
    Order::Rest { visitor: 0 }.give(&mut game.simulation).unwrap();
}

/// Rolls back in every frame, and calls `meddle` before each tick.
fn sync_test(mut meddle: impl FnMut(&mut Game)) -> Result<Game, GgrsError> {
    let mut session = SessionBuilder::<Config>::new()
        .with_max_prediction_window(MAX_PREDICTION)
        .with_check_distance(CHECK_DISTANCE)
        .start_synctest_session()?;
    let mut game = Game::new();
    for frame in 0..FRAMES {
        for player in PLAYERS {
            session.add_local_input(player, input(player, frame))?;
        }
        for request in session.advance_frame()? {
            if matches!(request, GgrsRequest::AdvanceFrame { .. }) {
                meddle(&mut game);
            }
            game.fulfil(request);
        }
    }
    Ok(game)
}

#[test]
fn rolling_back_in_every_frame_gives_the_states_of_a_straight_run() {
    let game = sync_test(|_| {}).unwrap();
    assert_eq!(game.rollbacks as usize, FRAMES as usize - CHECK_DISTANCE - 1);
    assert_eq!(game.checksums, straight_checksums());
}

#[test]
fn the_sync_test_catches_a_tick_that_goes_differently_when_it_is_replayed() {
    let mut visits = 0;
    let result = sync_test(|game| {
        if game.simulation.ticks() == 20 {
            visits += 1;
            if visits == 2 {
                diverge(game);
            }
        }
    });
    let Err(GgrsError::MismatchedChecksum { mismatched_frames, .. }) = result else {
        panic!("the divergence went unnoticed");
    };
    assert_eq!(mismatched_frames[0], 21);
}

#[test]
fn peers_on_different_threads_agree_until_one_of_them_is_made_to_diverge() {
    let mut peers = Peer::pair([1, 3]).unwrap();
    play_until(&mut peers, FRAMES).unwrap();
    let expected = straight_checksums();
    for peer in &peers {
        assert_eq!(peer.desyncs, []);
        assert_eq!(peer.game.checksums[..FRAMES as usize], expected);
    }
    assert!(peers.iter().map(|peer| peer.game.rollbacks).sum::<u32>() > 5);

    // A rollback undoes a change to a predicted frame, so the change is made more than once.
    // That ggrs then objects also shows that its silence so far came from comparing.
    let planted_from = peers.iter().map(|peer| peer.game.checksums.len()).min().unwrap() as Frame;
    for _ in 0..3 {
        diverge(&mut peers[1].game);
        play_until(&mut peers, FRAMES).unwrap();
    }
    play_until(&mut peers, planted_from + 30).unwrap();
    for (local, remote) in [(&peers[0], &peers[1]), (&peers[1], &peers[0])] {
        let first = local.desyncs.iter().min_by_key(|it| it.frame).expect("it went unnoticed");
        let checksum = |peer: &Peer, frame: Frame| u128::from(peer.game.checksums[frame as usize]);
        assert!(first.frame >= planted_from);
        assert_eq!(first.local_and_remote, [local, remote].map(|it| checksum(it, first.frame)));
        assert_eq!(checksum(local, first.frame - 1), checksum(remote, first.frame - 1));
    }
}
