//! The report as a Markdown table, aligned so that it also reads well in a terminal.

use throng_benches::{Engine, Timing};

use crate::line::{Line, figure};

pub fn markdown(lines: &[Line]) -> String {
    let engines = Engine::ECS.map(Engine::name);
    let header = [&["Workload", "Per"][..], &engines, &["Against", "Ratio"]].concat();
    let mut rows = vec![header.into_iter().map(String::from).collect()];
    rows.extend(lines.iter().map(cells));

    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let padded = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("| {cell:width$} "));
        cells.chain(["|\n".into()]).collect::<String>()
    };
    rows.iter().map(padded).collect()
}

fn cells(line: &Line) -> Vec<String> {
    let time = |engine| {
        let timing = Timing::fastest(&line.timings, |other| other == engine)?;
        Some(duration(timing.nanoseconds().median))
    };
    // A baseline with no column of its own has its time beside its name.
    let against = line.score.map(|score| match (score.rival, time(score.rival)) {
        (Engine::Other(name), Some(time)) => format!("{name}: {time}"),
        (rival, _) => rival.name().into(),
    });
    let ratio = line.score.map(|score| {
        let [low, median, high] =
            [score.ratio.low, score.ratio.median, score.ratio.high].map(figure);
        format!("{median} ({low}–{high})")
    });

    let figures = Engine::ECS.map(time).into_iter().chain([against, ratio]);
    let figures = figures.map(|cell| cell.unwrap_or("–".into()));
    [line.name.clone(), line.unit.into()].into_iter().chain(figures).collect()
}

/// Nanoseconds go without a unit.
fn duration(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e4 => figure(nanoseconds),
        ..1e6 => format!("{} µs", figure(nanoseconds / 1e3)),
        _ => format!("{} ms", figure(nanoseconds / 1e6)),
    }
}
