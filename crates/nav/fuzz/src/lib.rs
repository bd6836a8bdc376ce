//! What the fuzz targets share. The samples and the checks are those of the tests.

#[path = "../../tests/formats/samples.rs"]
pub mod samples;
#[path = "../../tests/formats/trial.rs"]
pub mod trial;

use std::fs;
use std::path::Path;

/// Defines a target that runs a [`trial::Trial`], starting from some samples.
#[macro_export]
macro_rules! target {
    ($trial:expr, $seeds:expr) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::write_seeds(env!("CARGO_BIN_NAME"), $trial, &$seeds),
            |input: &[u8]| {
                $trial(input);
            }
        );
    };
}

/// The fuzzer reads its corpus after this.
pub fn write_seeds(target: &str, trial: trial::Trial, seeds: &[&str]) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (index, seed) in seeds.iter().enumerate() {
        assert!(trial(seed.as_bytes()), "this seed is refused: {seed}");
        fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}
