//! Fitting words, and writing numbers.

use std::time::Duration;

use thousands::Separable;

/// Breaks `text` at spaces. A word that is wider than `room` has a line to itself.
pub(crate) fn wrap(text: &str, room: f32, width_of: impl Fn(&str) -> f32) -> Vec<&str> {
    let (mut lines, mut start, mut end, mut width) = (Vec::new(), 0, 0, 0.0);
    let space = width_of(" ");
    for word in text.split_inclusive(' ') {
        let word_width = width_of(word.trim_end());
        if end > start && width + word_width > room {
            lines.push(text[start..end].trim_end());
            (start, width) = (end, 0.0);
        }
        end += word.len();
        width += word_width + space;
    }
    lines.push(&text[start..]);
    lines
}

pub(crate) fn elide(text: &str, room: f32, width_of: impl Fn(&str) -> f32) -> String {
    if width_of(text) <= room {
        return text.to_owned();
    }
    let mut width = width_of("…");
    let fitting = text.chars().take_while(|letter| {
        width += width_of(letter.encode_utf8(&mut [0; 4]));
        width <= room
    });
    fitting.chain(['…']).collect()
}

pub(crate) fn count(number: impl Separable) -> String {
    number.separate_with_commas()
}

/// A number of things, such as `1 chunk` or `2,000 chunks`.
pub(crate) fn count_of(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

pub(crate) fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

pub(crate) fn short_time(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        micros @ ..999.5 => format!("{micros:.0} µs"),
        micros => format!("{:.1} ms", micros / 1e3),
    }
}

/// Minutes and seconds.
pub(crate) fn clock(tick: u64, ticks_per_second: u32) -> String {
    let seconds = tick / u64::from(ticks_per_second);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn letters(text: &str) -> f32 {
        text.chars().count() as f32
    }

    #[test]
    fn text_is_fitted_without_losing_a_word_unmarked() {
        assert_eq!(
            wrap("go to the assembly point", 5.0, letters),
            ["go to", "the", "assembly", "point"]
        );
        assert_eq!([4.0, 3.0, -1.0].map(|room| elide("café", room, letters)), ["café", "ca…", "…"]);
    }

    #[test]
    fn numbers_are_easy_to_read() {
        assert_eq!(
            [0, 999, 1000, 100_000, 1_234_567].map(count),
            ["0", "999", "1,000", "100,000", "1,234,567"]
        );
        assert_eq!([999, 1000].map(Duration::from_micros).map(short_time), ["999 µs", "1.0 ms"]);
        assert_eq!(clock(1979, 30), "1:05");
    }
}
