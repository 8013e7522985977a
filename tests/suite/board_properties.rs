//! What must hold for any text around a board, in every form that is read.

use fastrand::Rng;
use queens::{Board, Error, Reader, Reading, Remedy, Result};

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
        let n = random.usize(4..=11);
        let form = random.u8(..FORMS);
        let legal = plainly(&fields(&solution(random, n), form), form, " ");
        assert_eq!(passes(&legal), Some(vec![n]), "{legal}");

        // The first two queens share a diagonal or a column.
        let mut columns = solution(random, n);
        columns[1] = columns[0].saturating_sub(random.usize(..2));
        let [before, between, after] = [(); 3].map(|()| noise(random));
        // Short rows with nothing in common cannot be told from the lines of a log.
        let varies = random.bool() && n >= 8;
        // A line that begins with `#` is a comment, whatever it holds.
        let before = before.replace('#', "!");
        // A point between two of the numbers would make a decimal of them, and a lone colon a time.
        let between = between.replace('.', "^");
        let mut illegal = String::new();
        for line in fields(&columns, random.u8(..FORMS)) {
            illegal += &before;
            for field in line {
                illegal += &field;
                illegal +=
                    &if varies { noise(random).replace(['.', ':'], "^") } else { between.clone() };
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
        let n = random.usize(5..=11);
        let form = random.u8(..FORMS);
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
        // Between spaces, an empty field is no field at all, and a list may end in a comma.
        let may_be_empty = separator != " " && field < n - 1;
        let is_visible = |field: &str| !field.is_empty() || may_be_empty;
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

/// A line such as programs print around their boards, with numbers that could be columns.
fn log_line(random: &mut Rng, n: usize, solutions: usize) -> String {
    let [a, b, c] = [(); 3].map(|()| random.usize(1..=9));
    let nodes = random.usize(100..10_000_000);
    let lines = [
        format!("2026-0{a}-0{b} 0{c}:0{a}:0{b}"),
        format!("{a}/{b}/2026 {c}:0{a} PM"),
        format!("Run on 0{a}.0{b}.2026 at {c}:1{a}"),
        format!("[2026-0{a}-0{b}T0{c}:0{a}:0{b}.{nodes}Z] INFO search is over"),
        format!("Tue Mar  {a} 0{b}:0{c}:0{a} UTC 2026"),
        format!("Time: 0.00{a} s"),
        format!("real\t0m{a}.{b}{c}{a}s"),
        format!("elapsed 0:0{a}:0{b}.{nodes}"),
        format!("took {a}.{b}e-0{c} seconds"),
        format!("Nodes visited: {nodes}9"),
        format!("{a},{b}{c}9,{c}{a}9 nodes in {b} ms"),
        format!("solver v{a}.{b}.{c}"),
        format!("# written in 2026 by group {a} {b} {c} {a} {b} {c} {a} {b} {c} {a} {b}"),
        format!("Solving the {n}-queens problem"),
        format!("N = {n}"),
        format!("Board: {n}x{n}"),
        format!("Found {solutions} solutions"),
        "==========".into(),
        "Done.".into(),
    ];
    random.choice(lines).unwrap() + "\n"
}

#[test]
fn a_legal_file_passes_whatever_is_logged_around_its_boards() {
    for seed in 0..2000 {
        let random = &mut Rng::with_seed(seed);
        let n = random.usize(4..=11);
        let form = random.u8(..FORMS);
        let boards = random.usize(1..4);
        let mut text = String::new();
        for board in 0..=boards {
            for _ in 0..random.usize(..4) {
                text += &log_line(random, n, boards);
            }
            if board < boards {
                text += &plainly(&fields(&solution(random, n), form), form, " ");
                text += "\n";
            }
        }
        let read = Reader::new().placements().read(text.as_bytes()).map(drop);
        assert_eq!(passes(&text), Some(vec![n; boards]), "seed {seed}: {read:?}\n{text}");
    }
}

/// Does what a refusal advises.
fn follow(remedy: Remedy, text: &str, cause: &str, n: usize) -> Result<Reading> {
    let reader = Reader::new().placements();
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let reader = match remedy {
        Remedy::GiveSize => reader.size(Some(n)),
        Remedy::NumberFromZero => reader.first_number(0),
        Remedy::NumberFromOne => reader.first_number(1),
        Remedy::GiveForm { form, size } => reader.size(size).form(form),
        Remedy::CutOut => {
            lines.retain(|line| !line.contains(char::is_alphabetic));
            reader.size(Some(n)).form(queens::Form::Columns)
        }
        Remedy::GiveSigns([queen, free]) => reader.signs(queen, free),
        Remedy::Torus => reader.torus(true),
        _ => {
            let line: usize = cause.split([' ', ':']).nth(1).unwrap().parse().unwrap();
            lines[line - 1].insert_str(0, "# ");
            reader
        }
    };
    reader.read(lines.join("\n").as_bytes())
}

#[test]
fn the_advice_of_a_refusal_works_on_that_very_file() {
    for (text, boards) in [
        ("{1: 2, 2: 4, 3: 1, 4: 3}", 1),
        ("1 2 2 4 3 1 4 3", 1),
        ("2 & 4 & 1 & 3\n3 & 1 & 4 & 2\n", 2),
        ("2 4\n1 3 3\n1 4 2\n", 2),
        ("2-4-1-3\n", 1),
        ("2\n4\n1\n3\n\n3\n1\n4\n2\n", 2),
        ("r1,r2,r3,r4\n2,4,1,3\n", 1),
        ("2 4 1 3 3 1 4 2\n", 2),
        ("1 -> 2\n2 -> 4\n3 -> 1\n4 -> 3\n", 1),
        ("Solution one\n2 / 4 / 1 / 3\nSolution two\n3 / 1 / 4 / 2\n", 2),
        ("OXOO\nOOOX\nXOOO\nOOXO\n", 1),
        (". * . .\n. . . *\n* . . .\n. . * .\n", 1),
        ("x Q x x\nx x x Q\nQ x x x\nx x Q x\n", 1),
        ("Toroidal board\n1 3 5 2 4\n", 1),
        ("2 4 1 3\nseeds 1 2 3\n", 1),
        ("8x8 board\n2 4 1 3\n", 1),
    ] {
        let error = Reader::new().placements().read(text.as_bytes()).unwrap_err();
        let Error::Unclear { cause, remedies, .. } = &error else { panic!("{text}: {error}") };
        let reading = follow(remedies[0], text, cause, 4);
        let read = reading.unwrap_or_else(|again| panic!("{text}: {error}, and then {again}"));
        assert_eq!(read.boards.len(), boards, "{text}: {error}");
        assert!(read.boards.iter().all(|board| board.faults(1).is_empty()), "{text}: {error}");
    }
}
