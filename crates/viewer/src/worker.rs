//! The thread that a session runs on.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::time::{Duration, Instant};

use npc_sim::Simulation;
use throng_nav::Marker;
use throng_scenarios::{CrowdOptions, Scenario, Visitor};

use crate::error::Error;
use crate::frame::Frame;
use crate::session::{Command, Session};

/// A seek shows its progress this often. One that takes less shows only its end.
const SEEK_FRAME_INTERVAL: Duration = Duration::from_millis(200);

/// The window's end of the channels to a session. The session ends when this is dropped.
pub(crate) struct Worker {
    requests: Sender<Request>,
    replies: Receiver<Reply>,
}

pub(crate) enum Request {
    Execute(Command),
    /// Frames are made only on request, so none is wasted and none piles up.
    NextFrame,
    StateHash(Sender<(u64, u64)>),
}

type Reply = Result<Frame, Error>;

impl Worker {
    /// Opens a crowd in a pool of its own, and waits for the first frame.
    pub(crate) fn start(
        options: CrowdOptions,
        first_commands: Vec<Command>,
    ) -> Result<(Self, Frame), Error> {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        options.thread_pool()?.spawn(move || match options.open() {
            Ok((crowd, places)) => crowd.visit(Server { places, first_commands, inbox, outbox }),
            Err(error) => _ = outbox.send(Err(error.into())),
        });
        let worker = Self { requests, replies };
        let frame = worker.replies.recv().map_err(|_| Error::Stopped)??;
        worker.send(Request::NextFrame);
        Ok((worker, frame))
    }

    /// A new frame, if there is one. It never waits.
    pub(crate) fn poll(&self) -> Result<Option<Frame>, Error> {
        match self.replies.try_recv() {
            Ok(reply) => {
                self.send(Request::NextFrame);
                reply.map(Some)
            }
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(Error::Stopped),
        }
    }

    /// The present tick, and the hash of its state.
    pub(crate) fn state_hash(&self) -> Result<(u64, u64), Error> {
        let (answer, answered) = mpsc::channel();
        self.send(Request::StateHash(answer));
        answered.recv().map_err(|_| Error::Stopped)
    }

    /// If the session has ended, the next poll tells.
    pub(crate) fn send(&self, request: Request) {
        let _ = self.requests.send(request);
    }
}

/// The session's end of the channels.
struct Server {
    places: Vec<Marker>,
    first_commands: Vec<Command>,
    inbox: Receiver<Request>,
    outbox: Sender<Reply>,
}

impl Visitor for Server {
    type Output = ();

    /// Runs until the window has gone.
    fn visit<S: Scenario>(self, simulation: Simulation<S>) {
        let mut session = Session::new(simulation, &self.places);
        self.first_commands.iter().for_each(|&command| session.execute(command));
        let _ = self.outbox.send(Ok(session.frame()));
        let (mut is_frame_wanted, mut is_dirty) = (false, false);
        let (mut advanced_at, mut quiet_since) = (Instant::now(), Instant::now());
        loop {
            let idle_time = session.idle_time();
            let first = match self.inbox.recv_timeout(idle_time.unwrap_or(Duration::MAX)) {
                Ok(request) => Some(request),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let now = Instant::now();
            if idle_time.is_none() {
                // The length of a pause is owed to nobody.
                (advanced_at, quiet_since) = (now, now);
            }
            for request in first.into_iter().chain(self.inbox.try_iter()) {
                match request {
                    Request::Execute(command) => {
                        session.execute(command);
                        is_dirty = true;
                    }
                    Request::NextFrame => is_frame_wanted = true,
                    Request::StateHash(answer) => {
                        let simulation = session.simulation();
                        let _ = answer.send((simulation.ticks(), simulation.state_hash()));
                    }
                }
            }
            is_dirty |= session.advance(now - advanced_at);
            advanced_at = now;

            let is_presentable =
                !session.is_seeking() || quiet_since.elapsed() >= SEEK_FRAME_INTERVAL;
            if is_frame_wanted && is_dirty && is_presentable {
                let _ = self.outbox.send(Ok(session.frame()));
                (is_frame_wanted, is_dirty, quiet_since) = (false, false, Instant::now());
            }
        }
    }
}
