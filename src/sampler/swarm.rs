//! One guided swarm: many paths that go down the board side by side, and together give one estimate.
//!
//! Weights span thousands of digits on a large board, so they are kept as natural logarithms.

use super::finish::{self, Finisher};
use super::guide::{Guide, GuidedRow};
use super::lines::{LineNumbering, ones};
use super::outcome::{History, SwarmOutcome, Swarms};
use crate::board::Square;
use crate::engine::Stoppable;
use crate::random::Random;

/// The work of placing a queen, for each word of a path, and that of counting a path's endings.
const WORK_PER_WORD: f64 = 12.0;
const WORK_PER_ENDING: f64 = 500.0;

#[derive(Clone, Copy)]
struct Path {
    log_weight: f64,
    /// Its last queen, as a place in the history.
    last: u32,
}

/// The paths after some row.
#[derive(Default)]
struct Paths {
    each: Vec<Path>,
    /// The lines that each path has taken, one set after the other.
    taken: Vec<u64>,
}

impl Guide {
    /// The rows that are filled at random; the rest are counted. They are at least half of all, so
    /// that the smallest boards, on which the sampler is tested, take the same way as large ones.
    fn random_rows(&self) -> usize {
        self.rows.len() - (self.rows.len() / 2).min(finish::MOST_ROWS)
    }

    /// A swarm has its full `size` only at the last random row. Early on, all paths have much the
    /// same prospects, and a few of them are enough.
    fn paths_at(&self, row: usize, size: usize) -> usize {
        let all = self.rows.len();
        (size * (all - self.random_rows() + 1)).div_ceil((all - row).max(1))
    }
}

impl Swarms for Guide {
    /// This size passes its trial on empty boards.
    fn first_size(&self) -> usize {
        32 + (self.rows.len() as f64).powf(1.5) as usize / 3
    }

    fn bytes_per_path(&self) -> usize {
        let in_one_row = 8 * self.lines.words() + size_of::<Path>();
        let queens: usize = (0..self.random_rows()).map(|row| self.paths_at(row, 100)).sum();
        // The paths of two rows are held at once, and a vector that grows may have twice the room it needs.
        2 * (2 * in_one_row + History::BYTES_PER_QUEEN * queens / 100 + 24)
    }

    fn most_paths(&self) -> f64 {
        let open = |row: &GuidedRow| row.open.iter().map(|word| f64::from(word.count_ones())).sum();
        match self.rows.iter().map(open).any(|open: f64| open == 0.0) {
            true => 0.0,
            false => self.rows[..self.random_rows()].iter().map(open).product(),
        }
    }

    fn swarm(
        &self,
        size: usize,
        random: &mut Random,
        go_on: &dyn Fn() -> Stoppable<()>,
    ) -> Stoppable<SwarmOutcome> {
        let lines = self.lines;
        let words = self.lines.words();
        let at_first = self.paths_at(0, size);
        let start = Path { log_weight: -(at_first as f64).ln(), last: History::NO_QUEEN };
        let mut paths = Paths { each: vec![start; at_first], taken: vec![0; at_first * words] };
        let mut next = Paths::default();
        let mut history = History::default();
        for (index, row) in self.rows[..self.random_rows()].iter().enumerate() {
            go_on()?;
            let taken = || paths.taken.chunks_exact(words);
            let favours: Vec<f32> = taken().map(|taken| free_favour(lines, row, taken)).collect();
            let copies = expected_copies(row, &paths, &favours, self.paths_at(index, size));
            // One random number rounds the copies of all paths. Each still gets its expected number.
            let mut due = random.fraction();
            for (((path, taken), all_favour), copies) in
                paths.each.iter().zip(taken()).zip(favours).zip(copies)
            {
                due += copies;
                while due >= 1.0 {
                    due -= 1.0;
                    let column = pick(lines, row, taken, random.fraction() * f64::from(all_favour));
                    let chance = f64::from(row.favour[column]) / f64::from(all_favour);
                    let log_weight = path.log_weight - (copies * chance).ln();
                    let last = history.add(path.last, Square::new(row.number, column));
                    next.each.push(Path { log_weight, last });
                    let at = next.taken.len();
                    next.taken.extend_from_slice(taken);
                    lines.take(&mut next.taken[at..], row.number, column);
                }
            }
            std::mem::swap(&mut paths, &mut next);
            next.each.clear();
            next.taken.clear();
        }
        self.finish(&paths, &history, random, go_on)
    }
}

impl Guide {
    /// Weighs each path by the ways to complete it, and draws one solution.
    fn finish(
        &self,
        paths: &Paths,
        history: &History,
        random: &mut Random,
        go_on: &dyn Fn() -> Stoppable<()>,
    ) -> Stoppable<SwarmOutcome> {
        let lines = self.lines;
        let last_rows = &self.rows[self.random_rows()..];
        let mut finisher = Finisher::new(lines);
        let mut lottery = Lottery::default();
        let heaviest = paths.each.iter().map(|path| path.log_weight).fold(f64::MIN, f64::max);
        for (index, taken) in paths.taken.chunks_exact(lines.words()).enumerate() {
            if index % 256 == 0 {
                go_on()?;
            }
            let path = paths.each[index];
            let ways = f64::from(finisher.count(last_rows, taken));
            lottery.enter((path, taken), ways * (path.log_weight - heaviest).exp(), random);
        }
        let log_estimate = heaviest + lottery.total.ln();
        let mut drawn = Vec::new();
        if let Some((path, taken)) = lottery.winner {
            drawn = history.path_to(path.last);
            drawn.extend(random_ending(lines, last_rows, taken.to_vec(), &mut finisher, random));
        }
        let work = WORK_PER_WORD * (history.len() * lines.words()) as f64
            + WORK_PER_ENDING * paths.each.len() as f64;
        Ok(SwarmOutcome { log_estimate, drawn, work })
    }
}

fn free_favour(lines: LineNumbering, row: &GuidedRow, taken: &[u64]) -> f32 {
    let in_word = |word| row.favour_sums.of_word(word, row.free(lines, taken, word));
    (0..lines.row_words).map(in_word).sum()
}

/// How many copies each path gets on average. A row that resamples shares `size` copies out by
/// promise, which is a path's weight times the guide's guess at the ways to complete it.
fn expected_copies(row: &GuidedRow, paths: &Paths, favours: &[f32], size: usize) -> Vec<f64> {
    let Some(outlook) = row.outlook.as_ref().filter(|_| !favours.is_empty()) else {
        return favours.iter().map(|&favour| if favour > 0.0 { 1.0 } else { 0.0 }).collect();
    };
    let taken = paths.taken.chunks_exact(paths.taken.len() / favours.len());
    let log_promise = |((path, taken), &favour): ((&Path, &[u64]), &f32)| match favour {
        0.0 => f64::NEG_INFINITY,
        _ => path.log_weight + f64::from(outlook.of(taken)),
    };
    let mut copies: Vec<f64> = paths.each.iter().zip(taken).zip(favours).map(log_promise).collect();
    let best = copies.iter().copied().fold(f64::MIN, f64::max);
    for (promise, &favour) in copies.iter_mut().zip(favours) {
        *promise = (*promise - best).exp() * f64::from(favour);
    }
    let scale = size as f64 / copies.iter().sum::<f64>().max(1e-100);
    for promise in copies.iter_mut() {
        *promise *= scale;
    }
    copies
}

/// The free column at which the favours, added up from the left, pass `target`. There must be one.
#[inline]
fn pick(lines: LineNumbering, row: &GuidedRow, taken: &[u64], mut target: f64) -> usize {
    let mut column = 0;
    for word in 0..lines.row_words {
        for bit in ones(row.free(lines, taken, word)) {
            column = 64 * word + bit;
            target -= f64::from(row.favour[column]);
            if target < 0.0 {
                return column;
            }
        }
    }
    // Rounding can leave a trace of the target over.
    column
}

/// Draws one of the ways to fill the last rows, each as likely as any other.
fn random_ending(
    lines: LineNumbering,
    rows: &[GuidedRow],
    mut taken: Vec<u64>,
    finisher: &mut Finisher,
    random: &mut Random,
) -> Vec<Square> {
    let mut queens = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let mut lottery = Lottery::default();
        for column in row.free_columns(lines, &taken) {
            let mut after = taken.clone();
            lines.take(&mut after, row.number, column);
            lottery.enter(column, finisher.count(&rows[index + 1..], &after).into(), random);
        }
        let column = lottery.winner.expect("the path can be completed");
        lines.take(&mut taken, row.number, column);
        queens.push(Square::new(row.number, column));
    }
    queens
}

/// Draws one of many items by weight, without keeping them.
struct Lottery<T> {
    winner: Option<T>,
    total: f64,
}

impl<T> Default for Lottery<T> {
    fn default() -> Self {
        Lottery { winner: None, total: 0.0 }
    }
}

impl<T> Lottery<T> {
    fn enter(&mut self, item: T, weight: f64, random: &mut Random) {
        self.total += weight;
        if random.fraction() * self.total < weight {
            self.winner = Some(item);
        }
    }
}
