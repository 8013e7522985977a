//! The slow, obvious search that every fast one is tested against. It shares no code with them.

/// Squares are (row, column).
#[derive(Clone, Debug, Default)]
pub struct Puzzle {
    pub n: usize,
    pub queens: Vec<(usize, usize)>,
    pub blocked: Vec<(usize, usize)>,
    pub torus: bool,
}

impl Puzzle {
    pub fn empty(n: usize) -> Self {
        Puzzle { n, ..Puzzle::default() }
    }

    /// Up to two given queens, and up to a third of the squares blocked; sometimes symmetric.
    pub fn random(seed: u64, largest: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let torus = random.u8(..4) == 0;
        let n = if torus && random.bool() {
            5 + 2 * random.usize(..2)
        } else {
            random.usize(1..=largest)
        };
        let given = random.usize(..5) / 2;
        let blocks = random.usize(..=n * n / 6);
        let is_mirrored = random.bool();
        let mut squares = |count: usize| {
            (0..count).map(|_| (random.usize(..n), random.usize(..n))).collect::<Vec<_>>()
        };
        let queens = squares(given);
        let mut blocked = squares(blocks);
        if is_mirrored {
            blocked.extend(blocked.clone().into_iter().map(|(row, column)| (row, n - 1 - column)));
        }
        blocked.retain(|square| !queens.contains(square));
        Puzzle { n, queens, blocked, torus }
    }

    /// A flat one that some random turns and mirrors keep, perhaps none.
    pub fn symmetric(seed: u64, largest: usize) -> Self {
        let mut puzzle = Puzzle { torus: false, ..Puzzle::random(seed, largest) };
        let mut random = fastrand::Rng::with_seed(!seed);
        let last = puzzle.n - 1;
        let maps = [random.u8(..8), random.u8(..8) * random.u8(..2)];
        if maps != [0; 2] && random.u8(..4) > 0 {
            puzzle.queens.clear();
            puzzle.blocked.truncate(random.usize(1..5));
        }
        for map in maps.repeat(4) {
            let image = |&(row, column): &(usize, usize)| {
                let flip = |line: usize, bit: u8| if map & bit == 0 { line } else { last - line };
                if map & 4 == 0 {
                    (flip(row, 1), flip(column, 2))
                } else {
                    (flip(column, 1), flip(row, 2))
                }
            };
            puzzle.blocked.extend(puzzle.blocked.iter().map(image).collect::<Vec<_>>());
            puzzle.blocked.sort_unstable();
            puzzle.blocked.dedup();
        }
        puzzle.blocked.retain(|square| !puzzle.queens.contains(square));
        puzzle
    }

    pub fn board(&self) -> queens::Board {
        let square = |&(row, column): &(usize, usize)| queens::Square { row, column };
        let board = queens::Board::new(self.n).unwrap().with_torus(self.torus);
        let board = board.with_queens(self.queens.iter().map(square)).unwrap();
        board.with_blocked(self.blocked.iter().map(square)).unwrap()
    }

    /// The solutions in lexicographic order, and the nodes of the search tree.
    pub fn search(&self) -> (Vec<Vec<usize>>, u128) {
        let mut solutions = Vec::new();
        let mut nodes = 0;
        let is_allowed = |square| {
            !self.blocked.contains(&square)
                && self.queens.iter().all(|&queen| !self.clash(square, queen))
        };
        let allowed: Vec<Vec<usize>> = (0..self.n)
            .map(|row| (0..self.n).filter(|&column| is_allowed((row, column))).collect())
            .collect();
        self.extend(&allowed, &mut Vec::new(), &mut solutions, &mut nodes);
        (solutions, nodes)
    }

    pub fn count(&self) -> u128 {
        self.search().0.len() as u128
    }

    fn extend(
        &self,
        allowed: &[Vec<usize>],
        columns: &mut Vec<usize>,
        solutions: &mut Vec<Vec<usize>>,
        nodes: &mut u128,
    ) {
        *nodes += 1;
        let row = columns.len();
        if row == self.n {
            return solutions.push(columns.clone());
        }
        for &column in &allowed[row] {
            if columns
                .iter()
                .copied()
                .enumerate()
                .all(|earlier| !self.clash((row, column), earlier))
            {
                columns.push(column);
                self.extend(allowed, columns, solutions, nodes);
                columns.pop();
            }
        }
    }

    pub fn clash(&self, a: (usize, usize), b: (usize, usize)) -> bool {
        let down = a.0.abs_diff(b.0);
        let across = a.1.abs_diff(b.1);
        a != b
            && (down == 0 || across == 0 || down == across || self.torus && down + across == self.n)
    }
}
