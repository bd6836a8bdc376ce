//! htn
