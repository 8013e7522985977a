//! Random numbers that follow from their seed alone, with any release of any dependency.
//!
//! The generator is PCG, whose stream is fixed by its definition. The general crates for random
//! numbers are free to change how they make ranges and shuffles from a stream, so that is done here.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub(crate) struct Random(Pcg64Mcg);

impl Random {
    pub(crate) fn new(seed: u64) -> Random {
        Random(Pcg64Mcg::seed_from_u64(seed))
    }

    /// Another generator, whose stream has nothing to do with the rest of this one's.
    pub(crate) fn fork(&mut self) -> Random {
        Random::new(self.0.next_u64())
    }

    /// A number from 0 up to, but without, 1.
    #[inline]
    pub(crate) fn fraction(&mut self) -> f64 {
        let bits = self.0.next_u64() >> (u64::BITS - f64::MANTISSA_DIGITS);
        bits as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64
    }

    /// A number below `end`. No chance is off by more than 2^-64.
    pub(crate) fn below(&mut self, end: u64) -> u64 {
        let scaled = u128::from(self.0.next_u64()) * u128::from(end);
        (scaled >> u64::BITS) as u64
    }

    /// A place in a list of this length.
    pub(crate) fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_same_numbers_in_every_build() {
        let mut random = Random::new(1);
        let mut items = [0, 1, 2, 3, 4];
        random.shuffle(&mut items);
        let drawn = (items, random.below(1_000_000), random.fork().fraction());
        assert_eq!(drawn, ([3, 2, 1, 0, 4], 369_843, 0.8362457790043601));
    }
}
