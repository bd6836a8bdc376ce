//! Runs the Rust in the manual as tests.

#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/guide.md")]
#[doc = include_str!("../../../docs/determinism.md")]
#[doc = include_str!("../../../docs/save-format.md")]
struct Manual;
