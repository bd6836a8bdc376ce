//! One player's machine: a game, its ggrs session and its threads.

use std::error::Error;
use std::net::SocketAddr;
use std::time::Duration;

use ggrs::{
    DesyncDetection, Frame, GgrsError, GgrsEvent, P2PSession, PlayerHandle, PlayerType,
    SessionBuilder, SessionState,
};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::game::{Config, Game, MAX_PREDICTION};
use crate::loopback::Loopback;
use crate::players;

/// The peers take turns at this many frames each. That stands in for latency: one of them always
/// runs ahead of the other's inputs, and has to roll back.
const FRAMES_PER_TURN: usize = 5;

/// Enough frames for the inputs of a frame to arrive, and then its checksum.
const SETTLING_FRAMES: Frame = 4 * MAX_PREDICTION as Frame;

const MAX_TURNS: u32 = 10_000;

pub struct Peer {
    pub game: Game,
    pub desyncs: Vec<Desync>,
    player: PlayerHandle,
    session: P2PSession<Config>,
    pool: ThreadPool,
}

/// A frame for which ggrs found that the checksums of the peers differ.
#[derive(Debug, PartialEq)]
pub struct Desync {
    pub frame: Frame,
    pub local_and_remote: [u128; 2],
}

impl Peer {
    /// Two peers that know each other's address, with these numbers of threads.
    pub fn pair(threads: [usize; 2]) -> Result<[Self; 2], Box<dyn Error>> {
        let (first, first_address) = Loopback::bind()?;
        let (second, second_address) = Loopback::bind()?;
        Ok([
            Self::new(0, first, second_address, threads[0])?,
            Self::new(1, second, first_address, threads[1])?,
        ])
    }

    fn new(
        player: PlayerHandle,
        socket: Loopback,
        other: SocketAddr,
        threads: usize,
    ) -> Result<Self, Box<dyn Error>> {
        let session = SessionBuilder::new()
            .with_max_prediction_window(MAX_PREDICTION)
            .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
            // A peer is silent during the other's turn, however long a busy machine makes that.
            .with_disconnect_timeout(Duration::from_secs(3600))
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(other), 1 - player)?
            .start_p2p_session(socket)?;
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(Self { game: Game::new(), desyncs: Vec::new(), player, session, pool })
    }

    /// Advances by a frame, unless it has to wait for the other peer.
    fn step(&mut self) -> Result<(), GgrsError> {
        self.session.poll_remote_clients();
        if self.session.current_state() != SessionState::Running {
            return Ok(());
        }
        let input = players::input(self.player, self.session.current_frame());
        self.session.add_local_input(self.player, input)?;
        let (requests, game) = (self.session.advance_frame()?, &mut self.game);
        self.pool.install(|| requests.into_iter().for_each(|request| game.fulfil(request)));

        for event in self.session.events() {
            if let GgrsEvent::DesyncDetected { frame, local_checksum, remote_checksum, .. } = event
            {
                self.desyncs
                    .push(Desync { frame, local_and_remote: [local_checksum, remote_checksum] });
            }
        }
        Ok(())
    }
}

/// Plays until no rollback can reach `frame` any more, and its checksums have been exchanged.
pub fn play_until(peers: &mut [Peer; 2], frame: Frame) -> Result<(), Box<dyn Error>> {
    for _ in 0..MAX_TURNS {
        for player in players::PLAYERS {
            (0..FRAMES_PER_TURN).try_for_each(|_| peers[player].step())?;
        }
        if peers.iter().all(|peer| peer.session.current_frame() >= frame + SETTLING_FRAMES) {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Err(format!("the peers did not reach frame {frame} in {MAX_TURNS} turns").into())
}
