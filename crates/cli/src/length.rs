//! How long a run is.

use throng_scenarios::Scenario;

use crate::arguments::RunArguments;
use crate::error::Error;

pub(crate) struct Length {
    pub(crate) ticks: u64,
    /// No length was asked for, so the run ends with its scenario.
    pub(crate) may_end_early: bool,
}

impl Length {
    pub(crate) fn of<S: Scenario>(arguments: &RunArguments) -> Result<Self, Error> {
        let asked = match (arguments.days, S::TICKS_PER_DAY) {
            (None, _) => arguments.ticks,
            (Some(days), Some(ticks_per_day)) => Some(u64::from(days) * ticks_per_day),
            (Some(_), None) => {
                return Err(Error::Usage(format!("`{}` has no days; use --ticks", S::NAME)));
            }
        };
        let (ticks, warmup) = (asked.unwrap_or(S::USUAL_TICKS), arguments.warmup);
        if warmup > 0 && warmup >= ticks {
            return Err(Error::Usage(format!(
                "--warmup {warmup} leaves none of the {ticks} ticks to measure; the warm-up is a part \
                 of the ticks, so make it smaller than they are"
            )));
        }
        Ok(Self { ticks, may_end_early: asked.is_none() })
    }
}
