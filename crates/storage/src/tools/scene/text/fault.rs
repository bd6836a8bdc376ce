//! Mistakes in a text, and where they are.

use std::fmt::Display;

use toml::Spanned;
use toml::de::DeValue;

use crate::SceneError;
use crate::encoding::error::ValueError;

pub(super) struct Fault {
    /// In bytes.
    pub(super) offset: usize,
    pub(super) cause: String,
}

impl Fault {
    pub(super) fn at<T>(place: &Spanned<T>, cause: impl Display) -> Self {
        Self { offset: place.span().start, cause: cause.to_string() }
    }

    /// Points at the field or the item of `value` that the error is about.
    pub(super) fn within(name: &str, mut value: &Spanned<DeValue<'_>>, error: &ValueError) -> Self {
        // The path of an unknown field ends at its struct, and the cause names it.
        let named = error.cause().split("field `").nth(1).and_then(|it| it.split('`').next());
        for step in error.steps().chain(named) {
            let index = step.trim_matches(['[', ']']).parse::<usize>().ok();
            let inner = value.get_ref().get(step).or_else(|| value.get_ref().get(index?));
            value = inner.unwrap_or(value);
        }
        let hint = if error.cause().contains("expected unit") { "; write `{}`" } else { "" };
        Self::at(value, format_args!("`{name}`: {error}{hint}"))
    }

    pub(super) fn of_syntax(error: &toml::de::Error, text: &str) -> Self {
        let span = error.span().unwrap_or_default();
        let cause = match (error.message(), text.get(span.clone())) {
            ("duplicate key", Some(key)) => {
                let before = text[..span.start].trim_end_matches([' ', '\t']);
                let what = if before.ends_with('[') { "the label " } else { "" };
                format!("{what}`{key}` is repeated")
            }
            (message, _) => {
                // What a word processor puts in looks right on the screen.
                let line = text.get(span.start..).and_then(|it| it.lines().next()).unwrap_or("");
                let is_odd =
                    |&it: &char| !it.is_ascii() && it.is_whitespace() || "‘’“”".contains(it);
                let hint = line.chars().find(is_odd).map(|it| {
                    format!("; replace U+{:04X} by a plain space or quote", u32::from(it))
                });
                format!("it is not valid TOML: {message}{}", hint.unwrap_or_default())
            }
        };
        Self { offset: span.start, cause }
    }

    pub(super) fn in_text(self, text: &str) -> SceneError {
        // The end of the file counts as its last line.
        let before = text.trim_end().bytes().take(self.offset);
        SceneError::Text { line: 1 + before.filter(|&it| it == b'\n').count(), cause: self.cause }
    }
}

/// Says that `name` is no known `kind`, and which of `known` is nearest to it, if any is near.
pub(super) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    /// The distance takes time in the product of two lengths.
    const COMPARED: usize = 100;
    let folded = |name: &str| name.chars().take(COMPARED).collect::<String>().to_lowercase();
    let wanted = folded(name);
    let nearest = known.map(|it| (strsim::osa_distance(&wanted, &folded(it)), it)).min();
    match nearest.filter(|it| it.0 <= wanted.chars().count() / 2) {
        Some((_, nearest)) => format!("unknown {kind} `{name}`; the nearest is `{nearest}`"),
        None => format!("unknown {kind} `{name}`"),
    }
}
