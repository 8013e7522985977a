//! The sweep over thread counts, as a chart.

use crate::Result;
use plotters::prelude::*;

use super::outcome::Outcome;
use crate::cli::refuse;

const COLOURS: [RGBColor; 3] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115)];
const GREY: RGBColor = RGBColor(150, 150, 150);

pub fn scaling(outcome: &Outcome) -> Result<String> {
    let mut svg = String::new();
    draw(outcome, &mut svg).or_else(|error| refuse(format!("cannot draw the chart: {error}")))?;
    Ok(svg)
}

fn draw(
    outcome: &Outcome,
    svg: &mut String,
) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let area = SVGBackend::with_string(svg, (720, 480)).into_drawing_area();
    area.fill(&WHITE)?;
    let threads = outcome.threads as f64;
    let speed_ups =
        outcome.workloads.iter().flat_map(|workload| &workload.runs).filter_map(|run| run.speed_up);
    let top = 1.05 * speed_ups.fold(threads, f64::max);
    let mut chart = ChartBuilder::on(&area)
        .caption(
            format!("Speed-up on {} ({})", outcome.machine.cpu, outcome.kernel),
            ("sans-serif", 22),
        )
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(55)
        .build_cartesian_2d(0.0..1.02 * threads, 0.0..top)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .x_labels(outcome.threads.min(9) + 1)
        .x_label_formatter(&|threads| format!("{threads}"))
        .bold_line_style(BLACK.mix(0.1))
        .label_style(("sans-serif", 16))
        .x_desc("threads")
        .y_desc("speed-up over one thread")
        .draw()?;

    let ideal = ("ideal", GREY, vec![(0.0, 0.0), (threads, threads)]);
    let measured =
        outcome.workloads.iter().zip(COLOURS.into_iter().cycle()).map(|(workload, colour)| {
            (
                &workload.name[..],
                colour,
                workload
                    .runs
                    .iter()
                    .filter_map(|run| Some((run.threads as f64, run.speed_up?)))
                    .collect(),
            )
        });
    for (name, colour, points) in [ideal].into_iter().chain(measured) {
        let line = LineSeries::new(points, colour.filled().stroke_width(2))
            .point_size(if colour == GREY { 0 } else { 3 });
        chart
            .draw_series(line)?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 16))
        .background_style(WHITE)
        .border_style(GREY)
        .draw()?;
    Ok(area.present()?)
}
