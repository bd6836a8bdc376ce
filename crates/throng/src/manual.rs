//! Runs the Rust in the manual as tests.

#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/entities-and-queries.md")]
#[doc = include_str!("../../../docs/systems.md")]
#[doc = include_str!("../../../docs/saves-and-rollback.md")]
#[doc = include_str!("../../../docs/determinism.md")]
#[doc = include_str!("../../../docs/hooks.md")]
#[doc = include_str!("../../../docs/changes.md")]
#[doc = include_str!("../../../docs/relations.md")]
#[doc = include_str!("../../../docs/plugins.md")]
#[doc = include_str!("../../../docs/cosmetics.md")]
#[cfg_attr(feature = "serde", doc = include_str!("../../../docs/reflection.md"))]
#[cfg_attr(feature = "toml", doc = include_str!("../../../docs/scenes.md"))]
struct Manual;

/// The tutorial's steps build on each other, so they run as one program.
///
#[doc = concat!("```\n", include_str!("../../../docs/tutorial.rs"), "```")]
///
/// That program is the page's steps, line for line.
///
/// ```
/// let fence = "`".repeat(3);
/// let blocks = include_str!("../../../docs/tutorial.md").split(&fence);
/// let steps = blocks.filter_map(|block| block.strip_prefix("rust"));
/// let page = format!("fn main() {{{}}}", String::from_iter(steps));
/// let program = include_str!("../../../docs/tutorial.rs");
///
/// let [page, program] = [&page, program]
///     .map(|code| Vec::from_iter(code.lines().map(str::trim).filter(|line| !line.is_empty())));
/// assert_eq!(page, program);
/// ```
#[cfg(feature = "serde")]
struct Tutorial;
