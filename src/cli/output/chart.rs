//! Line charts and bar charts, as SVG.

use std::fmt::Write;

const WIDTH: f64 = 820.0;
/// A name has a line of its own, which holds so many characters.
const LONGEST_NAME: usize = 80;
const INK: &str = "#1c1c22";
const GRID: &str = "#dde1e6";
pub const GREY: &str = "#8c959f";

/// Colours that stay apart for readers who are colour-blind (Okabe and Ito).
pub const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

/// An axis from 0 to `end`.
pub struct Axis<'a> {
    pub title: &'a str,
    pub end: f64,
    /// The least distance between two ticks.
    pub least_step: f64,
    pub tick_label: &'a dyn Fn(f64) -> String,
}

pub struct Curve {
    pub name: String,
    pub colour: &'static str,
    pub points: Vec<[f64; 2]>,
}

pub struct Bar {
    pub name: String,
    /// A second, smaller line under the name.
    pub detail: String,
    pub value: f64,
    pub interval: [f64; 2],
    /// The value as it is written beside the bar.
    pub value_text: String,
    /// A bar that is not to be trusted is grey.
    pub is_doubtful: bool,
}

/// Some bars on a scale of their own.
pub struct Panel {
    pub title: String,
    /// It says what the length of a bar means.
    pub subtitle: String,
    pub bars: Vec<Bar>,
}

pub fn lines([title, subtitle]: [&str; 2], [x, y]: [Axis; 2], all: &[Curve]) -> String {
    const HEIGHT: f64 = 500.0;
    let left = 84.0;
    let right = WIDTH - 30.0;
    let top = 96.0;
    let bottom = HEIGHT - 56.0;
    let across = |value: f64| left + (right - left) * value / x.end;
    let up = |value: f64| bottom - (bottom - top) * value / y.end;
    let mut svg = Canvas::default();
    svg.text([WIDTH / 2.0, 28.0], "middle", "font-size=\"15\"", title, LONGEST_NAME);
    svg.text([WIDTH / 2.0, 48.0], "middle", "opacity=\".7\"", subtitle, 88);
    for tick in ticks(&x) {
        svg.line([across(tick), top], [across(tick), bottom], GRID);
        svg.text([across(tick), bottom + 18.0], "middle", "", &(x.tick_label)(tick), 20);
    }
    for tick in ticks(&y) {
        svg.line([left, up(tick)], [right, up(tick)], GRID);
        svg.text([left - 8.0, up(tick) + 4.0], "end", "", &(y.tick_label)(tick), 20);
    }
    svg.text([(left + right) / 2.0, HEIGHT - 14.0], "middle", "", x.title, 88);
    svg.text([-(top + bottom) / 2.0, 22.0], "middle", "transform=\"rotate(-90)\"", y.title, 50);
    let mut legend = left;
    for Curve { name, colour, points } in all {
        let points: Vec<String> =
            points.iter().map(|&[x, y]| format!("{:.1},{:.1}", across(x), up(y))).collect();
        let line = |points: &str| {
            format!(
                "<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\"/>"
            )
        };
        svg.add(line(&points.join(" ")));
        svg.add(line(&format!("{legend},72 {},72", legend + 18.0)));
        svg.text([legend + 23.0, 76.0], "start", "font-size=\"12\"", name, 60);
        legend += 36.0 + 6.2 * name.chars().count() as f64;
    }
    svg.finish(HEIGHT, &format!("{title}: {subtitle}"))
}

pub fn bars(panels: &[Panel]) -> String {
    let left = 20.0;
    let right = WIDTH - 330.0;
    let mut svg = Canvas::default();
    let mut y = 0.0;
    for (Panel { title, subtitle, bars }, colour) in panels.iter().zip(COLOURS.iter().cycle()) {
        svg.text([20.0, y + 30.0], "start", "font-size=\"17\"", title, 88);
        svg.text([20.0, y + 48.0], "start", "font-size=\"12\" opacity=\".7\"", subtitle, 120);
        y += 62.0;
        let end = bars.iter().map(|bar| bar.interval[1]).fold(0.0, f64::max);
        let across = |value: f64| left + (right - left) * value.max(0.0) / end;
        for Bar { name, detail, value, interval, value_text, is_doubtful } in bars {
            let colour = if *is_doubtful { GREY } else { colour };
            let [low, high] = interval.map(across);
            let width = across(*value) - left;
            svg.text([left, y + 14.0], "start", "", name, LONGEST_NAME);
            svg.text([left, y + 28.0], "start", "font-size=\"10\" opacity=\".7\"", detail, 130);
            y += 34.0;
            svg.add(format!("<rect x=\"{left}\" y=\"{y}\" width=\"{width:.1}\" height=\"26\" fill=\"{colour}\"/>"));
            svg.line([low, y + 13.0], [high, y + 13.0], INK);
            for end in [low, high] {
                svg.line([end, y + 7.0], [end, y + 19.0], INK);
            }
            svg.text([high + 8.0, y + 17.0], "start", "", value_text, 56);
            y += 34.0;
        }
    }
    svg.finish(y + 14.0, "Benchmark results")
}

/// At most ten round values from 0 on.
fn ticks(axis: &Axis) -> impl Iterator<Item = f64> {
    let least = (axis.end / 10.0).max(axis.least_step);
    let power = 10f64.powf(least.log10().floor());
    let step = power * [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= least).unwrap_or(10.0);
    (0..=(axis.end / step) as u32).map(move |tick| f64::from(tick) * step)
}

#[derive(Default)]
struct Canvas(String);

impl Canvas {
    fn add(&mut self, element: String) {
        let _ = writeln!(self.0, "{element}");
    }

    fn line(&mut self, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2], colour: &str) {
        self.add(format!("<path d=\"M{x:.1} {y:.1} {to_x:.1} {to_y:.1}\" stroke=\"{colour}\"/>"));
    }

    /// A text longer than `most` characters loses its middle, since names often differ at their ends.
    fn text(&mut self, [x, y]: [f64; 2], anchor: &str, attributes: &str, text: &str, most: usize) {
        let mut shown: Vec<char> = text.chars().collect();
        if shown.len() > most {
            shown.splice(most / 2..shown.len() - most / 2, ['…']);
        }
        let shown = escaped(&String::from_iter(shown));
        self.add(format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" {attributes}>{shown}</text>"
        ));
    }

    fn finish(self, height: f64, title: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {WIDTH} {height}\" font-family=\"sans-serif\" font-size=\"13\" fill=\"{INK}\">\n\
             <title>{}</title>\n<rect width=\"{WIDTH}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            escaped(title),
            self.0
        )
    }
}

/// Keeps a user's text from being read as markup, and blanks the characters that XML forbids.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
