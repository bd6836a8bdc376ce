//! The options of `throng run`, and the length that they give a run.

use std::path::PathBuf;

use clap::Args;
use throng_scenarios::{CrowdOptions, ScenarioName};

use crate::error::Error;

#[derive(Args)]
#[command(mut_arg("scenario", |it| it.required_unless_present("load")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub(super) crowd: CrowdOptions,

    /// How many ticks to run; 30 are a simulated second [default: the scenario's own]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,

    /// How many days to run: 18,000 ticks each in `school`, and 7,200 in `hospital`
    #[arg(long, value_name = "N", conflicts_with = "ticks")]
    days: Option<u32>,

    /// Leave the first N of the ticks out of the tick times, the moving share and the jams
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) warmup: u64,

    /// Print the summary as one JSON object
    #[arg(long)]
    pub(super) json: bool,

    /// Write every agent's cell and action after every tick, as CSV
    #[arg(long, value_name = "FILE")]
    pub(super) dump: Option<PathBuf>,

    /// Draw the map and the crowd after the last tick
    #[arg(long, value_name = "FILE")]
    pub(super) png: Option<PathBuf>,

    /// Draw where solid agents were held up after the warm-up, in place of the crowd
    #[arg(long, requires = "png")]
    pub(super) jams: bool,

    /// Add the time of each system to the summary
    #[arg(long)]
    pub(super) profile: bool,

    /// Write the state after the last tick, with the map
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
}

pub(super) struct Length {
    pub(super) ticks: u64,
    /// No length was asked for, so the run ends with its scenario.
    pub(super) may_end_early: bool,
}

impl Arguments {
    pub(super) fn length(&self, scenario: ScenarioName) -> Result<Length, Error> {
        let asked = match (self.days, scenario.ticks_per_day()) {
            (None, _) => self.ticks,
            (Some(days), Some(ticks_per_day)) => Some(u64::from(days) * ticks_per_day),
            (Some(_), None) => {
                return Err(Error::Usage(format!("`{scenario}` has no days; use --ticks")));
            }
        };
        let (ticks, warmup) = (asked.unwrap_or(scenario.usual_ticks()), self.warmup);
        if warmup > 0 && warmup >= ticks {
            return Err(Error::Usage(format!(
                "--warmup {warmup} leaves none of the {ticks} ticks to measure; the warm-up is a part \
                 of the ticks, so make it smaller than they are"
            )));
        }
        Ok(Length { ticks, may_end_early: asked.is_none() })
    }
}
