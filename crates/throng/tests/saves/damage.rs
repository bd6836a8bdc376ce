//! A damaged file gives an error that names the cause, and leaves the world as it was.

use throng::LoadError;

use crate::frame::{HEADER, body_of, framed, header};
use crate::game::schema;
use crate::support::{check_refused, small_save};
use crate::trial::Trial;

#[test]
fn other_files_are_not_taken_for_saves() {
    for bytes in [&b""[..], b"x", b"type octile\nheight 512\nwidth 512\n", b"THRONG\n", &[0; 99]] {
        let error = check_refused(bytes, &schema(), "not a Throng save");
        assert!(matches!(error, LoadError::NotASave));
    }
}

#[test]
fn a_save_that_is_cut_anywhere_is_truncated() {
    let (save, schema) = (small_save(), schema());
    for length in 1..save.len() {
        let error = check_refused(&save[..length], &schema, "truncated");
        assert!(matches!(error, LoadError::Truncated));
    }
}

#[test]
fn a_flipped_bit_is_noticed_in_any_byte() {
    let (save, schema) = (small_save(), schema());
    for position in 0..save.len() {
        let mut damaged = save.clone();
        damaged[position] ^= 1 << (position % 8);
        let cause = match position {
            ..8 => "not a Throng save",
            8..HEADER => "corrupt: the checksum of its header",
            _ => "corrupt: the checksum of its contents",
        };
        check_refused(&damaged[..], &schema, cause);
    }
}

#[test]
fn an_unknown_format_version_is_named() {
    let error = check_refused(&header(3, 0)[..], &schema(), "format version 3");
    assert!(matches!(error, LoadError::NewerFormat(3)));
    check_refused(&header(0, 0)[..], &schema(), "no format version 0");
}

#[test]
fn an_absurd_length_in_the_header_is_not_allocated() {
    check_refused(&header(1, 1 << 60)[..], &schema(), "limit of 17179869184 bytes");
    check_refused(&header(1, 1 << 60)[..], &schema().memory_limit(u64::MAX), "truncated");
    check_refused(&small_save()[..], &schema().memory_limit(100), "limit of 100 bytes");
}

#[test]
fn damage_behind_correct_checksums_gives_an_error_or_a_sound_world() {
    check_damage(1, include_bytes!("fixtures/version-1.save"));
    check_damage(2, &small_save());
}

fn check_damage(version: u32, save: &[u8]) {
    let trial = Trial::new();
    let mut state = 0x5EED_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut sound = 0;
    for _ in 0..400 {
        let mut body = body_of(save).to_vec();
        for _ in 0..=below(2) {
            let position = below(body.len());
            match below(8) {
                0 => _ = body.remove(position),
                1 => body.insert(position, below(256) as u8),
                2 => body[position] = below(256) as u8,
                3 | 4 => body[position] ^= 1 << below(8),
                _ => body[position] = below(8) as u8,
            }
        }
        sound += usize::from(trial.run(&framed(version, &body)));
    }
    assert!((20..380).contains(&sound), "{sound} loaded, so one outcome is hardly tested");
}
