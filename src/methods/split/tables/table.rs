//! A table has the members of a few tasks on one tile, sorted by key.
//!
//! The join goes through the members of one key in one table after another. Each table starts with a cache miss
//! and ends in a mispredicted branch, so it pays to put several tasks in a table.

use super::code::Code;
use super::member::{FEW_TAILS, MANY_TAILS, Member, Reach};
use super::placements::Placements;
use crate::simd::{Isa, Lanes, dispatch, prefetch, vectorized};

/// [`LiveMembers::strip_ahead`] looks so many members ahead.
const LOOKAHEAD: usize = 12;

/// The members of one task and one column set add to the same cells, which we call a **strip**.
/// Strips are numbered by column set, and within that by task.
///
/// A join may need only the first few column sets of the tile. We call those, and their members, **live**. The
/// members of a key are in the order of their strips, so the live ones come first.
pub(crate) struct Table {
    /// The members of each key end in [`Member::END`], and the last in `LOOKAHEAD + 1` more.
    members: Vec<Member>,
    /// Where the members of each key begin, and where those of one more key would.
    starts: Vec<u32>,
    reaches: Vec<Reach>,
}

impl Table {
    /// There is a list of placements for each task, or for the first few of `tasks` tasks.
    pub(crate) fn new(isa: Isa, code: &Code, lists: &[Placements], tasks: usize) -> Table {
        match code.tails.len() {
            FEW_TAILS => {
                dispatch!(isa, simd => Table::sort::<_, FEW_TAILS>(simd, code, lists, tasks))
            }
            _ => dispatch!(isa, simd => Table::sort::<_, MANY_TAILS>(simd, code, lists, tasks)),
        }
    }

    /// A counting sort.
    fn sort<S: Lanes, const TAILS: usize>(
        simd: S,
        code: &Code,
        lists: &[Placements],
        tasks: usize,
    ) -> Table {
        let keys = 1 << code.key_bits;
        let sets = lists[0].sets();
        assert!(lists.len() <= tasks && sets * tasks < Member::END.strip.into());
        assert!(lists.iter().map(Placements::len).sum::<usize>() < 1 << 31);
        vectorized!(simd as S, {
            let mut next = vec![1u32; keys];
            for list in lists {
                for &high in list.halves(0..list.len())[1].iter() {
                    next[code.key(high)] += 1;
                }
            }
            let mut len = 0;
            for start in next.iter_mut() {
                let members = *start;
                *start = len;
                len += members;
            }
            let starts = [&next[..], &[len]].concat();
            let encode = code.encoder::<TAILS>();
            let mut members = vec![Member::END; len as usize + LOOKAHEAD + 1];
            for set in 0..sets {
                for (task, list) in lists.iter().enumerate() {
                    let [lows, highs] = list.halves(list.of_set(set));
                    for (&low, &high) in lows.iter().zip(highs) {
                        let next = &mut next[code.key(high)];
                        members[*next as usize] = encode([low, high], (set * tasks + task) as u16);
                        *next += 1;
                    }
                }
            }
            let mut reaches = vec![Reach::default(); keys];
            for ((reach, &start), end) in reaches.iter_mut().zip(&starts).zip(next) {
                *reach = Member::reach::<TAILS>(&members[start as usize..end as usize]);
            }
            Table { members, starts, reaches }
        })
    }

    /// The members of a key that lie in the first so many strips.
    #[inline(always)]
    pub(crate) fn live_members(&self, key: usize, strips: u16) -> LiveMembers<'_> {
        let [start, end] = [key, key + 1].map(|key| self.starts[key] as usize);
        // The pointer must be allowed to look past the end of the key.
        let next = self.members[start..].as_ptr();
        let of_key = &self.members[start..end];
        LiveMembers { next, strip: of_key[0].strip(), strips: strips.into(), of_key }
    }

    /// Asks the cache for the first members of a key.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: usize) {
        let first = self.members.as_ptr().wrapping_add(self.starts[key] as usize);
        for line in 0..8 {
            prefetch(first.wrapping_byte_add(64 * line));
        }
    }

    /// The reach of each key.
    pub(crate) fn reaches(&self) -> &[Reach] {
        &self.reaches
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.members[..])
            + size_of_val(&self.starts[..])
            + size_of_val(&self.reaches[..])
    }
}

/// Yields members, each with the number of its strip.
pub(crate) struct LiveMembers<'a> {
    /// It never passes the [`Member::END`] of its key.
    next: *const Member,
    /// The strip of the next member. It is read a turn early: on many virtual machines a load must
    /// wait until the addresses of all earlier stores are known, and those follow from the strips.
    strip: usize,
    strips: usize,
    /// All the members of the key, live or not, and their end.
    of_key: &'a [Member],
}

impl<'a> LiveMembers<'a> {
    /// All the live members of the key, in slices of up to `len`.
    #[inline(always)]
    pub(crate) fn at_a_time(self, len: usize) -> impl Iterator<Item = &'a [Member]> {
        let is_live = move |member: &Member| member.strip() < self.strips;
        let all = self.of_key[..self.of_key.len() - 1].chunks(len);
        all.take_while(move |some| is_live(&some[0])).map(move |some| {
            match is_live(&some[some.len() - 1]) {
                true => some,
                false => &some[..some.partition_point(is_live)],
            }
        })
    }

    /// Every strip that is yielded has a lower number than this.
    #[inline(always)]
    pub(crate) fn strips(&self) -> usize {
        self.strips
    }

    /// A strip that will probably be needed soon. It may be any number.
    #[inline(always)]
    pub(crate) fn strip_ahead(&self) -> usize {
        // SAFETY: the table has so many members after the end of any key.
        unsafe { (*self.next.add(LOOKAHEAD)).strip.into() }
    }
}

impl<'a> Iterator for LiveMembers<'a> {
    type Item = (usize, &'a Member);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.strip >= self.strips {
            return None;
        }
        // SAFETY: this member is not the end of its key, so another follows it.
        unsafe {
            let member = &*self.next;
            self.next = self.next.add(1);
            let following = (&raw const (*self.next).strip).read_volatile();
            Some((std::mem::replace(&mut self.strip, following.into()), member))
        }
    }
}
