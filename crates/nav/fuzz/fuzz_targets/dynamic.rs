//! Dynamic scenarios.
#![no_main]

use throng_nav_fuzz::{samples, target, trial};

target!(trial::dynamic, [samples::DYNAMIC]);
