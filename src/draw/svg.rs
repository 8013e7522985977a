//! The parts of a picture. Inside a board, a square has side 1.

use std::fmt::Display;

use crate::board::{Board, Square};

/// A queen, a blocked square and the checker pattern.
const SHAPES: &str = r##"<defs>
<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse"><path d="M0 0h2v2H0z" fill="#f2e3c6"/><path d="M1 0h1v1H0v1h1z" fill="#c9a677"/></pattern>
<path id="queen" d="M.25.71.12.3.34.49.5.16.66.49.88.3.75.71zM.24.76h.52v.1H.24z"/>
<path id="blocked" d="M0 0h1v1H0z" fill="#6f747d"/>
</defs>
"##;

pub(super) const INK: &str = "#1c1c22";
pub(super) const GREY: &str = "#6e7781";
pub(super) const BLUE: &str = "#1450b4";
pub(super) const GREEN: &str = "#1a7f37";
pub(super) const RED: &str = "#cf222e";

pub(super) type Point = [f64; 2];

pub(super) fn document([width, height]: Point, title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"sans-serif\" font-size=\"11\" text-anchor=\"middle\">\n\
         <title>{title}</title>\n{SHAPES}\
         <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

/// A board of size `n`, with what stands on it.
pub(super) fn board(n: usize, [x, y]: Point, side: f64, content: &str) -> String {
    let scale = side / n.max(1) as f64;
    format!(
        "<g transform=\"translate({x} {y}) scale({scale})\">\
         <rect width=\"{n}\" height=\"{n}\" fill=\"url(#squares)\"/>{content}</g>\n"
    )
}

pub(super) fn queen(Square { row, column }: Square, colour: &str) -> String {
    format!("<use xlink:href=\"#queen\" x=\"{column}\" y=\"{row}\" fill=\"{colour}\"/>")
}

pub(super) fn blocked(board: &Board) -> String {
    let square = |Square { row, column }: &Square| {
        format!("<use xlink:href=\"#blocked\" x=\"{column}\" y=\"{row}\"/>")
    };
    board.blocked().iter().map(square).collect()
}

/// The queens in these columns of the first rows, without the given ones.
pub(super) fn found(board: &Board, columns: &[usize]) -> String {
    let found = Square::in_columns(columns).filter(|&square| !board.has_queen(square));
    found.map(|square| queen(square, INK)).collect()
}

pub(super) fn given(board: &Board) -> String {
    board.queens().iter().map(|&square| queen(square, BLUE)).collect()
}

pub(super) fn frame([x, y]: Point, side: f64, colour: &str, width: f64) -> String {
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{side}\" height=\"{side}\" fill=\"none\" \
         stroke=\"{colour}\" stroke-width=\"{width}\"/>\n"
    )
}

/// A text that is centred on a point. It must need no escaping.
pub(super) fn label([x, y]: Point, colour: &str, text: impl Display) -> String {
    format!("<text x=\"{x:.1}\" y=\"{:.1}\" fill=\"{colour}\">{text}</text>\n", y + 4.0)
}

/// Labels a board in both ways to name a square. Columns are above and rows on the left, numbered
/// from `first`. The files of chess are below, and its ranks on the right. Where the squares are
/// small, only some lines have a label.
pub(super) fn coordinates(n: usize, [x, y]: Point, side: f64, first: usize) -> String {
    let square = side / n as f64;
    let digits = n.to_string().len() as f64;
    let steps = [1, 2, 5, 10, 20].into_iter();
    let step =
        steps.into_iter().find(|&step| step as f64 * square >= 7.0 * digits + 4.0).unwrap_or(50);
    let mut text = String::new();
    let beside = 5.0 + 3.0 * digits;
    for line in (step..=n).step_by(step) {
        let middle = (line as f64 - 0.5) * square;
        text += &label([x + middle, y - 9.0], INK, line - 1 + first);
        text += &label([x - beside, y + middle], INK, line - 1 + first);
        text += &label([x + middle, y + side + 9.0], GREY, file(line));
        text += &label([x + side + beside, y + side - middle], GREY, line);
    }
    text
}

/// The letters of a column, numbered from 1.
fn file(column: usize) -> String {
    match column.checked_sub(1) {
        None => String::new(),
        Some(index) => format!("{}{}", file(index / 26), char::from(b'a' + (index % 26) as u8)),
    }
}
