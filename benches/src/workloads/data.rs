//! The public Moving AI maps and scenarios, which are not part of the project.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use throng_nav::{Grid, ScenarioRow, parse_grid, read_scenario};

pub(super) fn map(name: &str) -> Result<Grid, Box<dyn Error>> {
    read_map("movingai", name)
}

/// One of the multi-agent path finding benchmark.
pub(super) fn mapf_map(name: &str) -> Result<Grid, Box<dyn Error>> {
    read_map("mapf", name)
}

fn read_map(set: &str, name: &str) -> Result<Grid, Box<dyn Error>> {
    let file = folder(set).join(format!("{name}.map"));
    let bytes = fs::read(&file).map_err(|error| {
        format!("cannot read {}: {error}; set THRONG_DATA to the data's folder", file.display())
    })?;
    Ok(parse_grid(&bytes, &file)?)
}

pub(super) fn scenario(map: &str) -> Result<Vec<ScenarioRow>, Box<dyn Error>> {
    Ok(read_scenario(folder("movingai").join(format!("{map}.map.scen")))?)
}

fn folder(set: &str) -> PathBuf {
    let data = env::var_os("THRONG_DATA").map_or(PathBuf::from("../shared/data"), PathBuf::from);
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(data).join(set)
}
