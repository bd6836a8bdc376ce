//! The job board: what is to be done, who has which job, and who should get an open one.

mod board;
mod job;
mod matching;

pub(crate) use self::board::{Assignment, Board};
pub(crate) use self::job::{Audience, Wish};
pub use self::job::{Job, PostedJob};
pub(crate) use self::matching::{Seeker, match_up};
