//! Numbers and names as the panels write them.

use std::fmt::{self, Display, Write};

use thousands::Separable;

pub(crate) fn count(number: impl Display) -> String {
    number.separate_with_commas()
}

/// With the noun for one or for many.
pub(crate) fn count_of(number: usize, [one, many]: [&str; 2]) -> String {
    format!("{} {}", count(number), if number == 1 { one } else { many })
}

pub(crate) fn seconds(seconds: f32) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}

/// The first `most` characters. The rest is never formatted, so a huge value costs no more.
pub(crate) fn abridged(value: impl Display, most: usize) -> String {
    struct Bounded(String, usize);

    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().try_for_each(|character| {
                self.1 = self.1.checked_sub(1).ok_or(fmt::Error)?;
                self.0.write_char(character)
            })
        }
    }

    let mut bounded = Bounded(String::new(), most);
    if write!(bounded, "{value}").is_err() {
        bounded.0.push('…');
    }
    bounded.0
}

/// A Rust name without the modules of any type in it. A closure keeps its function.
pub(crate) fn short_name(name: &str) -> String {
    let name = name.replace("::{{closure}}", " (closure)");
    let paths = name.split_inclusive(['<', '(', '[', ' ', '&']);
    paths.map(|path| path.rsplit_once("::").map_or(path, |(_, last)| last)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_their_modules() {
        assert_eq!(short_name("a::b::Res<c::Gold, d::e::Silver>"), "Res<Gold, Silver>");
        assert_eq!(short_name("game::set_up::{{closure}}"), "set_up (closure)");
        assert_eq!(short_name("npc.walk"), "npc.walk");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!([abridged("größer", 4), abridged("groß", 4)], ["größ…", "groß"]);
    }
}
