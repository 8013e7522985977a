//! What must hold for any text around a board, in every form that is read.

use fastrand::Rng;
use queens::{Board, Reader};

const FORMS: u8 = 9;

/// A board as lines of fields.
fn fields(columns: &[usize], form: u8) -> Vec<Vec<String>> {
    let n = columns.len();
    let run = |len: usize| if len == 0 { String::new() } else { len.to_string() };
    let cells = |queen: usize, [taken, free]: [&str; 2]| -> Vec<String> {
        (0..n).map(|column| if column == queen { taken } else { free }.into()).collect()
    };
    let rows = columns.iter().copied().enumerate();
    let one_line = |field: &dyn Fn(usize, usize) -> String| {
        vec![rows.clone().map(|(row, column)| field(row, column)).collect()]
    };
    match form {
        0 | 1 => one_line(&|_, column| (column + 1).to_string()),
        2 => one_line(&|row, column| format!("{}{}", char::from(b'a' + column as u8), n - row)),
        3 => one_line(&|row, column| format!("({},{})", row + 1, column + 1)),
        4 => one_line(&|_, column| format!("{}Q{}", run(column), run(n - 1 - column))),
        5 => one_line(&|_, column| format!("\"{}\"", cells(column, ["Q", "."]).concat())),
        6 | 7 => columns.iter().map(|&column| cells(column, ["Q", "."])).collect(),
        _ => columns.iter().map(|&column| cells(column, ["1", "0"])).collect(),
    }
}

/// Writes the fields as the form is usually written.
fn plainly(lines: &[Vec<String>], form: u8, separator: &str) -> String {
    let line = |fields: &Vec<String>| match form {
        1 | 5 => format!("[{}]\n", fields.join(",")),
        4 => fields.join("/") + "\n",
        7 => fields.concat() + "\n",
        _ => fields.join(separator) + "\n",
    };
    lines.iter().map(line).collect()
}

fn solution(random: &mut Rng, n: usize) -> Vec<usize> {
    Board::new(n).unwrap().solutions().unwrap().take(random.usize(1..20)).last().unwrap()
}

/// It is never empty, and has no digit at either end that would change a number beside it.
fn noise(random: &mut Rng) -> String {
    const SCRAPS: &str = "and|row|x|Queen|None|NaN|$|&|\\\\|\\hline|<td>|</td>|np.int64(|)|(|[|]|{|}|\
        /*|*/|//|#|%|:|=|->|-|+|.|..|,|;|'|\"|`|*|_|~|!|?|→|×|é|N = |size|\t| | | |  | 12 ms ";
    let scraps: Vec<&str> = SCRAPS.split('|').chain(["|"]).collect();
    (0..random.usize(1..4)).map(|_| *random.choice(&scraps).unwrap()).collect()
}

/// The size of each board, if `check` would call them all solutions.
fn passes(text: &str) -> Option<Vec<usize>> {
    let boards = Reader::new().placements().read(text.as_bytes()).ok()?.boards;
    let are_solutions = boards.iter().all(|board| board.faults(1).is_empty());
    are_solutions.then(|| boards.iter().map(Board::size).collect())
}

#[test]
fn no_wrapping_hides_an_illegal_board() {
    for seed in 0..4000 {
        let random = &mut Rng::with_seed(seed);
        let (n, form) = (random.usize(4..=11), random.u8(..FORMS));
        let legal = plainly(&fields(&solution(random, n), form), form, " ");
        assert_eq!(passes(&legal), Some(vec![n]), "{legal}");

        // The first two queens share a diagonal or a column.
        let mut columns = solution(random, n);
        columns[1] = columns[0].saturating_sub(random.usize(..2));
        let ([before, between, after], varies) = ([(); 3].map(|()| noise(random)), random.bool());
        let mut illegal = String::new();
        for line in fields(&columns, random.u8(..FORMS)) {
            illegal += &before;
            for field in line {
                illegal += &field;
                illegal += &if varies { noise(random) } else { between.clone() };
            }
            illegal += &format!("{after}\n");
        }
        let gap = if random.bool() { "\n" } else { "" };
        let text = if random.bool() { legal + gap + &illegal } else { illegal + gap + &legal };
        assert_eq!(passes(&text), None, "seed {seed}:\n{text}");
    }
}

#[test]
fn a_board_with_one_bad_field_never_passes_as_a_smaller_one() {
    for seed in 0..10_000 {
        let random = &mut Rng::with_seed(seed);
        let (n, form) = (random.usize(5..=11), random.u8(..FORMS));
        // Some solutions are a smaller one with a queen added in a corner, and those are the risk.
        let cornered = |mut columns: Vec<usize>| {
            columns.iter().enumerate().all(|(row, &column)| row != column).then(|| {
                columns.push(n - 1);
                columns
            })
        };
        let mut columns = cornered(solution(random, n - 1)).unwrap_or_else(|| solution(random, n));
        if random.bool() {
            columns.reverse();
        }
        let mut lines = fields(&columns, form);
        let [line, field] = [lines.len(), n].map(|len| {
            let anywhere = random.usize(..len);
            *random.choice(&[0, len - 1, anywhere]).unwrap()
        });
        let separator = *random.choice(&[" ", ",", "\t", ", ", ";"]).unwrap();
        // These signs would make a label of what is before them, or a comment of what is behind.
        let word = noise(random).replace([':', '=', '.', ')', '#', '%', '/'], "").trim().to_owned();
        // Between spaces, an empty field is no field at all.
        let is_visible = |field: &str| !field.is_empty() || separator != " ";
        match random.u8(..4) {
            0 if is_visible("") => lines[line][field].clear(),
            1 if is_visible(&word) => lines[line][field] = word,
            2 => lines[line][field] += &word,
            _ => lines[line].insert(field + random.usize(..2), word),
        }
        let text = plainly(&lines, form, separator);
        assert!(passes(&text).is_none_or(|sizes| sizes == [n]), "seed {seed}:\n{text}");
    }
}
