//! No file panics the reader, or costs it more than its limits allow.

use std::fmt::Write;

use proptest::prelude::*;

use super::*;

#[track_caller]
fn check(text: &str, cause: &str) {
    let error = read(text).unwrap_err().to_string();
    assert!(error.contains(cause) && error.len() < 400, "{error:.500}");
}

/// Each of `depth` levels fills `width` slots with the next.
fn tower(depth: u32, width: u32) -> String {
    let mut text = "root = 'a'\nslots = 'a'\nplug.a = { domain = 'd0', root = 'x' }\n".to_owned();
    for level in 0..depth {
        let slots: Vec<_> =
            (0..width).filter(|_| level + 1 < depth).map(|it| format!("s{it}")).collect();
        writeln!(text, "[domain.d{level}]\nprimitive.x.operator = 'go'\nslots = {slots:?}")
            .unwrap();
        for slot in slots {
            writeln!(text, "plug.{slot} = {{ domain = 'd{}', root = 'x' }}", level + 1).unwrap();
        }
    }
    text
}

#[test]
fn sizes_and_depths_are_bounded() {
    check(&" ".repeat(DomainFile::MAX_BYTES + 1), "larger than 4 MiB");
    check(&format!("root = '{}'", "a".repeat(100_000)), "over 100 characters");
    check(&format!("watch = {}", "[".repeat(100_000)), "invalid TOML");
    check(&format!("watch = {}", "{a=".repeat(100_000)), "invalid TOML");
    check(&format!("{}b = 1", "a.".repeat(100_000)), "invalid TOML");
    assert_eq!(read(tower(16, 1)).unwrap().actions().len(), 16);
    check(&tower(17, 1), "over 16 deep");
    check(&tower(2_000, 1), "over 16 deep");
    check(&tower(16, 10), "copy over 64 MiB");
    check(&tower(3, 1).replace("'d2'", "'d0'"), "`d0` is plugged into itself");
}

#[test]
fn a_chain_of_many_tasks_is_read() {
    let mut text = "root = 't00000'\nprimitive.t20000.operator = 'go'\n[compound]\n".to_owned();
    for it in 0..20_000 {
        writeln!(text, "t{it:05}.method = {{ name = 'm', subtasks = 't{:05}' }}", it + 1).unwrap();
    }
    assert_eq!(read(text).unwrap().max_work(throng_htn::Limits::new(512, u16::MAX)), 20_001);
}

proptest! {
    #[test]
    fn a_spliced_file_is_read_or_refused_with_a_line(
        cut in 0..GUARD.len(), length in 0..30_usize, from in 0..GUARD.len(), copied in 0..30_usize,
    ) {
        let part = |start: usize, length: usize| start..GUARD.len().min(start + length);
        let mut text = GUARD.to_owned();
        text.replace_range(part(cut, length), &GUARD[part(from, copied)]);
        if let Err(error) = read(&text) {
            prop_assert!((1..=text.lines().count()).contains(&error.line.unwrap()), "{error}");
        }
    }
}
