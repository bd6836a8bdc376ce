//! What must hold for any bytes at all. The fuzz targets check the same.

use std::io;
use std::path::Path;

use throng_nav::{
    Cell, DynamicCommand, MapOptions, ReadError, parse_dynamic_scenario, parse_map, parse_scenario,
};

use crate::samples::{DYNAMIC, NAMED_FILES, TMJ, TMX};

/// Reads `bytes` in some role, and returns whether they were accepted.
pub type Trial = fn(&[u8]) -> bool;

pub fn map(bytes: &[u8]) -> bool {
    check_level(bytes, named_file)
}

pub fn scenario(bytes: &[u8]) -> bool {
    parse_scenario(bytes, "a").map_err(check_error).is_ok()
}

pub fn dynamic(bytes: &[u8]) -> bool {
    check_dynamic(bytes, named_file)
}

/// Puts `bytes` in the place of each file that the samples name.
pub fn named(bytes: &[u8]) -> bool {
    let instead = |extensions: [&'static str; 2]| {
        move |file: &Path| match file.extension() {
            Some(it) if extensions.iter().any(|&extension| it == extension) => Ok(bytes.to_vec()),
            _ => named_file(file),
        }
    };
    check_dynamic(DYNAMIC.as_bytes(), |_| Ok(bytes.to_vec()))
        | check_level(TMX.as_bytes(), instead(["tsx", "tsj"]))
        | check_level(TMJ.as_bytes(), instead(["tx", "tj"]))
}

fn named_file(file: &Path) -> io::Result<Vec<u8>> {
    let found = NAMED_FILES.iter().find(|(name, _)| file == Path::new(name));
    Ok(found.ok_or(io::ErrorKind::NotFound)?.1.into())
}

fn check_level(bytes: &[u8], load: impl FnMut(&Path) -> io::Result<Vec<u8>>) -> bool {
    let level = parse_map(bytes, "a", &MapOptions::default(), load).map_err(check_error);
    let Ok(level) = level else { return false };
    for marker in &level.markers {
        let (Cell { x, y }, (first, last)) = (marker.cell, marker.corners);
        assert!(level.grid.is_open(marker.cell) && level.grid.contains(last), "{marker:?}");
        assert!((first.x..=last.x).contains(&x) && (first.y..=last.y).contains(&y), "{marker:?}");
    }
    true
}

fn check_dynamic(bytes: &[u8], load: impl FnMut(&Path) -> io::Result<Vec<u8>>) -> bool {
    let scenario = parse_dynamic_scenario(bytes, "a", load).map_err(check_error);
    let Ok(scenario) = scenario else { return false };
    for command in scenario.commands {
        if let DynamicCommand::Stamp { patch, corner: Cell { x, y } } = command {
            let patch = &scenario.patches[patch];
            let last = Cell::new(x + patch.width() - 1, y + patch.height() - 1);
            assert!(scenario.grid.contains(last), "{command:?}");
        }
    }
    true
}

fn check_error(error: ReadError) {
    let message = error.cause.to_string();
    assert!(!message.contains(char::is_control), "{message:?} is not one clean line");
    assert_ne!(error.line, Some(0), "{message}");
}
