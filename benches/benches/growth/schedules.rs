//! Systems and their buffers.

use crate::case::Case;

pub const CASES: &[Case] = &[];
