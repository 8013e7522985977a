//! `queens check --all`: whether some boards are every solution of a puzzle, each exactly once.

use std::collections::HashMap;
use std::time::Duration;

use queens::{Board, Cancel, Result, Square};

use crate::cli::output::human::{grouped, plural};
use crate::cli::process::refuse;
use crate::cli::session::Session;

/// So many of the repeated and of the missing solutions are shown.
const SHOWN: usize = 5;

/// The verdict does not depend on how many are missing, so their count gets only this long.
const LONGEST_COUNT: Duration = Duration::from_secs(10);

/// The puzzle that all the boards must be solutions of. `conditions` has the options' squares on
/// an empty board of each size that occurs.
pub fn puzzle(boards: &[Board], conditions: &HashMap<usize, Board>) -> Result<Board> {
    let is_one_puzzle =
        conditions.len() == 1 && boards.iter().all(|it| it.blocked() == boards[0].blocked());
    match (conditions.values().next().cloned(), boards.first()) {
        (Some(puzzle), None) => Ok(puzzle),
        (Some(puzzle), Some(first)) if is_one_puzzle => {
            puzzle.with_torus(first.is_torus()).with_blocked(first.blocked().iter().copied())
        }
        _ => refuse("--all needs boards of one size, with the same blocked squares"),
    }
}

/// Tells the user what is repeated and what is missing, and returns whether nothing is. `found` has
/// the queens of each distinct solution, and `repeats` each repeated board with its first number.
pub fn grade(
    puzzle: &Board,
    found: &HashMap<&[Square], usize>,
    repeats: &[(usize, usize)],
    first_number: usize,
    session: &Session,
) -> Result<bool> {
    // This lists no more solutions than were found, and a few more.
    let (mut counter, mut solutions, mut missing) =
        (session.plain_counter(), puzzle.solutions()?, Vec::new());
    while missing.len() <= SHOWN
        && let Some(columns) = counter.next_solution(&mut solutions)?
    {
        let queens: Vec<Square> =
            columns.iter().enumerate().map(|(row, &it)| Square::new(row, it)).collect();
        if !found.contains_key(&queens[..]) {
            missing.push(
                columns
                    .iter()
                    .map(|it| (it + first_number).to_string())
                    .collect::<Vec<_>>()
                    .join(" "),
            );
        }
    }
    if missing.is_empty() && repeats.is_empty() {
        session.say(format_args!(
            "the board has {}; none is missing or repeated",
            plural(found.len(), "solution")
        ));
        return Ok(true);
    }
    let how_many = match missing.len() {
        ..=SHOWN => missing.len().to_string(),
        _ => quick_count(puzzle, session)
            .map_or(format!("more than {SHOWN}"), |all| grouped(all - found.len() as u128)),
    };
    session
        .warn(format_args!("{} repeated and {how_many} missing", grouped(repeats.len() as u128)));
    repeats.iter().take(SHOWN).for_each(|(board, first)| {
        session.warn(format_args!("repeated: board {board} is board {first} again"))
    });
    missing.iter().take(SHOWN).for_each(|columns| session.warn(format_args!("missing: {columns}")));
    Ok(false)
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
