//! Searches, fields and looking agents up.

use crate::case::Case;

pub const CASES: &[Case] = &[];
