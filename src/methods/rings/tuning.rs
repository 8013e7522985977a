//! The numbers that size this method's tiles, tables and walks, and its guess at time and memory. They were
//! found by timing the alternatives. A poor one makes a count slower or an estimate worse, and never wrong.

use super::ring::{Layer, Step};
use crate::methods::split::join::Tally;
use crate::methods::split::lines::{Colour, Lines};
use crate::methods::split::open::Open;
use crate::methods::split::tuning::cycles::{self, PER_NEW_MEMBER};
use crate::methods::split::tuning::limits::{
    self, BYTES_PER_MEMBER, FULLEST, MANY_MEMBERS, MEMBERS_PER_KEY, MOST_IN_TILE, MOST_MEMBERS,
    WIDEST_TILE,
};
use crate::methods::split::tuning::{Expected, JoinSize, Tactic};
use crate::simd::Isa;

/// The number of a draft has five bits for the rings of a tile.
pub(super) const MOST_RINGS_IN_TILE: usize = 32;

/// The stores grow with the square of a tile, so it is kept this narrow while a walk has several rings.
/// From this size of board on, one ring takes so long that a walk seldom has more.
const NARROW_TILE: usize = 512;
const WIDE_TILES_FROM: u32 = 26;

/// The most bytes of a walk's tables on a pair of tiles. The boards that take a minute or two are often
/// counted with many threads and little memory, so they give up a few per cent of their speed. On the
/// larger boards, this keeps a thread within 1 GiB.
fn most_table_bytes(layer: &Layer) -> f64 {
    if layer.lines.n <= 22 { 70e6 } else { 200e6 }
}

/// A walk has at least one ring, even if its tables are too large. From so many times the most on, each
/// would leave the cache before its next use, and so none is kept. That happens only at N = 32.
const TOO_LARGE_TO_KEEP: f64 = 3.0;

/// A walk has so many times the strips of a join, since most joins take only some of its tasks and sets.
const JOINS_PER_WALK: f64 = 3.0;

/// The key is chosen for a join of this share of a walk's tasks.
const USUAL_SHARE_OF_TASKS: f64 = 0.55;

/// The cycles that any join takes, and those for storing a black and a white cell and multiplying them.
const PER_JOIN: f64 = 20e3;
const PER_CELL: f64 = 0.6;

/// Adding fits singly takes this much longer than the join's own guess says. The cells that are joined here
/// have their queens at the edges, and so have more members and more fits than average ones.
const FOR_SINGLE_FITS: f64 = 1.3;

/// The few cells that have one digit more than the rest take this share of a plane of the stores.
const FOR_RARE_DIGITS: f64 = 0.25;

/// The time of each kind of step of one walk, on all its tiles.
#[derive(Clone, Copy)]
pub(super) struct StepCycles {
    lines: Lines,
    /// To join all the tasks of black, and of white. An odd flip changes one of the two.
    of_colour: [f64; 2],
    /// To join the tasks that an even flip changes.
    of_even_flip: f64,
    of_products: f64,
}

impl StepCycles {
    /// The time of a leg, apart from building its tables.
    pub(super) fn of_leg(&self, steps: &[Step]) -> f64 {
        let [black, white] = self.of_colour;
        let of_joins = |step: &Step| match step.flip {
            Some(1) if step.changes_all_black_cells(self.lines) => black,
            Some(1) => white,
            _ => self.of_even_flip,
        };
        black
            + white
            + steps[1..].iter().map(of_joins).sum::<f64>()
            + self.of_products * steps.len() as f64
    }
}

/// How large the tiles, the joins and the walks of a layer are. Each pair is for black and for white.
pub(super) struct Sizes {
    /// It is the same on every machine, or drafts would not be found again.
    pub(super) rings_in_tile: usize,
    /// The most column sets on one side of a join. Only in the outer layers of the largest boards is that
    /// less than a tile has.
    pub(super) most_sets: usize,
    pub(super) most_strips: [usize; 2],
    expected: [Expected; 2],
    /// The share of the lines that each colour has, which is the chance that it owns an edge.
    shares: [f64; 2],
    /// The number of sets in the widest tile.
    pub(super) tile_sets: usize,
    pub(super) most_table_bytes: f64,
    /// Otherwise each join builds its own tables, and drops them when it ends.
    pub(super) keeps_tables: bool,
}

impl Sizes {
    pub(super) fn new(layer: &Layer, isa: Isa, cache_bytes: usize) -> Sizes {
        let open = Open::empty(layer.lines.n);
        let expected = Colour::BOTH.map(|colour| Expected::new(&open, layer.number, colour, &[]));
        let fullest_set = limits::fullest_set(&expected);
        let of_black = f64::from(2 * layer.number) / f64::from(layer.lines.n.max(1));
        let shares = [of_black, 1.0 - of_black];

        let widest = if layer.lines.n < WIDE_TILES_FROM { NARROW_TILE } else { WIDEST_TILE };
        let largest_ring = layer.rings[0].sets.len();
        let bytes_per_set =
            largest_ring as f64 * BYTES_PER_MEMBER * members_per_set(&expected, shares);
        let most_sets = widest.min((most_table_bytes(layer) / bytes_per_set) as usize);
        let rings = layer.rings.len();
        let most_rings = (most_sets * rings / layer.all_sets()).clamp(1, MOST_RINGS_IN_TILE);
        let rings_in_tile = rings.div_ceil(rings.div_ceil(most_rings));

        // These joins have fewer partner sets than those of `colour`, so more strips pay.
        let strips = limits::most_strips(&expected, cache_bytes, isa.vector_bytes());
        let strips = if fullest_set < MANY_MEMBERS { strips } else { 2 * strips };
        let most_strips =
            expected.each_ref().map(|it| strips.min((MOST_MEMBERS / it.per_set[0]) as usize));
        let tile_sets = layer.live_sets(rings_in_tile - 1);
        let bytes_of_ring = bytes_per_set * tile_sets as f64;
        Sizes {
            rings_in_tile,
            most_sets: ((MOST_IN_TILE / fullest_set) as usize).max(1),
            most_strips,
            expected,
            shares,
            tile_sets,
            most_table_bytes: most_table_bytes(layer),
            keeps_tables: bytes_of_ring < TOO_LARGE_TO_KEEP * most_table_bytes(layer),
        }
    }

    /// The most tasks in a walk with so many live sets. But a walk has at least one ring.
    pub(super) fn most_tasks(&self, live: usize) -> usize {
        let for_strips =
            JOINS_PER_WALK * self.most_strips[1] as f64 / live.min(self.tile_sets) as f64;
        // A table has its whole tile, however few of those sets are live.
        let for_memory = self.most_table_bytes / self.table_bytes(1, self.tile_sets);
        for_strips.min(for_memory) as usize
    }

    /// The bytes of the tables of so many tasks on so many column sets.
    pub(super) fn table_bytes(&self, tasks: usize, sets: usize) -> f64 {
        BYTES_PER_MEMBER * (tasks * sets) as f64 * members_per_set(&self.expected, self.shares)
    }

    /// The number of joins that one rectangle takes on an average pair of tiles, and the size of each.
    fn joins(&self, colour: Colour, rectangle: usize, tasks: f64, live: usize) -> (f64, JoinSize) {
        let share = self.shares[colour as usize];
        let sets = live as f64 / live.div_ceil(self.tile_sets) as f64;
        let member_sets = sets * [0.5, share / 2.0][rectangle];
        let partner_sets = sets * [share, 1.0][rectangle];
        let joins_for = |all: f64, most: usize| (all / most as f64).ceil().max(1.0);
        let of_members = joins_for(member_sets, self.most_sets);
        let of_partners = joins_for(partner_sets, self.most_sets);
        let of_tasks =
            joins_for(tasks * member_sets / of_members, self.most_strips[colour as usize]);
        let size = JoinSize {
            tasks: tasks / of_tasks,
            member_sets: member_sets / of_members,
            partner_sets: partner_sets / of_partners,
        };
        (of_members * of_partners * of_tasks, size)
    }
}

/// The members that the tables of both colours have for one task, on average over the sets of a tile.
fn members_per_set(expected: &[Expected; 2], shares: [f64; 2]) -> f64 {
    (0..2).map(|colour| (1.0 + shares[colour]) / 2.0 * expected[colour].per_set[0]).sum()
}

/// How the walks of a layer are worked. Each pair is for black and for white.
pub(super) struct Settings {
    pub(super) sizes: Sizes,
    /// For each of the colour's two rectangles.
    pub(super) tactics: [[Tactic; 2]; 2],
    pub(super) tasks_per_table: [usize; 2],
    /// The tasks and the live sets of a typical walk.
    pub(super) usual_tasks: usize,
    pub(super) usual_live: usize,
    lines: Lines,
    vector_bytes: usize,
}

impl Settings {
    /// A usual walk has `tasks`, unless that is more than fit.
    pub(super) fn new(layer: &Layer, isa: Isa, cache_bytes: usize, tasks: usize) -> Settings {
        let sizes = Sizes::new(layer, isa, cache_bytes);
        // The work of a walk grows with the cube of its live sets, so most of it has four in five of them.
        let live = (4 * layer.all_sets()).div_ceil(5);
        let tasks = tasks.min(live).min(sizes.most_tasks(live)).max(layer.rings[0].sets.len());
        let cached_bytes = limits::cached_bytes(cache_bytes) as f64;
        let tactic = |colour: Colour, rectangle: usize| {
            let (_, size) =
                sizes.joins(colour, rectangle, USUAL_SHARE_OF_TASKS * tasks as f64, live);
            Tactic::new(&sizes.expected[colour as usize], isa, size, cached_bytes)
        };
        let tactics = Colour::BOTH.map(|colour| [0, 1].map(|rectangle| tactic(colour, rectangle)));

        // The sets of a ring that have the edge fill their tables equally.
        let with_edge = (2 * layer.number as usize).max(1);
        let tasks_per_table = Colour::BOTH.map(|colour| {
            let (_, size) = sizes.joins(colour, 0, 1.0, live);
            let members = size.member_sets * sizes.expected[colour as usize].per_set[0];
            let keys = f64::from(1 << tactics[colour as usize][0].shape.key_bits);
            let most = (MEMBERS_PER_KEY * keys / members).min(MOST_IN_TILE / members) as usize;
            with_edge.div_ceil(with_edge.div_ceil(most.max(1)))
        });
        let vector_bytes = isa.vector_bytes();
        let lines = layer.lines;
        Settings {
            sizes,
            tactics,
            tasks_per_table,
            usual_tasks: tasks,
            usual_live: live,
            lines,
            vector_bytes,
        }
    }

    /// The bytes that a thread needs for a walk of so many tasks, besides the tables.
    pub(super) fn thread_bytes(&self, tasks: usize) -> f64 {
        let Sizes { expected, tile_sets, most_sets, most_strips, .. } = &self.sizes;
        let cells = (tile_sets * tile_sets) as f64;
        let sets = (*tile_sets).min(*most_sets) as f64;
        let mut of_stores = 0.0;
        let mut of_join: f64 = 0.0;
        for (colour, expected) in expected.iter().enumerate() {
            // The largest cell is some ten times the average one, and it decides the number of planes.
            let average = expected.per_set[0] * expected.per_set[1] * expected.fit;
            let planes = (10.0 * average).log(128.0).ceil().max(1.0) + FOR_RARE_DIGITS;
            let places = (tasks + tasks / 8).next_multiple_of(self.vector_bytes) as f64;
            of_stores += self.sizes.shares[colour] * cells * places * planes;
            // A cell that is carried takes eight bytes more.
            let strips = (most_strips[colour] as f64).min(tasks as f64 * sets / 2.0);
            let of_cells = strips * (sets + 64.0) * if average > 16.0 { 9.0 } else { 1.5 };
            // Placements pass through a few lists, and those of all the tasks of a table wait to be sorted.
            let lists = 8.0 + self.tasks_per_table[colour] as f64 / 2.0;
            of_join = of_join.max(of_cells + lists * sets * FULLEST * 8.0 * expected.per_set[0]);
        }
        1e6 + 16.0 * cells + of_stores + of_join
    }

    /// For a walk of so many tasks with so many live sets of either parity, if every task has room.
    pub(super) fn step_cycles(&self, tasks: usize, live: usize) -> StepCycles {
        let of_share =
            |colour: Colour, share: f64| self.join_cycles(colour, share * tasks as f64, live);
        let with_edge =
            Colour::BOTH.map(|colour| of_share(colour, self.sizes.shares[colour as usize]));
        StepCycles {
            lines: self.lines,
            of_colour: Colour::BOTH.map(|colour| of_share(colour, 1.0)),
            of_even_flip: with_edge[0] + with_edge[1],
            of_products: PER_CELL * (tasks * live * live) as f64,
        }
    }

    /// The time to join both rectangles of a colour, on all the tiles.
    fn join_cycles(&self, colour: Colour, tasks: f64, live: usize) -> f64 {
        let expected = &self.sizes.expected[colour as usize];
        let mut of_pair = 0.0;
        for (rectangle, &tactic) in self.tactics[colour as usize].iter().enumerate() {
            let (joins, size) = self.sizes.joins(colour, rectangle, tasks, live);
            let factor =
                if let Tally::Singly { .. } = tactic.tally { FOR_SINGLE_FITS } else { 1.0 };
            of_pair += joins
                * (PER_JOIN + factor * cycles::of_join(expected, tactic, size, self.vector_bytes));
        }
        of_pair * live.div_ceil(self.sizes.tile_sets).pow(2) as f64
    }

    /// The time to build the tables of so many tasks on so many sets.
    pub(super) fn table_cycles(&self, tasks: usize, sets: usize) -> f64 {
        PER_NEW_MEMBER
            * (tasks * sets) as f64
            * members_per_set(&self.sizes.expected, self.sizes.shares)
    }
}
