//! Patch files, tilesets and templates.
#![no_main]

use throng_nav_fuzz::{samples, target, trial};

target!(trial::named, samples::NAMED_FILES.map(|(_, text)| text));
