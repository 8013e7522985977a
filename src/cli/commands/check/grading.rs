//! `queens check --all`: whether some boards are every solution of a puzzle, each exactly once.

use std::collections::HashMap;
use std::time::Duration;

use queens::{Board, Cancel, Problem, Result, Square, Total};
use serde::Serialize;

use crate::cli::output::human::{grouped, plural, verdict};
use crate::cli::output::results::Text;
use crate::cli::process::refuse;
use crate::cli::session::Session;

/// So many of the repeated and of the missing solutions are shown.
const SHOWN: usize = 5;

/// The verdict does not depend on how many are missing, so their count gets only this long.
const LONGEST_COUNT: Duration = Duration::from_secs(10);

/// The puzzle that all the boards must be solutions of. `conditions` has the options' squares on an
/// empty board of each size that occurs. The boards have no say: a solver must not set its own task.
pub fn puzzle(boards: &[Board], conditions: &HashMap<usize, Board>) -> Result<Board> {
    let [puzzle] = Vec::from_iter(conditions.values())[..] else {
        return refuse("--all needs boards of one size; give N before the file");
    };
    if boards.iter().any(|board| board.is_torus() != puzzle.is_torus()) {
        return refuse("the file speaks of a torus; add --torus, or begin that line with `# `");
    }
    Ok(puzzle.clone())
}

/// The boards that have been judged so far.
#[derive(Default)]
pub struct Tally {
    boards: usize,
    pub illegal: usize,
    /// The columns of each distinct solution, with the number of the first board that has them.
    first_with: HashMap<Vec<u32>, usize>,
    repeats: Vec<Repeat>,
}

#[derive(Clone, Copy, Serialize)]
struct Repeat {
    board: usize,
    repeats: usize,
}

impl Tally {
    /// Adds the next board, with its queens if it is a solution. Returns the earlier board that it repeats.
    pub fn add(&mut self, solution: Option<&[Square]>) -> Option<usize> {
        self.boards += 1;
        self.illegal += usize::from(solution.is_none());
        // No board is 2^32 wide.
        let columns = solution?.iter().map(|queen| queen.column as u32).collect();
        let first = *self.first_with.entry(columns).or_insert(self.boards);
        if first == self.boards {
            return None;
        }
        self.repeats.push(Repeat { board: self.boards, repeats: first });
        Some(first)
    }

    pub fn distinct(&self) -> usize {
        self.first_with.len()
    }
}

/// The last record of the JSON.
#[derive(Serialize)]
pub struct Grade {
    verdict: &'static str,
    pub passed: bool,
    n: usize,
    boards: usize,
    illegal: usize,
    repeated: usize,
    /// It is `None` if there are too many to count quickly.
    missing: Option<Text<u128>>,
    first_repeated: Vec<Repeat>,
    first_missing: Vec<Vec<usize>>,
    /// The number of solutions that the file states, if that is wrong.
    wrong_total: Option<usize>,
    /// The total that the verdict rests on: a right one if the file has any, or else its last.
    stated_total: Option<usize>,
    #[serde(skip)]
    line_of_total: usize,
    /// The number of solutions, if it is known.
    #[serde(skip)]
    true_total: Option<u128>,
    #[serde(skip)]
    problem: String,
}

impl Grade {
    pub fn of(
        puzzle: &Board,
        tally: &Tally,
        totals: &[Total],
        first_number: usize,
        session: &Session,
    ) -> Result<Grade> {
        let mut first_missing = first_missing(puzzle, tally, session)?;
        let missing = match first_missing.len() {
            ..=SHOWN => Some(first_missing.len() as u128),
            _ => quick_count(puzzle, session).map(|all| all - tally.distinct() as u128),
        };
        first_missing.truncate(SHOWN);
        for column in first_missing.iter_mut().flatten() {
            *column += first_number;
        }
        let are_boards_right = missing == Some(0) && tally.illegal == 0 && tally.repeats.is_empty();
        let true_total = missing.map(|missing| missing + tally.distinct() as u128);
        let right = totals.iter().find(|total| true_total == Some(total.value as u128));
        let stated = right.or(totals.iter().max_by_key(|total| total.is_sure));
        let wrong_total = stated.filter(|_| right.is_none() && true_total.is_some());
        // A no must not rest on a guess, and such a number may be something other than a total.
        if let Some(Total { line, value, is_sure: false, .. }) =
            wrong_total.filter(|_| are_boards_right)
        {
            return refuse(format!(
                "line {line}: {value} is a wrong total, or means something else; the boards are right, so \
                 mend the total, or begin the line with `# `"
            ));
        }
        let passed = are_boards_right && wrong_total.is_none();
        Ok(Grade {
            verdict: if passed { "passed" } else { "failed" },
            passed,
            n: puzzle.size(),
            boards: tally.boards,
            illegal: tally.illegal,
            repeated: tally.repeats.len(),
            missing: missing.map(Text),
            first_repeated: tally.repeats.iter().take(SHOWN).copied().collect(),
            first_missing,
            wrong_total: wrong_total.map(|total| total.value),
            stated_total: stated.map(|total| total.value),
            line_of_total: stated.map_or(0, |total| total.line),
            true_total,
            problem: Problem::Solutions(puzzle.clone()).to_string(),
        })
    }

    /// What is repeated and what is missing, and then the verdict.
    pub fn text(&self, is_for_terminal: bool) -> String {
        let mut lines = Vec::new();
        for Repeat { board, repeats } in &self.first_repeated {
            lines.push(format!("repeated: board {board} is board {repeats} again"));
        }
        for columns in &self.first_missing {
            let columns: Vec<String> = columns.iter().map(usize::to_string).collect();
            lines.push(format!("missing: {}", columns.join(" ")));
        }
        let problem = &self.problem;
        let mut last = match self.passed {
            true if self.boards == 0 => {
                format!("passed: {problem} has no solution, and none is here")
            }
            true => format!(
                "passed: {problem} has {}, and each is here once",
                plural(self.boards, "solution")
            ),
            false => format!(
                "failed: {} illegal, {} repeated and {} missing for {problem}",
                grouped(self.illegal as u128),
                grouped(self.repeated as u128),
                self.missing.map_or(format!("more than {SHOWN}"), |Text(missing)| grouped(missing))
            ),
        };
        let judged = match (self.wrong_total, self.true_total) {
            (Some(_), _) => "wrong",
            (None, Some(_)) => "right",
            (None, None) => "not checked",
        };
        last += &match self.stated_total {
            Some(total) => {
                format!("; in line {}, the total of {total} is {judged}", self.line_of_total)
            }
            None => "; the file states no total".into(),
        };
        lines.push(verdict(self.passed, last, is_for_terminal));
        lines.join("\n")
    }
}

/// One more than is shown, if so many are missing. It lists no more solutions than that and the tally's.
fn first_missing(puzzle: &Board, tally: &Tally, session: &Session) -> Result<Vec<Vec<usize>>> {
    let mut counter = session.plain_counter();
    let mut solutions = puzzle.solutions()?;
    let mut missing = Vec::new();
    while missing.len() <= SHOWN
        && let Some(columns) = counter.next_solution(&mut solutions)?
    {
        if !tally.first_with.contains_key(&Vec::from_iter(columns.iter().map(|&it| it as u32))) {
            missing.push(columns);
        }
    }
    session.clear_progress();
    Ok(missing)
}

fn quick_count(puzzle: &Board, session: &Session) -> Option<u128> {
    let cancel = Cancel::new();
    let mut counter = session.plain_counter().cancel_on(&cancel).on_progress(|progress| {
        session.show(progress);
        if progress.elapsed > LONGEST_COUNT {
            cancel.cancel();
        }
    });
    counter.count_board(puzzle).ok().map(|count| count.value)
}
