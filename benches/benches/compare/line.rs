//! A line of the report.

use throng_benches::{Row, Score, Spread, Timing};

/// A measured row, or the mean of several.
pub struct Line {
    pub name: String,
    pub unit: &'static str,
    pub timings: Vec<Timing>,
    pub score: Option<Score>,
    /// The name of the mean that it counts towards.
    mean: Option<&'static str>,
}

impl Line {
    /// The row's own line, and then that of its second baseline.
    pub fn all_of(row: &Row, timings: &[Timing]) -> Vec<Self> {
        let line = |name: &String, baseline, mean| {
            let score = Score::new(timings, baseline);
            Self { name: name.clone(), unit: row.unit, timings: timings.to_vec(), score, mean }
        };
        let aside = row.aside.as_ref().map(|(name, baseline)| line(name, *baseline, None));
        [line(&row.name, row.baseline, row.mean)].into_iter().chain(aside).collect()
    }
}

/// Adds a line after each group of rows that share a mean, if all of them have a score.
pub fn with_means(measured: Vec<Line>, rows: &[Row]) -> Vec<Line> {
    let mut lines = Vec::<Line>::new();
    for line in measured {
        let (mean, unit) = (line.mean, line.unit);
        lines.push(line);
        let Some(name) = mean else { continue };
        let group = lines.iter().filter(|line| line.mean == mean);
        let scores: Vec<_> = group.filter_map(|line| line.score).collect();
        if scores.len() == rows.iter().filter(|row| row.mean == mean).count() {
            let ratio = Spread::geometric_mean(&Vec::from_iter(scores.iter().map(|it| it.ratio)));
            let score = Some(Score { ratio, ..scores[0] });
            lines.push(Line { name: name.into(), unit, timings: Vec::new(), score, mean: None });
        }
    }
    lines
}

/// Three significant digits, or all those before the point.
pub fn figure(value: f64) -> String {
    let decimals = [99.95, 9.995].iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimals$}")
}
