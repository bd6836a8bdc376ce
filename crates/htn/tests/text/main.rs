//! Domains that are read from text.

mod hostile;
mod meaning;
mod mistakes;

use throng_htn::{Domain, DomainBuilder, DomainFile, FileError, Primitive, Vocabulary};

const GUARD: &str = include_str!("guard.toml");

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Guard {
    sees_thief: bool,
    fatigue: u8,
    post: u8,
}

type GuardDomain = Domain<Guard, &'static str, u8>;

fn sweeping() -> DomainBuilder<Guard, &'static str, u8> {
    Domain::builder().primitive(Primitive::new("sweep", "broom"))
}

fn vocabulary() -> Vocabulary<Guard, &'static str, u8> {
    Vocabulary::<Guard, _, _>::new()
        .condition("sees a thief", |guard| guard.sees_thief)
        .condition("tired", |guard| guard.fatigue > 4)
        .condition_with("is there", |guard, post| guard.post == post)
        .effect("tire", |guard| guard.fatigue += 1)
        .effect("rest", |guard| guard.fatigue /= 2)
        .effect_with("arrive", |guard, post| guard.post = post)
        .argument("next post", |guard, _| guard.post + 1)
        .argument("same post", |guard, _| guard.post)
        .score("fatigue", |guard| guard.fatigue.into())
        .watch("post", |guard| guard.post)
        .operator("go", "legs")
        .operator("grab", "hands")
        .operator("sit", "chair")
        .domain("sweeping", sweeping())
}

fn read(text: impl AsRef<[u8]>) -> Result<GuardDomain, FileError> {
    vocabulary().read(&DomainFile::new("guard.toml", text)?)
}

/// The guard's file with the first `from` replaced.
#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(GUARD.contains(from), "the file has no `{from}`");
    GUARD.replacen(from, to, 1)
}
