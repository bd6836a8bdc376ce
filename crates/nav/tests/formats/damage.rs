//! Seeded corruption: a quick relative of the fuzz targets.

use crate::common::Random;
use crate::samples::{DYNAMIC, ISOMETRIC, MAP, NAMED_FILES, PLAIN, SCENARIO, TMJ, TMX};
use crate::support::variants;
use crate::trial::{self, Trial};

/// Random bytes mostly break the syntax; these get further.
const WORDS: [&str; 8] = ["0", "-", "9", "16385", "4294967295", "1e38", "\n", "\""];

fn damaged(original: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = original.to_vec();
    let place = usize::from(random.below(bytes.len() as u16));
    let word = WORDS[usize::from(random.below(WORDS.len() as u16))];
    let digit = (place..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).unwrap_or(place);
    match random.below(6) {
        0 => bytes[place] = random.bits() as u8,
        1 => bytes.insert(place, random.bits() as u8),
        2 => drop(bytes.remove(place)),
        3 => bytes.truncate(place),
        _ => drop(bytes.splice(digit..=digit, word.bytes())),
    }
    bytes
}

#[test]
fn damaged_files_give_a_sound_result_or_a_one_line_message() {
    let mut cases: Vec<(&str, Trial)> = vec![
        (MAP, trial::map),
        (PLAIN, trial::map),
        (SCENARIO, trial::scenario),
        (DYNAMIC, trial::dynamic),
        (NAMED_FILES[0].1, trial::named),
    ];
    if cfg!(feature = "tiled") {
        cases.extend([TMX, TMJ, ISOMETRIC].map(|text| (text, trial::map as Trial)));
        cases.extend(NAMED_FILES[1..].iter().map(|&(_, text)| (text, trial::named as Trial)));
    }
    let mut random = Random(3);
    for (text, trial) in cases {
        let mut refused = 0;
        for (name, original) in variants(text) {
            assert!(trial(&original), "{name}: {text}");
            refused += (0..15).filter(|_| !trial(&damaged(&original, &mut random))).count();
        }
        assert!(refused > 0, "no damage was noticed in {text}");
    }
}
