//! A list of members or of partners, as words.

use std::ops::Range;

use crate::simd::MAX_LANES;

/// Vector code reads and overwrites up to so many words past the end of a list.
pub(crate) const SLACK: usize = 4 * MAX_LANES;

/// The words of some placements, in the order of their column sets.
pub(crate) struct Placements {
    /// The lower halves of the words, and the upper halves. They are kept apart because vector operations work
    /// on 32 bits at a time. Each is at least [`SLACK`] longer than the list.
    halves: [Vec<u32>; 2],
    /// Where each column set begins, and where the last ends.
    pub(crate) starts: Vec<u32>,
}

impl Default for Placements {
    fn default() -> Self {
        // A small count has dozens of lists, and would spend a twentieth of its time on growing them.
        let zeros = |len: usize, room: usize| {
            let mut list = Vec::with_capacity(room);
            list.resize(len, 0);
            list
        };
        Placements {
            halves: [(); 2].map(|()| zeros(SLACK, 8 * SLACK)),
            starts: zeros(1, 2 * SLACK),
        }
    }
}

impl Placements {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.starts[self.sets()] as usize
    }

    /// The number of column sets.
    #[inline(always)]
    pub(crate) fn sets(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub(crate) fn of_set(&self, set: usize) -> Range<usize> {
        self.starts[set] as usize..self.starts[set + 1] as usize
    }

    /// The lower and the upper halves of some words. The range may reach into the slack.
    #[inline(always)]
    pub(crate) fn halves(&self, words: Range<usize>) -> [&[u32]; 2] {
        [&self.halves[0][words.clone()], &self.halves[1][words]]
    }

    /// Returns room for both halves of so many words and the slack. What is there is kept.
    #[inline(always)]
    pub(crate) fn room_for(&mut self, len: usize) -> [&mut [u32]; 2] {
        if self.halves[0].len() < len + SLACK {
            self.grow(len);
        }
        let [low, high] = &mut self.halves;
        [&mut low[..len + SLACK], &mut high[..len + SLACK]]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        // Starts are kept in 32 bits. A tile is cut so that it has a few million placements at most.
        assert!(len < 1 << 31);
        for half in self.halves.iter_mut() {
            half.resize(len + len / 8 + SLACK, 0);
        }
    }

    /// Adds all the column sets of another list behind its own.
    pub(crate) fn append(&mut self, other: &Placements) {
        let start = self.len();
        let end = start + other.len();
        for (own, more) in self.room_for(end).into_iter().zip(other.halves(0..other.len())) {
            own[start..end].copy_from_slice(more);
        }
        self.starts.extend(other.starts[1..].iter().map(|its_start| start as u32 + its_start));
    }

    /// Becomes the placements of some column sets of another list. `None` is a set without any.
    pub(crate) fn gather(&mut self, from: &Placements, sets: &[Option<usize>]) {
        self.starts.truncate(1);
        for words in sets.iter().map(|set| set.map_or(0..0, |set| from.of_set(set))) {
            let start = self.len();
            let end = self.len() + words.len();
            let source = from.halves(words.start..words.end + SLACK);
            let target = self.room_for(end);
            // Sets are short, and a copy of a fixed length is much the quicker.
            for at in (0..words.len()).step_by(MAX_LANES) {
                for half in 0..2 {
                    target[half][start + at..][..MAX_LANES]
                        .copy_from_slice(&source[half][at..][..MAX_LANES]);
                }
            }
            self.starts.push(end as u32);
        }
    }
}
