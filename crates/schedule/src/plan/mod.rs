//! From a schedule's members and their constraints to an order, and from that to stages.

mod graph;
pub(crate) mod member;
mod order;
pub(crate) mod stages;
