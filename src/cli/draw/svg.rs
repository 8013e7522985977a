//! Boards as SVG. Each brings its own background and needs no font, so it shows on any page.

use queens::{Board, Square};

/// A queen and a blocked square, each in a square of side 1, and the checker pattern.
const SHAPES: &str = r##"<defs>
<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse"><path d="M0 0h2v2H0z" fill="#f2e3c6"/><path d="M1 0h1v1H0v1h1z" fill="#c9a677"/></pattern>
<path id="queen" d="M.25.71.12.3.34.49.5.16.66.49.88.3.75.71zM.24.76h.52v.1H.24z"/>
<path id="blocked" d="M0 0h1v1H0z" fill="#6f747d"/>
</defs>
"##;

const FOUND: &str = "#1c1c22";
const GIVEN: &str = "#1450b4";

pub struct Picture {
    pub board: Board,
    pub columns: Vec<usize>,
}

pub fn document(width: f64, height: f64, title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<title>{title}</title>\n{SHAPES}{body}</svg>\n"
    )
}

/// A board of side `side` at `x`, `y`, with queens in its first rows. Given queens are blue.
pub fn board(board: &Board, columns: &[usize], [x, y]: [f64; 2], side: f64) -> String {
    let n = board.size().max(1);
    let mut text = format!(
        "<g transform=\"translate({x} {y}) scale({})\"><rect width=\"{n}\" height=\"{n}\" fill=\"url(#squares)\"/>",
        side / n as f64
    );
    for Square { row, column } in board.blocked() {
        text += &format!("<use xlink:href=\"#blocked\" x=\"{column}\" y=\"{row}\"/>");
    }
    let placed = columns.iter().enumerate().map(|(row, &column)| Square { row, column });
    let found = placed
        .filter(|queen| board.queens().binary_search(queen).is_err())
        .map(|queen| (queen, FOUND));
    for (Square { row, column }, colour) in
        found.chain(board.queens().iter().map(|&queen| (queen, GIVEN)))
    {
        text +=
            &format!("<use xlink:href=\"#queen\" x=\"{column}\" y=\"{row}\" fill=\"{colour}\"/>");
    }
    text + "</g>\n"
}

pub fn frame([x, y]: [f64; 2], side: f64, colour: &str, width: f64) -> String {
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{side}\" height=\"{side}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n"
    )
}

pub fn sheet(pictures: &[Picture]) -> String {
    const GAP: f64 = 16.0;
    let widest = pictures.iter().map(|picture| picture.board.size()).max().unwrap_or(1);
    let side = (widest * (400 / widest.max(1)).clamp(4, 24)).max(24) as f64;
    let across = pictures.len().min(4).max((pictures.len() as f64).sqrt().ceil() as usize).max(1);
    let mut body = String::new();
    for (index, picture) in pictures.iter().enumerate() {
        let corner =
            [index % across, index / across].map(|place| GAP + place as f64 * (side + GAP));
        body += &board(&picture.board, &picture.columns, corner, side);
        body += &frame(corner, side, "#8a6f4a", 1.0);
    }
    let [width, height] =
        [across, pictures.len().div_ceil(across)].map(|places| GAP + places as f64 * (side + GAP));
    document(width, height, "N-Queens solutions", &body)
}
