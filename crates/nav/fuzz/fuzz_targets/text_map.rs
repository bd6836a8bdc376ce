//! Moving AI maps and plain grids.
#![no_main]

use throng_nav_fuzz::{samples, target, trial};

target!(trial::map, [samples::MAP, samples::PLAIN]);
