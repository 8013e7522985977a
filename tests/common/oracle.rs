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
        let (given, blocks, is_mirrored) =
            (random.usize(..5) / 2, random.usize(..=n * n / 6), random.bool());
        let mut squares = |count: usize| {
            (0..count).map(|_| (random.usize(..n), random.usize(..n))).collect::<Vec<_>>()
        };
        let (queens, mut blocked) = (squares(given), squares(blocks));
        if is_mirrored {
            blocked.extend(blocked.clone().into_iter().map(|(row, column)| (row, n - 1 - column)));
        }
        blocked.retain(|square| !queens.contains(square));
        Puzzle { n, queens, blocked, torus }
    }

    /// The solutions in lexicographic order, and the nodes of the search tree.
    pub fn search(&self) -> (Vec<Vec<usize>>, u128) {
        let (mut solutions, mut nodes) = (Vec::new(), 0);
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
        let (down, across) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
        a != b
            && (down == 0 || across == 0 || down == across || self.torus && down + across == self.n)
    }
}
