//! Archetypes, shared values, entity ids and the hierarchy.

use crate::case::Case;

pub const CASES: &[Case] = &[];
