//! For the tests: makes the choices of the tuning by chance, since no choice may change a count.

use fastrand::Rng;

use super::join::Tally;
use super::lines::Colour;
use super::open::Open;
use super::tables::member::{FEW_TAILS, MANY_TAILS};
use super::tables::shape::{Diagonal, Shape};
use super::tuning::Tactic;

/// Gives a tactic any shape and any tally by which a colour of a layer can be joined.
pub(crate) fn vary(tactic: &mut Tactic, open: &Open, layer: u32, colour: Colour, random: &mut Rng) {
    let diagonals = Diagonal::all(open, colour);
    let [queens, _] = open.queens(layer, colour);
    let mut shapes = Vec::new();
    for key_bits in 0..=(open.lines.n / 2).min(diagonals.len() as u32) {
        shapes.extend([FEW_TAILS, MANY_TAILS].map(|tails| Shape { key_bits, tails }));
    }
    shapes.retain(|shape| shape.entries(&diagonals, queens).is_some());
    let singly = Tally::Singly { bands: random.usize(1..4) };
    tactic.shape = random.choice(shapes).unwrap();
    tactic.tally = random.choice([Tally::Bytes, Tally::Pairs, singly]).unwrap();
}
