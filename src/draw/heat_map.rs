//! A board whose squares are coloured by the number of solutions that have a queen there.

use super::svg::{self, INK, Point};
use crate::board::{Board, Square};

const MARGIN: f64 = 30.0;
const LEGEND_HEIGHT: f64 = 70.0;

/// From the fewest solutions to the most. Each is darker than the last, so the map reads in grey too.
const SHADES: [[u8; 3]; 3] = [[255, 247, 204], [240, 130, 50], [110, 10, 50]];

pub(crate) fn heat_map(board: &Board, rows: &[Vec<u128>], total: u128, first: usize) -> String {
    let n = board.size();
    let count = |square: Square| rows[square.row][square.column];
    // A square without any solution stays white, and a given queen would dwarf the rest.
    let shaded = || Square::all(n).filter(|&square| count(square) > 0 && !board.has_queen(square));
    let least = shaded().map(count).min();
    let most = shaded().map(count).max();
    let least = least.unwrap_or(0);
    let most = most.unwrap_or(0);

    let mut content = format!("<rect width=\"{n}\" height=\"{n}\" fill=\"#fff\"/>");
    for square @ Square { row, column } in shaded() {
        let name = square.numbered_from(first);
        let count = count(square);
        let heat = if most > least { (count - least) as f64 / (most - least) as f64 } else { 0.5 };
        content += &format!(
            "\n<rect x=\"{column}\" y=\"{row}\" width=\"1\" height=\"1\" fill=\"{}\" \
             shape-rendering=\"crispEdges\"><title>{name} is in {count} of {total} solutions</title></rect>",
            shade(heat)
        );
    }
    content += &(svg::blocked(board) + &svg::given(board));

    let side = (n * (400 / n.max(1)).max(4)).max(400) as f64;
    let corner = [MARGIN; 2];
    let body = svg::board(n, corner, side, &content)
        + &svg::frame(corner, side, INK, 1.0)
        + &svg::coordinates(n, corner, side, first)
        + &legend([MARGIN, side + 2.0 * MARGIN], side, [least, most], total);
    let size = [side + 2.0 * MARGIN, side + 2.0 * MARGIN + LEGEND_HEIGHT];
    svg::document(size, "The solutions with a queen on each square", &body)
}

/// The colour for a `heat` from 0 to 1.
fn shade(heat: f64) -> String {
    let at = heat * (SHADES.len() - 1) as f64;
    let below = (at as usize).min(SHADES.len() - 2);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let [from, to] = [below, below + 1].map(|shade| f64::from(SHADES[shade][channel]));
        (from + (to - from) * (at - below as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn legend([x, y]: Point, width: f64, [least, most]: [u128; 2], total: u128) -> String {
    let stop = |heat: f64| format!("<stop offset=\"{heat}\" stop-color=\"{}\"/>", shade(heat));
    let stops = [0.0, 0.5, 1.0].map(stop).concat();
    let below = y + 28.0;
    let caption = format!("solutions with a queen on the square, of {total}; white is none");
    format!(
        "<linearGradient id=\"heat\">{stops}</linearGradient>\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"14\" fill=\"url(#heat)\"/>\n\
         <text x=\"{x}\" y=\"{below}\" text-anchor=\"start\" fill=\"{INK}\">{least}</text>\n\
         <text x=\"{}\" y=\"{below}\" text-anchor=\"end\" fill=\"{INK}\">{most}</text>\n{}",
        x + width,
        svg::label([x + width / 2.0, below + 18.0], INK, caption)
    )
}
