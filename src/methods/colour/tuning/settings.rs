//! How large the tiles and the batches of a layer are, and what a batch costs in time and memory.

use std::iter::zip;

use crate::methods::split::lines::{Colour, LineSet};
use crate::methods::split::open::Open;
use crate::methods::split::tuning::cycles::{self, PER_NEW_MEMBER};
use crate::methods::split::tuning::limits::{
    self, FULLEST, LEAST_CYCLES, MEMBERS_PER_KEY, MOST_CYCLES, MOST_IN_TILE, MOST_MEMBERS,
    WIDEST_TILE,
};
use crate::methods::split::tuning::{Expected, JoinSize, Tactic};
use crate::simd::{Isa, MAX_BYTES};

/// The cycles that any batch takes, and those for clearing a black and a white cell and multiplying them.
const PER_BATCH: f64 = 85e3;
const PER_CELL: f64 = 0.41;

/// One join takes the partners of up to so many families, if they have no more column sets together than this.
const MOST_FAMILIES: usize = 4;
const MOST_POOLED_SETS: usize = 512;

/// With several threads, batches are cut so small that each thread gets so many.
const BATCHES_PER_THREAD: f64 = 5.0;

/// The longest that a batch may take, in a wave of so many cycles.
pub(crate) fn most_cycles(of_wave: f64, threads: usize) -> f64 {
    match threads {
        1 => MOST_CYCLES,
        _ => (of_wave / (BATCHES_PER_THREAD * threads as f64)).clamp(LEAST_CYCLES, MOST_CYCLES),
    }
}

/// Batches take turns if their even row sets lie within so many places of each other. Many threads
/// would otherwise all wait for the same few tables, and the cache has room for more.
pub(crate) fn even_rows_at_once(tasks_per_batch: usize, threads: usize) -> usize {
    1 + tasks_per_batch * (threads.isqrt() / 2).saturating_sub(1)
}

#[derive(Clone, Copy)]
pub(crate) struct BatchSize {
    pub(crate) tasks: usize,
    /// The live even column sets, and the live odd ones.
    pub(crate) live: [usize; 2],
}

/// How the batches of a layer are worked. Each pair is for black and for white. Black's members have
/// the even column sets, and white's the odd ones.
pub(crate) struct Settings {
    pub(crate) tactics: [Tactic; 2],
    /// The column sets in a tile.
    pub(crate) tile: [usize; 2],
    /// The number of families whose partners one join takes.
    pub(crate) families: usize,
    expected: [Expected; 2],
    vector_bytes: usize,
    /// The most tasks whose members fit the memory.
    most_tasks: usize,
    most_strips: usize,
}

/// What the settings of a layer are chosen for.
pub(crate) struct Circumstances<'a> {
    pub(crate) isa: Isa,
    /// The size of the CPU's second cache.
    pub(crate) cache_bytes: usize,
    /// A typical batch, before it is cut to size.
    pub(crate) usual: BatchSize,
    /// The most live sets that any batch has.
    pub(crate) widest: [usize; 2],
    /// More families in a batch would waste work, or leave threads idle.
    pub(crate) most_families: usize,
    /// Black's rows in some of the tasks.
    pub(crate) sample: &'a [LineSet],
}

impl Settings {
    pub(crate) fn new(open: &Open, layer: u32, circumstances: Circumstances) -> Settings {
        let Circumstances { isa, cache_bytes, usual, widest, most_families, sample } =
            circumstances;
        let expected = Colour::BOTH.map(|colour| Expected::new(open, layer, colour, sample));
        let fullest_set = limits::fullest_set(&expected);
        let vector_bytes = isa.vector_bytes();
        let most_strips = limits::most_strips(&expected, cache_bytes, vector_bytes);
        let tile = widest.map(|sets| tile_for(sets, fullest_set));
        let members_per_task = fullest_set * sets_in_tile(tile, widest) as f64;
        let most_tasks = (MOST_MEMBERS / members_per_task) as usize;

        let fitting_tasks = (most_strips / sets_in_tile(tile, usual.live)).min(most_tasks).max(1);
        let cut = BatchSize { tasks: size_of_share(usual.tasks, fitting_tasks), ..usual };
        let cached_bytes = limits::cached_bytes(cache_bytes) as f64;
        let families = families_to_pool(open, widest).min(most_families).max(1);
        let tactics = Colour::BOTH.map(|colour| {
            let mut size = join_size(colour, tile, cut);
            size.partner_sets *= families as f64;
            Tactic::new(&expected[colour as usize], isa, size, cached_bytes)
        });
        Settings { tactics, tile, families, expected, vector_bytes, most_tasks, most_strips }
    }

    /// The most tasks in a batch with so many live sets.
    pub(crate) fn most_tasks(&self, live: [usize; 2]) -> usize {
        (self.most_strips / sets_in_tile(self.tile, live)).min(self.most_tasks).max(1)
    }

    /// How many tasks share a table, in batches of about so many tasks. A batch that needs one of them
    /// joins them all, and `waste` tells what share of the work that would add. The numbers are odd, or
    /// the strips of one task would all compete for the same few places in the cache.
    pub(crate) fn tasks_per_table(&self, usual: BatchSize, waste: impl Fn(usize) -> f64) -> usize {
        let per_key = |colour: Colour| {
            let members = join_size(colour, self.tile, usual).member_sets
                * self.expected[colour as usize].per_set[0];
            members / f64::from(1 << self.tactics[colour as usize].shape.key_bits)
        };
        let most = (MEMBERS_PER_KEY / per_key(self.fuller())).min(usual.tasks as f64 / 2.0);
        [15, 11, 7, 5, 3].into_iter().find(|&it| it as f64 <= most && waste(it) < 0.04).unwrap_or(1)
    }

    /// The colour with more members. Its tables are the ones that had better not be built twice.
    pub(crate) fn fuller(&self) -> Colour {
        Colour::BOTH[usize::from(self.expected[1].per_set[0] > self.expected[0].per_set[0])]
    }

    /// The members of both colours in one task with so many live sets.
    pub(super) fn members(&self, live: [usize; 2]) -> f64 {
        zip(live, &self.expected).map(|(sets, it)| sets as f64 * it.per_set[0]).sum()
    }

    /// The time of a batch, if this share of its tables has yet to be built.
    pub(crate) fn cycles(&self, batch: BatchSize, new_tables: f64) -> f64 {
        let pairs_of_tiles: usize =
            zip(batch.live, self.tile).map(|(live, tile)| live.div_ceil(tile)).product();
        let of_join = |colour: Colour| {
            let expected = &self.expected[colour as usize];
            let tactic = self.tactics[colour as usize];
            cycles::of_join(
                expected,
                tactic,
                join_size(colour, self.tile, batch),
                self.vector_bytes,
            )
        };
        let cells = (batch.live[0] * batch.live[1]) as f64;
        let of_task = PER_CELL * cells + PER_NEW_MEMBER * new_tables * self.members(batch.live);
        let of_joins = of_join(Colour::Black) + of_join(Colour::White);
        PER_BATCH + pairs_of_tiles as f64 * of_joins + batch.tasks as f64 * of_task
    }

    /// The bytes of one batch's tables on a pair of tiles, and those that its thread needs besides.
    pub(super) fn bytes(&self, widest: BatchSize) -> [f64; 2] {
        let widest = BatchSize { tasks: widest.tasks.min(self.most_tasks(widest.live)), ..widest };
        let mut tables = 0.0;
        let mut scratch = 1e6;
        for (colour, (expected, tactic)) in zip(Colour::BOTH, zip(&self.expected, self.tactics)) {
            let JoinSize { tasks, member_sets, partner_sets } =
                join_size(colour, self.tile, widest);
            let [members, partners] = expected.per_set.map(|placements| FULLEST * 8.0 * placements);
            tables +=
                tasks * (member_sets * members + 24.0 * f64::from(1 << tactic.shape.key_bits));
            let partner_sets = partner_sets * self.families as f64;
            // A cell that is carried takes eight bytes more.
            let fits_per_cell = expected.per_set[0] * expected.per_set[1] * expected.fit;
            scratch += tasks
                * member_sets
                * (partner_sets + 64.0)
                * if fits_per_cell > 8.0 { 9.0 } else { 1.5 };
            // Placements pass through a few lists, and those of all the tasks of a table wait to be sorted.
            scratch += (2.0 + (tasks / 2.0).clamp(1.0, 15.0)) * member_sets * members
                + 3.0 * partner_sets * partners;
        }
        [tables, scratch]
    }
}

/// On an odd board the ranks leave a family few column sets, and pooling pays most. On an even one it gains
/// a few percent at best, and slows N = 16 down.
fn families_to_pool(open: &Open, widest: [usize; 2]) -> usize {
    let fewer_sets = widest[0].min(widest[1]).max(1);
    if open.lines.n % 2 == 1 { MOST_FAMILIES.min(MOST_POOLED_SETS / fewer_sets) } else { 1 }
}

/// The size of the shares, if `all` is cut into as few equal ones as can be, of at most `most` each.
fn size_of_share(all: usize, most: usize) -> usize {
    all.div_ceil(all.div_ceil(most).max(1))
}

/// The width of the tiles for so many column sets. They are equal, and whole vectors wide if they can be.
fn tile_for(sets: usize, fullest_set: f64) -> usize {
    let most = WIDEST_TILE.min((MOST_IN_TILE / fullest_set) as usize);
    let multiple = if most >= MAX_BYTES { MAX_BYTES } else { 1 };
    let most = (most / multiple * multiple).max(1);
    size_of_share(sets, most).next_multiple_of(multiple).max(1)
}

/// The column sets in the wider of a batch's two tiles.
fn sets_in_tile(tile: [usize; 2], live: [usize; 2]) -> usize {
    zip(tile, live).map(|(tile, live)| tile.min(live)).fold(1, usize::max)
}

/// One colour's join on an average pair of tiles.
fn join_size(colour: Colour, tile: [usize; 2], BatchSize { tasks, live }: BatchSize) -> JoinSize {
    let sets = |colour: Colour| {
        let tile = tile[colour as usize];
        let live = live[colour as usize];
        live as f64 / live.div_ceil(tile).max(1) as f64
    };
    JoinSize { tasks: tasks as f64, member_sets: sets(colour), partner_sets: sets(colour.other()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Kernel;

    /// If this fails, some tuning has reached the benchmark's workload. `docs/development.md` says what to do.
    #[test]
    fn the_settings_of_the_benchmarks_workload_never_change() {
        for (kernel, expected) in [(Kernel::Scalar, 2636611306), (Kernel::Avx2, 4016207983)] {
            let Ok(isa) = Isa::select(kernel) else { continue };
            let of_layer = |(layer, sets): (u32, usize)| {
                let usual = BatchSize { tasks: sets / 2, live: [sets / 2; 2] };
                let circumstances = Circumstances {
                    isa,
                    cache_bytes: 1 << 19,
                    usual,
                    widest: [sets; 2],
                    most_families: usize::MAX,
                    sample: &[],
                };
                let settings = Settings::new(&Open::empty(16), layer, circumstances);
                let sizes = (
                    settings.families,
                    settings.most_tasks(usual.live),
                    settings.tasks_per_table(usual, |_| 0.0),
                );
                format!("{:?} {:?} {sizes:?}", settings.tactics, settings.tile)
            };
            let all = [(3, 56), (4, 70), (5, 56)].map(of_layer).concat();
            assert_eq!(crc32fast::hash(all.as_bytes()), expected, "{kernel}: {all}");
        }
    }
}
