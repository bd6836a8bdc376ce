//! A line of the report.

use throng_benches::{Row, Score, Spread, Target, Timing};

/// A measured row, or the mean of several.
pub struct Line {
    pub name: String,
    pub unit: &'static str,
    pub timings: Vec<Timing>,
    pub score: Option<Score>,
    pub target: Option<Target>,
}

impl Line {
    /// The row's own line, and then that of its second baseline.
    pub fn all_of(row: &Row, timings: &[Timing]) -> Vec<Self> {
        let line = |name: &String, baseline, target| {
            let score = Score::new(timings, baseline);
            Self { name: name.clone(), unit: row.unit, timings: timings.to_vec(), score, target }
        };
        let aside = row.aside.as_ref().map(|(name, baseline)| line(name, *baseline, None));
        [line(&row.name, row.baseline, Some(row.target))].into_iter().chain(aside).collect()
    }

    /// The ratio that this very line has to reach.
    pub fn own_target(&self) -> Option<f64> {
        match self.target? {
            Target::Ratio(ratio) => Some(ratio),
            Target::Mean(..) => None,
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        let ratio = self.score?.ratio.median;
        match self.own_target() {
            Some(target) if ratio >= target => Some(Verdict::Met),
            _ if ratio < 1.0 => Some(Verdict::Lost),
            Some(_) => Some(Verdict::Missed),
            None => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Verdict {
    Met,
    /// Faster than the baseline, but short of the target.
    Missed,
    /// Short of the target, and slower than the baseline.
    Lost,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Missed => "missed",
            Self::Lost => "lost",
        }
    }
}

/// Adds a line after each group of rows that share a target, if all of them have a score.
pub fn with_means(measured: Vec<Line>, rows: &[Row]) -> Vec<Line> {
    let mut lines = Vec::<Line>::new();
    for line in measured {
        let (target, unit) = (line.target, line.unit);
        lines.push(line);
        let Some(Target::Mean(name, ratio)) = target else { continue };
        let group = lines.iter().filter(|line| line.target == target);
        let scores: Vec<_> = group.filter_map(|line| line.score).collect();
        if scores.len() == rows.iter().filter(|row| Some(row.target) == target).count() {
            let mean = Spread::geometric_mean(&Vec::from_iter(scores.iter().map(|it| it.ratio)));
            let (score, target) =
                (Some(Score { ratio: mean, ..scores[0] }), Some(Target::Ratio(ratio)));
            lines.push(Line { name: name.into(), unit, timings: Vec::new(), score, target });
        }
    }
    lines
}

/// Three significant digits, or all those before the point.
pub fn figure(value: f64) -> String {
    let decimals = [99.95, 9.995].iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimals$}")
}
