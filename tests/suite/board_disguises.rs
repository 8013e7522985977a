//! Random boards, legal and illegal, among random labels, comments, frames and separators: each is
//! read as written, or refused.

use fastrand::Rng;
use queens::{Board, Reader, Square};

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn placement(random: &mut Rng, n: usize) -> Vec<usize> {
    let mut columns =
        Board::new(n).unwrap().solutions().unwrap().take(random.usize(1..9)).last().unwrap();
    match random.u8(..4) {
        0 => random.shuffle(&mut columns),
        1 => columns[random.usize(..n)] = random.usize(..n),
        _ => {}
    }
    columns
}

/// Gives a function, so that all boards of a file have one form.
fn on_one_line(random: &mut Rng, first: usize) -> impl Fn(&[usize]) -> String + use<> {
    let separator = pick(random, &[" ", ",", ", ", "\t", ";", "; ", " | ", "  "]);
    let brackets = pick(random, &["~", "[~]", "(~)", "{~}", "[ ~ ]", "\"~\"", "<~>", "array([~])"]);
    let form = random.u8(..7);
    move |columns| {
        let n = columns.len();
        let run = |len: usize| if len == 0 { String::new() } else { len.to_string() };
        let item = |(row, &column): (usize, &usize)| match form {
            0 => format!("({}, {})", row + first, column + first),
            1 => format!("{}{}", char::from(b'a' + column as u8), n - row),
            2 => format!("queen({},{})", row + first, column + first),
            3 => format!("{}Q{}", run(column), run(n - 1 - column)),
            4 => format!("'{}Q{}'", ".".repeat(column), ".".repeat(n - 1 - column)),
            _ => (column + first).to_string(),
        };
        let items: Vec<String> = columns.iter().enumerate().map(item).collect();
        brackets.replace('~', &items.join(if form == 3 { "/" } else { separator }))
    }
}

fn as_grid(random: &mut Rng) -> impl Fn(&[usize]) -> String + use<> {
    let signs =
        pick(random, &["Q/.", "Q/_", "Q/-", "1/0", "♛/·", "Q/", "Q/ "]).split_once('/').unwrap();
    let separator = pick(random, &["", " ", ",", "\t", " | ", ", ", "│"]);
    let frame =
        pick(random, &["~", "~", "|~|", "[~]", "\"~\",", "~  # a row", "@ ~", "│ ~ │", "  ~"]);
    let rule = pick(random, &["\n", "\n", "\n", "\n+---+---+\n", "\n├───┼───┤\n"]);
    move |columns| {
        let n = columns.len();
        let row = |(row, &queen): (usize, &usize)| {
            let cells: Vec<_> =
                (0..n).map(|it| if it == queen { signs.0 } else { signs.1 }).collect();
            frame.replace('~', &cells.join(separator)).replace('@', &(n - row).to_string())
        };
        columns.iter().enumerate().map(row).collect::<Vec<_>>().join(rule)
    }
}

fn disguise(random: &mut Rng, boards: &[Vec<usize>], first: usize) -> String {
    let line = on_one_line(random, first);
    let grid = as_grid(random);
    let is_grid = random.u8(..3) == 0;
    let mut text = pick(random, &["", "solver 1.2, seed 77\n", "# 3 boards\n", "```\n"]).to_owned();
    for (number, columns) in (1..).zip(boards) {
        let title = pick(random, &["", "", "Board @\n", "--- @ ---\n", "% try @\n", "Case #@:\n"]);
        let label = pick(random, &["", "", "q = ", "Solution @: ", "@) ", "@. ", "#@: ", "- "]);
        let comment = pick(random, &["", "", ";", " # try @", " // fine", " % @ ms", " (12 ms)"]);
        let board =
            if is_grid { grid(columns) } else { format!("{label}{}{comment}", line(columns)) };
        let end = pick(random, &["\n", "\n\n", "\n----------\n", "\n==========\n", "\n\n\n"]);
        text += &format!("{title}{board}{end}").replace('@', &number.to_string());
    }
    text + pick(random, &["", "Done.\n", "Total: 92 in 0.5 s\n"])
}

#[test]
fn a_board_is_read_as_written_or_refused() {
    const FILES: u64 = 6000;
    let mut refused = 0;
    for seed in 0..FILES {
        let random = &mut Rng::with_seed(seed);
        let n = random.usize(4..=11);
        let first = random.u8(..2);
        let placements: Vec<_> = (0..random.usize(1..5)).map(|_| placement(random, n)).collect();
        let text = disguise(random, &placements, first.into());
        let board = |columns: &Vec<usize>| {
            let queens = columns.iter().enumerate().map(|(row, &column)| Square { row, column });
            Board::new(n).unwrap().with_queens(queens).unwrap()
        };
        let reader = Reader::new().first_number(first);
        match if seed % 2 == 0 { reader } else { reader.placements() }.read(text.as_bytes()) {
            Ok(read) => assert!(
                read.boards == placements.iter().map(board).collect::<Vec<_>>(),
                "seed {seed}, from {first}:\n{text}"
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused < FILES / 8, "{refused} files were refused");
}
