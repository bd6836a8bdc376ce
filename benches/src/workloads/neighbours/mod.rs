//! Indexing points that all move, and then finding the neighbours of each.

mod plane;
#[cfg(feature = "nav-peers")]
mod r_tree;
mod space;
mod survey;

use crate::{Row, Scale};

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let count = scale.of(100_000);
    vec![plane::row(count), space::row(count)]
}
