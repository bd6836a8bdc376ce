//! From times to ratios.

use crate::{Baseline, Engine};

/// The times of one way of one engine.
#[derive(Clone, Debug)]
pub struct Timing {
    /// Whose they are.
    pub engine: Engine,
    /// The API that it used.
    pub way: &'static str,
    /// Nanoseconds for an operation, in each round.
    pub rounds: Vec<f64>,
}

impl Timing {
    /// The quartiles of the rounds.
    pub fn nanoseconds(&self) -> Spread {
        Spread::of(self.rounds.iter().copied())
    }

    /// The timing with the lowest median among those of the engines that count.
    pub fn fastest(timings: &[Self], counts: impl Fn(Engine) -> bool) -> Option<&Self> {
        let counted = timings.iter().filter(|timing| counts(timing.engine));
        counted.min_by(|a, b| a.nanoseconds().median.total_cmp(&b.nanoseconds().median))
    }
}

/// A median between its quartiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// The lower quartile.
    pub low: f64,
    /// The median.
    pub median: f64,
    /// The upper quartile.
    pub high: f64,
}

impl Spread {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<_> = values.collect();
        sorted.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| {
            let rank = (sorted.len() - 1) as f64 * f64::from(quarter) / 4.0;
            let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
            below + (above - below) * rank.fract()
        });
        Self { low, median, high }
    }

    /// The geometric mean of each of the three figures.
    pub fn geometric_mean(spreads: &[Self]) -> Self {
        let mean = |figure: fn(&Self) -> f64| {
            (spreads.iter().map(|it| figure(it).ln()).sum::<f64>() / spreads.len() as f64).exp()
        };
        Self { low: mean(|it| it.low), median: mean(|it| it.median), high: mean(|it| it.high) }
    }
}

/// How Throng did against a row's baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The fastest engine of the baseline.
    pub rival: Engine,
    /// Its time divided by ours, round by round.
    pub ratio: Spread,
}

impl Score {
    /// `None` if the baseline was not timed, as in a build without the peers.
    pub fn new(timings: &[Timing], baseline: Baseline) -> Option<Self> {
        // The best of each round would favour whoever has more ways, by noise alone.
        let ours = Timing::fastest(timings, |engine| engine == Engine::Throng)?;
        let theirs = Timing::fastest(timings, |engine| baseline.counts(engine))?;
        let ratios = theirs.rounds.iter().zip(&ours.rounds).map(|(theirs, ours)| theirs / ours);
        Some(Self { rival: theirs.engine, ratio: Spread::of(ratios) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timings() -> Vec<Timing> {
        [
            (Engine::Throng, [1.0, 2.0, 4.0]),
            (Engine::Bevy, [0.5, 30.0, 30.0]),
            (Engine::Hecs, [9.0, 9.0, 9.0]),
            (Engine::Hecs, [5.0, 6.0, 8.0]),
            (Engine::Shipyard, [0.5, 1.0, 2.0]),
        ]
        .map(|(engine, rounds)| Timing { engine, way: "", rounds: rounds.to_vec() })
        .to_vec()
    }

    #[test]
    fn the_ratio_is_to_the_best_archetype_peer_within_each_round() {
        let ratio = Spread { low: 2.5, median: 3.0, high: 4.0 };
        let score = Score::new(&timings(), Baseline::ArchetypePeers);
        assert_eq!(score, Some(Score { rival: Engine::Hecs, ratio }));
    }

    #[test]
    fn a_named_baseline_replaces_the_peers() {
        let against = |engines| Score::new(&timings(), Baseline::Engines(engines));
        assert_eq!(against(&[Engine::Shipyard]).unwrap().ratio.median, 0.5);
        assert_eq!(against(&[Engine::Other("absent")]), None);
    }

    #[test]
    fn the_mean_of_ratios_is_geometric() {
        let spreads = [10.0, 1000.0].map(|it| Spread { low: it, median: it, high: it });
        assert!((Spread::geometric_mean(&spreads).median - 100.0).abs() < 1e-9);
    }
}
