//! Requests, the intents that they become, and the contest for an agent's body.
//!
//! An intent and its agent are separate entities, which parallel passes cannot both write. So the
//! agent keeps an entry for each of its intents and decides which are active, and the two sides
//! exchange three events: a bid, notices, and the intent's end.

mod arbitration;
mod body;
mod intent;
mod notices;
mod request;
mod retirement;
mod slots;
mod status;

pub(crate) use self::arbitration::{Bid, Contested, Unannounced, announce, arbitrate, take_bids};
pub(crate) use self::body::{Body, Entry, Verdict};
pub(crate) use self::intent::{Awake, Intent, Phase, Requester, Spot, Target};
pub(crate) use self::notices::{Notice, take_notices};
pub(crate) use self::request::Turn;
pub use self::request::{Destination, Request, RequestId};
pub(crate) use self::retirement::{Ended, review_intents};
pub use self::slots::{Priority, Slots};
pub use self::status::{Failure, Outcome, Status};
