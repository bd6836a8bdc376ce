//! Orders, sites and claims.

use crate::case::Case;

pub const CASES: &[Case] = &[];
