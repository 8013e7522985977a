//! `queens_count._core`. The package's Python code checks the arguments, and documents them.

mod watch;

use std::ffi::OsStr;

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use queens::{Error, Remedy};

#[global_allocator]
static ALLOCATOR: queens::cli::Allocator = queens::cli::Allocator;

fn raise(error: Error) -> PyErr {
    match &error {
        // With its number, Python picks the subclass, such as FileNotFoundError.
        Error::File { path, source, .. } => match source.raw_os_error() {
            Some(number) => os_error(number, source, path.as_os_str()),
            None => PyOSError::new_err(error.to_string()),
        },
        Error::Unclear { cause, remedies, .. } if remedies[..] == [Remedy::AllowBias] => {
            PyValueError::new_err(format!("{cause}; pass allow_bias=True, if that does no harm"))
        }
        Error::Invalid(_) | Error::Limit(_) | Error::Unclear { .. } => {
            PyValueError::new_err(error.to_string())
        }
        Error::CheckpointLost { .. } => PyOSError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

/// Windows has error numbers of its own. They are the fourth argument of `OSError`, which then works
/// out the `errno` itself.
fn os_error(number: i32, cause: &dyn ToString, path: &OsStr) -> PyErr {
    let cause = cause.to_string();
    let path = path.to_owned();
    if cfg!(windows) {
        PyOSError::new_err((0, cause, path, number))
    } else {
        PyOSError::new_err((number, cause, path))
    }
}

#[pymodule]
mod _core {
    use std::ffi::OsString;
    use std::path::PathBuf;
    use std::time::Duration;

    use pyo3::prelude::*;
    use queens::{Checkpoint, Fault, Problem, Sheet, Square, Turn, is_first_of_class};

    use super::raise;
    use super::watch::{in_place, on_a_thread};

    /// A row and a column.
    type Pair = (usize, usize);

    /// The text, the logarithm, the relative error, the number of swarms, the exact count, and whether it
    /// is a lower bound.
    type Approximation = (String, Option<f64>, Option<f64>, u64, Option<u128>, bool);

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_SIZE: usize = queens::Board::MAX_SIZE;
    #[pymodule_export]
    const MAX_THREADS: usize = queens::MAX_THREADS;

    fn pair(square: Square) -> Pair {
        (square.row, square.column)
    }

    #[pyfunction]
    fn parse_square(name: &str, n: usize) -> PyResult<Pair> {
        Square::parse(name, n).map(pair).map_err(raise)
    }

    /// Runs the `queens` command, and gives its exit code.
    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| queens::cli::run(arguments))
    }

    #[pyclass(frozen, module = "queens_count._core")]
    struct Board(queens::Board);

    #[pymethods]
    impl Board {
        #[new]
        fn new(n: usize, queens: Vec<Pair>, blocked: Vec<Pair>, torus: bool) -> PyResult<Self> {
            let squares =
                |pairs: Vec<Pair>| pairs.into_iter().map(|(row, column)| Square { row, column });
            let build = || {
                let board = queens::Board::new(n)?.with_torus(torus);
                board.with_queens(squares(queens))?.with_blocked(squares(blocked))
            };
            build().map(Board).map_err(raise)
        }

        fn count(
            &self,
            py: Python,
            counted: &str,
            threads: Option<usize>,
            checkpoint: Option<PathBuf>,
            progress: Option<Bound<PyAny>>,
        ) -> PyResult<u128> {
            let problem = match counted {
                "unique" => Problem::Classes(self.0.size()),
                "half-turn" => Problem::Symmetric(self.0.size(), Turn::Half),
                "quarter-turn" => Problem::Symmetric(self.0.size(), Turn::Quarter),
                _ => Problem::Solutions(self.0.clone()),
            };
            let is_small = counted == "solutions" && self.0.is_small();
            if is_small && checkpoint.is_none() && progress.is_none() {
                return Ok(in_place(py, |mut counter| counter.count_problem(&problem))?.value);
            }
            let count = on_a_thread(py, threads, progress, move |mut counter| match checkpoint {
                Some(file) => counter.count_recorded(&problem, None, file),
                None => counter.count_problem(&problem),
            });
            Ok(count?.value)
        }

        fn solve(&self, py: Python, threads: Option<usize>) -> PyResult<Option<Vec<usize>>> {
            if self.0.is_small() {
                return py.detach(|| self.0.solve()).map_err(raise);
            }
            let board = self.0.clone();
            on_a_thread(py, threads, None, move |mut counter| counter.solve(&board))
        }

        fn approximate(
            &self,
            py: Python,
            goal: (f64, f64),
            seed: u64,
            threads: Option<usize>,
            progress: Option<Bound<PyAny>>,
        ) -> PyResult<Approximation> {
            let board = self.0.clone();
            let (precision, seconds) = goal;
            let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
            let about = on_a_thread(py, threads, progress, move |mut counter| {
                counter.approximate(&board, precision, time, seed)
            })?;
            let queens::Approximation { log10, relative_error, swarms, exact, at_least, .. } =
                about;
            Ok((about.to_string(), log10, relative_error, swarms, exact, at_least))
        }

        /// Nothing if no solution was met.
        fn random_solutions(
            &self,
            py: Python,
            count: usize,
            seed: u64,
            allow_bias: bool,
            threads: Option<usize>,
        ) -> PyResult<Option<Vec<Vec<usize>>>> {
            let board = self.0.clone();
            on_a_thread(py, threads, None, move |mut counter| {
                let mut drawn = Vec::new();
                let keep = |columns| {
                    drawn.push(columns);
                    Ok(())
                };
                let has_met_one = match allow_bias {
                    true => counter.random_solutions_allowing_bias(&board, count, seed, keep)?,
                    false => counter.random_solutions(&board, count, seed, keep)?,
                };
                Ok(has_met_one.then_some(drawn))
            })
        }

        /// Returns the table and its heat map.
        fn squares(
            &self,
            py: Python,
            threads: Option<usize>,
            progress: Option<Bound<PyAny>>,
        ) -> PyResult<(Vec<Vec<u128>>, String)> {
            let board = self.0.clone();
            on_a_thread(py, threads, progress, move |mut counter| {
                let counts = counter.squares(&board, Checkpoint::Off)?;
                let heat_map = counts.heat_map(0);
                Ok((counts.rows, heat_map))
            })
        }

        fn solutions(&self, py: Python, unique: bool) -> PyResult<Solutions> {
            // Only a very wide board takes long enough to set up that Ctrl-C must come through.
            let all = match self.0.size() {
                ..=queens::MAX_SAMPLED_SIZE => py.detach(|| self.0.solutions()).map_err(raise)?,
                _ => {
                    let board = self.0.clone();
                    on_a_thread(py, None, None, move |_| board.solutions())?
                }
            };
            Ok(Solutions { all, unique })
        }

        fn attacks(&self, py: Python, most: usize) -> Vec<(Pair, Pair)> {
            let attack = |fault| match fault {
                Fault::Attack(a, b) => Some((pair(a), pair(b))),
                _ => None,
            };
            py.detach(|| self.0.faults(most).into_iter().filter_map(attack).collect())
        }

        /// The given queens of a puzzle that this placement lacks, and its queens on blocked squares.
        fn misplaced(&self, puzzle: &Board) -> Vec<(Pair, &'static str)> {
            let with_cause = |fault| match fault {
                Fault::Missing(square) => Some((pair(square), "missing")),
                Fault::Blocked(square) => Some((pair(square), "blocked")),
                _ => None,
            };
            self.0.faults_against(&puzzle.0).filter_map(with_cause).collect()
        }

        /// Nothing if the board is too wide to draw.
        fn svg(&self, columns: Vec<usize>) -> Option<String> {
            let mut sheet = Sheet::new(0);
            sheet.add_solution(&self.0, &columns).ok().map(|()| sheet.to_string())
        }
    }

    #[pyclass(module = "queens_count._core")]
    struct Solutions {
        all: queens::Solutions,
        unique: bool,
    }

    #[pymethods]
    impl Solutions {
        fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
            this
        }

        fn __next__(&mut self, py: Python) -> PyResult<Option<Vec<usize>>> {
            in_place(py, |mut counter| {
                loop {
                    match counter.next_solution(&mut self.all)? {
                        Some(columns) if self.unique && !is_first_of_class(&columns) => {}
                        next => return Ok(next),
                    }
                }
            })
        }
    }
}
