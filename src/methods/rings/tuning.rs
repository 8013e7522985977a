//! The numbers that size this method's tiles, tables and blocks, and its guess at time and memory. They were
//! found by timing the alternatives. A poor one makes a count slower or an estimate worse, and never wrong.

use super::ring::Layer;
use crate::methods::split::lines::Colour;
use crate::methods::split::open::Open;
use crate::methods::split::tuning::cycles::{self, PER_NEW_MEMBER};
use crate::methods::split::tuning::limits::{
    self, BYTES_PER_MEMBER, FULLEST, MEMBERS_PER_KEY, MOST_IN_TILE, MOST_MEMBERS, WIDEST_TILE,
};
use crate::methods::split::tuning::{Expected, JoinSize, Tactic};
use crate::simd::Isa;

pub(super) fn knob(name: &str, usual: f64) -> f64 {
    std::env::var(name).map_or(usual, |it| it.parse().unwrap())
}

/// The number of a draft has five bits for the rings of a tile.
pub(super) const MOST_RINGS_IN_TILE: usize = 32;

/// The cycles that any join takes, and those for storing a black and a white cell and multiplying them.
const PER_JOIN: f64 = 20e3;
const PER_CELL: f64 = 0.6;

/// How the walks of a layer are worked. Each pair is for black and for white.
pub(super) struct Settings {
    /// For each of the colour's two rectangles.
    pub(super) tactics: [[Tactic; 2]; 2],
    /// It is the same on every machine, or drafts would not be found again.
    pub(super) rings_in_tile: usize,
    /// The most column sets on one side of a join. Only in the outer layers of the largest boards is that
    /// less than a tile has.
    pub(super) most_sets: usize,
    /// The most strips in one join.
    pub(super) most_strips: [usize; 2],
    pub(super) tasks_per_table: [usize; 2],
    expected: [Expected; 2],
    /// The share of its parity's lines that each colour has.
    shares: [f64; 2],
    /// The number of sets in the widest tile.
    tile_sets: usize,
    vector_bytes: usize,
}

/// How much work a walk has.
#[derive(Clone, Copy)]
pub(super) struct WalkSize {
    pub(super) tasks: usize,
    /// The live column sets of either parity.
    pub(super) live: usize,
    pub(super) steps: usize,
}

impl Settings {
    /// A usual block has `usual_tasks`, unless that is more than fit.
    pub(super) fn new(layer: &Layer, isa: Isa, cache_bytes: usize, usual_tasks: usize) -> Settings {
        let open = Open::empty(layer.lines.n);
        let expected = Colour::BOTH.map(|colour| Expected::new(&open, layer.number, colour, &[]));
        let fullest_set = limits::fullest_set(&expected);
        let of_black = f64::from(2 * layer.number) / f64::from(layer.lines.n.max(1));
        let shares = [of_black, 1.0 - of_black];

        let largest_ring = layer.rings[0].sets.len();
        let all_sets: usize = layer.rings.iter().map(|ring| ring.sets.len()).sum();
        let most_in_tile =
            WIDEST_TILE.min((MOST_MEMBERS / (fullest_set * largest_ring as f64)) as usize);
        let most_rings = (most_in_tile * layer.rings.len() / all_sets).clamp(1, MOST_RINGS_IN_TILE);
        let tiles = layer.rings.len().div_ceil(most_rings);
        let rings_in_tile = layer.rings.len().div_ceil(tiles);
        let tile_sets = layer.rings[..rings_in_tile].iter().map(|ring| ring.sets.len()).sum();

        let vector_bytes = isa.vector_bytes();
        let cached_strips =
            knob("STRIPS", limits::most_strips(&expected, cache_bytes, vector_bytes) as f64)
                as usize;
        let most_strips = expected
            .each_ref()
            .map(|it| cached_strips.min((MOST_MEMBERS / it.per_set[0]) as usize));
        let any_tactic = Tactic::new(
            &expected[0],
            isa,
            JoinSize { tasks: 1.0, member_sets: 1.0, partner_sets: 1.0 },
            0.0,
        );
        let mut settings = Settings {
            tactics: [[any_tactic; 2]; 2],
            rings_in_tile,
            most_sets: ((MOST_IN_TILE / fullest_set) as usize).max(1),
            most_strips,
            tasks_per_table: [1; 2],
            expected,
            shares,
            tile_sets,
            vector_bytes,
        };
        let live = (all_sets * 4).div_ceil(5);
        let tasks = usual_tasks.min(live).min(settings.most_tasks(live));
        let cached_bytes = limits::cached_bytes(cache_bytes) as f64;
        for colour in Colour::BOTH {
            let c = colour as usize;
            for rectangle in 0..2 {
                let tasks = tasks as f64 * knob("SHARE", 0.75);
                let (_, size) = settings.joins(colour, rectangle, tasks, live);
                let size = JoinSize { tasks: size.tasks * knob(["KB", "KW"][c], 1.0), ..size };
                settings.tactics[c][rectangle] =
                    Tactic::new(&settings.expected[c], isa, size, cached_bytes);
            }
            let (_, size) = settings.joins(colour, 0, 1.0, live);
            let keys = f64::from(1 << settings.tactics[c][0].shape.key_bits);
            let per_key = size.member_sets * settings.expected[c].per_set[0] / keys;
            let most = (knob("PERKEY", MEMBERS_PER_KEY) / per_key) as usize;
            let with_edge = 2 * layer.number as usize;
            settings.tasks_per_table[c] =
                with_edge.div_ceil(with_edge.div_ceil(most.max(1)).max(1)).max(1);
        }
        if knob("SHOW", 0.0) > 0.0 {
            eprintln!(
                "layer {} rings {} tile {} tasks {tasks} per table {:?} {:?} per_set {:?}",
                layer.number,
                layer.rings.len(),
                rings_in_tile,
                settings.tasks_per_table,
                settings.tactics,
                settings.expected.each_ref().map(|it| it.per_set[0])
            );
        }
        settings
    }

    /// The most tasks in a block with so many live sets. A block has at least one ring.
    pub(super) fn most_tasks(&self, live: usize) -> usize {
        let sets = live.min(self.tile_sets).max(1) as f64;
        let of_strips = knob("BLOCK", 2.0) * self.most_strips[0] as f64 / sets;
        let of_memory = knob("MEM", 1.0) * MOST_MEMBERS
            / (self.expected[0].per_set[0] + self.expected[1].per_set[0])
            / sets;
        of_strips.min(of_memory) as usize
    }

    /// The number of joins that one rectangle takes on an average pair of tiles, and the size of each.
    fn joins(&self, colour: Colour, rectangle: usize, tasks: f64, live: usize) -> (f64, JoinSize) {
        let share = self.shares[colour as usize];
        let sets = live as f64 / live.div_ceil(self.tile_sets) as f64;
        let member_sets = sets * [(1.0 + share) / 2.0, share / 2.0][rectangle];
        let partner_sets = sets * [share, 1.0 - share][rectangle];
        let parts = |all: f64, most: f64| (all / most).ceil().max(1.0);
        let [of_members, of_partners] =
            [member_sets, partner_sets].map(|it| parts(it, self.most_sets as f64));
        let member_sets = member_sets / of_members;
        let of_tasks = parts(tasks * member_sets, self.most_strips[colour as usize] as f64);
        let size = JoinSize {
            tasks: tasks / of_tasks,
            member_sets,
            partner_sets: partner_sets / of_partners,
        };
        (of_members * of_partners * of_tasks, size)
    }

    /// The time of a walk on all its tiles, if this share of its tables has yet to be built.
    pub(super) fn cycles(&self, walk: WalkSize, new_tables: f64) -> f64 {
        let tasks = walk.tasks as f64;
        let live = walk.live as f64;
        let steps = walk.steps as f64;
        let pairs_of_tiles = walk.live.div_ceil(self.tile_sets).pow(2) as f64;
        let mut all = steps * tasks * live * live * PER_CELL;
        for colour in Colour::BOTH {
            let expected = &self.expected[colour as usize];
            let share = self.shares[colour as usize];
            for (rectangle, &tactic) in self.tactics[colour as usize].iter().enumerate() {
                let of_tasks = |tasks: f64| {
                    let (joins, size) = self.joins(colour, rectangle, tasks, walk.live);
                    joins * (PER_JOIN + cycles::of_join(expected, tactic, size, self.vector_bytes))
                };
                // After an odd flip all the tasks are joined or none, and after an even one a share of them.
                let odd_flips = steps / 2.0 * share + (1.0 - share);
                all += pairs_of_tiles
                    * (odd_flips * of_tasks(tasks) + steps / 2.0 * of_tasks(share * tasks));
            }
            all += PER_NEW_MEMBER * new_tables * tasks * live * (0.5 + share) * expected.per_set[0];
        }
        all
    }

    /// The bytes of the tables of so many tasks on so many column sets.
    pub(super) fn table_bytes(&self, tasks: usize, sets: usize) -> f64 {
        let of_colour = |c: usize| (0.5 + self.shares[c]) * self.expected[c].per_set[0];
        FULLEST * BYTES_PER_MEMBER * (tasks * sets) as f64 * (of_colour(0) + of_colour(1))
    }

    pub(super) fn tile_sets(&self) -> usize {
        self.tile_sets
    }
}
