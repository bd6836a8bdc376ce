//! The ratios as bars on a logarithmic axis. They start at 1, so losses point left.

use std::error::Error;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::line::{Line, figure};

const WIDTH: u32 = 1040;
const BAR_PITCH: u32 = 22;
const TITLES: u32 = 56;
const AXIS: u32 = 28;
const GREEN: RGBColor = RGBColor(86, 180, 140);
const RED: RGBColor = RGBColor(213, 80, 60);

pub fn svg(build: &str, lines: &[Line]) -> Result<String, Box<dyn Error>> {
    let bars: Vec<_> = lines.iter().filter_map(|line| Some((line, line.score?))).collect();
    let ends = bars.iter().flat_map(|(_, score)| [score.ratio.low, score.ratio.high]);
    let (least, most) = ends.fold((1.0, 1.0), |(least, most), it| (it.min(least), it.max(most)));
    let (left, right) = (least / 1.5, most * 1.5);

    let mut svg = String::new();
    let height = TITLES + BAR_PITCH * bars.len() as u32 + AXIS;
    let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    page.fill(&WHITE)?;
    let title = format!("The baseline's time divided by Throng's ({build})");
    page.draw_text(&title, &text(20, HPos::Left), (12, 16))?;
    let key = "Throng is faster where a bar points right. Lines are quartiles.";
    page.draw_text(key, &text(15, HPos::Left), (12, 38))?;

    let mut chart = ChartBuilder::on(&page)
        .margin_top(TITLES)
        .margin_left(300)
        .margin_right(230)
        .x_label_area_size(AXIS)
        .build_cartesian_2d((left..right).log_scale(), bars.len() as f64..0.0)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .x_max_light_lines(0)
        .x_label_formatter(&|ratio| format!("{ratio}×"))
        .label_style(("sans-serif", 15))
        .draw()?;

    let plot = chart.plotting_area();
    for (index, (line, score)) in bars.iter().enumerate() {
        let (y, ratio) = (index as f64 + 0.5, score.ratio);
        let bar = [(1.0, y - 0.35), (ratio.median, y + 0.35)];
        plot.draw(&Rectangle::new(bar, if ratio.median < 1.0 { RED } else { GREEN }.filled()))?;
        plot.draw(&PathElement::new([(ratio.low, y), (ratio.high, y)], BLACK))?;
        let [(left, y), (right, _)] = [left, right].map(|x| plot.map_coordinate(&(x, y)));
        page.draw_text(&line.name, &text(15, HPos::Right), (left - 8, y))?;
        page.draw_text(
            &format!("{}×", figure(ratio.median)),
            &text(15, HPos::Right),
            (right + 52, y),
        )?;
        page.draw_text(score.rival.name(), &text(15, HPos::Left), (right + 62, y))?;
    }
    page.present()?;
    drop((chart, page));
    Ok(svg)
}

fn text(size: u32, alignment: HPos) -> TextStyle<'static> {
    TextStyle::from(("sans-serif", size)).pos(Pos::new(alignment, VPos::Center))
}
