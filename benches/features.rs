//! Times each feature through the library, the command and Python, on a small and a large input. All three run on
//! one thread, take turns, and give their best time. A wide gap in a row is a slow corner.
//!
//! ```sh
//! pip install . && cargo bench --bench features -- [WORD]
//! ```
//!
//! With a word, only the rows whose command has it are timed. The command's times include the start of a process.

use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use queens::{Board, Checkpoint, Counter, Problem, Reader, Result, Square, Turn};

const TURNS: usize = 3;

struct Feature {
    /// The arguments of the command, and its standard input.
    command: String,
    input: String,
    /// A Python expression. It may use the module `queens`, and `rows`, which has the numbers of the input.
    python: String,
    library: LibraryCall,
}

/// It is given the input too.
type LibraryCall = Box<dyn Fn(&mut Counter, &str) -> Result<()>>;

fn feature<T>(
    command: String,
    python: String,
    library: impl Fn(&mut Counter, &str) -> Result<T> + 'static,
) -> Feature {
    let library = Box::new(move |counter: &mut Counter, input: &str| {
        library(counter, input).map(|it| drop(black_box(it)))
    });
    Feature { command, input: String::new(), python, library }
}

fn count(n: usize, option: &str, keyword: &str, problem: Problem) -> Feature {
    feature(
        format!("count {n} {option}"),
        format!("queens.count({n}, {keyword})"),
        move |counter, _| counter.count_problem(&problem),
    )
}

fn with_queen(n: usize) -> Result<Board> {
    Board::new(n)?.with_queens([Square::new(1, 2)])
}

/// Lists of columns from 1, a line each.
fn lines(boards: impl Iterator<Item = Vec<usize>>) -> String {
    boards
        .map(|columns| Vec::from_iter(columns.iter().map(usize::to_string)).join(" ") + "\n")
        .collect()
}

/// `pick` chooses between the small size and the large one.
fn features(pick: fn(usize, usize) -> usize) -> Result<Vec<Feature>> {
    let mut all = Vec::new();
    let n = pick(8, 19);
    all.push(count(n, "", "", Problem::Solutions(Board::new(n)?)));
    all.push(count(n, "--unique", "unique=True", Problem::Classes(n)));
    all.push(count(n, "--queens 2:3", "queens=[(1, 2)]", Problem::Solutions(with_queen(n)?)));
    let n = pick(11, 23);
    all.push(count(
        n,
        "--torus",
        "torus=True",
        Problem::Solutions(Board::new(n)?.with_torus(true)),
    ));
    let n = pick(12, 26);
    all.push(count(
        n,
        "--symmetry half-turn",
        "symmetry='half-turn'",
        Problem::Symmetric(n, Turn::Half),
    ));

    let n = pick(8, 14);
    let python = format!("sum(1 for _ in queens.solutions({n}))");
    all.push(feature(format!("list {n}"), python, move |_, _| {
        Ok(Board::new(n)?.solutions()?.count())
    }));
    let n = pick(8, 1500);
    let python = format!("queens.solve({n}, queens=[(1, 2)])");
    all.push(feature(format!("solve {n} --queens 2:3"), python, move |counter, _| {
        counter.solve(&with_queen(n)?)
    }));
    let n = pick(8, 16);
    let python = format!("queens.squares({n})");
    all.push(feature(format!("squares {n}"), python, move |counter, _| {
        counter.squares(&Board::new(n)?, Checkpoint::Off)
    }));
    let n = pick(24, 90);
    all.push(feature(
        format!("approximate {n} --precision 3 --seed 1"),
        format!("queens.approximate({n}, precision=3, seed=1)"),
        move |counter, _| counter.approximate(&Board::new(n)?, 0.03, Duration::MAX, 1),
    ));
    let n = pick(8, 70);
    all.push(feature(
        format!("random {n} --limit 100 --seed 1"),
        format!("queens.random_solutions({n}, 100, seed=1)"),
        move |counter, _| counter.random_solutions(&Board::new(n)?, 100, 1, |_| Ok(())),
    ));

    let n = pick(8, 13);
    let solutions =
        Board::new(n)?.solutions()?.map(|it| it.iter().map(|column| column + 1).collect());
    let python = "[queens.faults([column - 1 for column in row]) for row in rows]".into();
    let check = feature(format!("check {n} -"), python, |_, input| {
        let boards = Reader::new().placements().read(input.as_bytes())?.boards;
        Ok(boards.iter().all(|board| board.faults(1).is_empty()))
    });
    all.push(Feature { input: lines(solutions), ..check });
    let puzzles = (0..pick(10, 50_000))
        .map(|it| (0..9).map(|row| if row == it % 9 { 1 + it % 7 } else { 0 }).collect());
    let python =
        "[queens.count(9, queens=[(r, c - 1) for r, c in enumerate(row) if c]) for row in rows]"
            .into();
    let count_each = feature("count --board -".into(), python, |counter, input| {
        let boards = Reader::new().read(input.as_bytes())?.boards;
        boards.iter().map(|board| counter.count_board(board)).collect::<Result<Vec<_>>>()
    });
    all.push(Feature { input: lines(puzzles), ..count_each });
    Ok(all)
}

/// Returns what the program printed, if it succeeded.
fn run(command: &mut Command, input: &str) -> Option<String> {
    let command = command.env("RAYON_NUM_THREADS", "1").stdin(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    child.stdin.take()?.write_all(input.as_bytes()).ok()?;
    let output = child.wait_with_output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into())
}

impl Feature {
    /// The seconds of the library, the command and Python. Python has none if the module is not installed.
    fn time(&self) -> Result<[Option<f64>; 3]> {
        let start = Instant::now();
        (self.library)(&mut Counter::new().threads(1), &self.input)?;
        let of_library = start.elapsed().as_secs_f64();

        let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
        let start = Instant::now();
        let ran =
            run(command.args(self.command.split_whitespace()).stdout(Stdio::null()), &self.input);
        let of_command = ran.map(|_| start.elapsed().as_secs_f64());

        let program = format!(
            "import sys, timeit, queens_count as queens\n\
             rows = [[int(it) for it in line.split()] for line in sys.stdin]\n\
             print(min(timeit.repeat(lambda: {}, number=1, repeat=2)))",
            self.python
        );
        let printed =
            run(Command::new("python3").args(["-c", &program]).stdout(Stdio::piped()), &self.input);
        Ok([Some(of_library), of_command, printed.and_then(|it| it.trim().parse().ok())])
    }
}

fn main() -> Result<()> {
    let word = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    println!("| work | boards read | library | command | Python |\n|---|---|---|---|---|");
    let small_and_large = features(|small, _| small)?.into_iter().zip(features(|_, large| large)?);
    for feature in
        small_and_large.flat_map(<[Feature; 2]>::from).filter(|it| it.command.contains(&word))
    {
        let turns = (0..TURNS).map(|_| feature.time()).collect::<Result<Vec<_>>>()?;
        let best = |way: usize| {
            let seconds = turns.iter().filter_map(|turn| turn[way]).reduce(f64::min);
            seconds.map_or("did not run".into(), |it| format!("{:.3} ms", 1000.0 * it))
        };
        let boards = feature.input.lines().count();
        println!(
            "| `{}` | {boards} | {} | {} | {} |",
            feature.command.trim(),
            best(0),
            best(1),
            best(2)
        );
    }
    Ok(())
}
