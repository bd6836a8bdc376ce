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

pub(crate) use self::arbitration::{
    Bid, NeedsArbitration, NewIntent, arbitrate, receive_bids, send_bids,
};
pub use self::body::MAX_ORDERS;
pub(crate) use self::body::{Body, Entry, Interrupt};
pub(crate) use self::intent::{Awake, Intent, Patience, Phase, Requester, Target};
pub(crate) use self::notices::{Notice, receive_notices};
pub(crate) use self::request::ShortRequestId;
pub use self::request::{Destination, Request, RequestId};
pub(crate) use self::retirement::{ClaimChange, Ended, review_intents};
pub use self::slots::{Priority, Slots};
pub use self::status::{Failure, Outcome, Status};
