//! How long a run is.

use throng_scenarios::ScenarioName;

use crate::arguments::RunArguments;
use crate::error::Error;

pub(crate) struct Length {
    pub(crate) ticks: u64,
    /// No length was asked for, so the run ends with its scenario.
    pub(crate) may_end_early: bool,
}

impl Length {
    pub(crate) fn of(scenario: ScenarioName, arguments: &RunArguments) -> Result<Self, Error> {
        let asked = match (arguments.days, scenario.ticks_per_day()) {
            (None, _) => arguments.ticks,
            (Some(days), Some(ticks_per_day)) => Some(u64::from(days) * ticks_per_day),
            (Some(_), None) => {
                return Err(Error::Usage(format!("`{scenario}` has no days; use --ticks")));
            }
        };
        let (ticks, warmup) = (asked.unwrap_or(scenario.usual_ticks()), arguments.warmup);
        if warmup > 0 && warmup >= ticks {
            return Err(Error::Usage(format!(
                "--warmup {warmup} leaves none of the {ticks} ticks to measure; the warm-up is a part \
                 of the ticks, so make it smaller than they are"
            )));
        }
        Ok(Self { ticks, may_end_early: asked.is_none() })
    }
}
