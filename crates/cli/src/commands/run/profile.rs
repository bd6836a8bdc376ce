//! The time of each system over a run, for `--profile`.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::tick_times::milliseconds;

#[derive(Default)]
pub(super) struct Profile {
    ticks: u64,
    /// In the order of the tick.
    systems: Vec<Tally>,
}

struct Tally {
    name: &'static str,
    total: Duration,
    most: Duration,
}

/// The field names are the JSON keys.
#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Row {
    name: &'static str,
    mean_ms: f64,
    max_ms: f64,
    share: f64,
}

impl Profile {
    pub(super) fn add(&mut self, times: impl IntoIterator<Item = (&'static str, Duration)>) {
        self.ticks += 1;
        for (index, (name, time)) in times.into_iter().enumerate() {
            match self.systems.get_mut(index) {
                Some(tally) => {
                    (tally.total, tally.most) = (tally.total + time, tally.most.max(time))
                }
                None => self.systems.push(Tally { name, total: time, most: time }),
            }
        }
    }

    /// The slowest first.
    pub(super) fn rows(&self) -> Vec<Row> {
        let whole: Duration = self.systems.iter().map(|tally| tally.total).sum();
        let row = |&Tally { name, total, most }| Row {
            name,
            mean_ms: milliseconds(total) / self.ticks as f64,
            max_ms: milliseconds(most),
            share: total.div_duration_f64(whole.max(Duration::from_nanos(1))),
        };
        let mut rows: Vec<_> = self.systems.iter().map(row).collect();
        rows.sort_by(|one, other| other.mean_ms.total_cmp(&one.mean_ms));
        rows
    }
}

pub(super) fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Row]) -> fmt::Result {
    write!(f, "\n\n{:>9} {:>9} {:>6}  system", "mean ms", "max ms", "share")?;
    rows.iter().try_for_each(|Row { name, mean_ms, max_ms, share }| {
        write!(f, "\n{mean_ms:>9.4} {max_ms:>9.4} {:>5.1}%  {name}", share * 100.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_give_the_mean_the_peak_and_the_share_with_the_slowest_first() {
        let mut profile = Profile::default();
        for [sense, walk] in [[3, 2], [1, 10]].map(|tick| tick.map(Duration::from_millis)) {
            profile.add([("sense", sense), ("walk", walk)]);
        }
        let walk = Row { name: "walk", mean_ms: 6.0, max_ms: 10.0, share: 0.75 };
        let sense = Row { name: "sense", mean_ms: 2.0, max_ms: 3.0, share: 0.25 };
        assert_eq!(profile.rows(), [walk, sense]);
    }
}
