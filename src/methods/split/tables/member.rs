//! A member as a table has it, in eight bytes.
//!
//! The join prepares an entry for each subset of each tail. So a member need not list its diagonals. It only
//! says which entry it needs from each tail, and where its cells are.

use crate::simd::MAX_BYTES;

/// The fewest and the most tails that a code may have.
pub(crate) const FEW_TAILS: usize = 4;
pub(crate) const MANY_TAILS: usize = 6;

/// No tail has more entries than this.
pub(crate) const MOST_ENTRIES: usize = 512;

/// Entries lie so many bytes apart.
pub(crate) const ENTRY_BYTES: usize = MAX_BYTES;

/// For each tail, the number of the last entry that some members need. The join makes no entry past it.
pub(crate) type Reach = [u16; MANY_TAILS];

/// A member, ready to be tested.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Member {
    /// The number of its entry in each tail, a byte each. Four tails leave two bytes over, so the first two get
    /// two bytes each. Those hold the number times [`ENTRY_BYTES`], which spares the join a shift.
    pub(super) entries: [u8; MANY_TAILS],
    /// Where its cells are; see [`Table`](super::Table).
    pub(super) strip: u16,
}

/// Whether a tail has two bytes of a [`Member`].
pub(super) const fn is_wide(tails: usize, tail: usize) -> bool {
    tails == FEW_TAILS && tail < MANY_TAILS - FEW_TAILS
}

impl Member {
    /// Ends a list. No strip has so high a number.
    pub(super) const END: Member = Member { entries: [0; _], strip: u16::MAX };

    /// The last entry of each tail that any of these members has.
    #[inline(always)]
    pub(super) fn reach<const TAILS: usize>(members: &[Member]) -> Reach {
        let mut most = Reach::default();
        for member in members {
            (0..TAILS)
                .for_each(|tail| most[tail] = most[tail].max(member.entry_offset::<TAILS>(tail)));
        }
        most.map(|offset| offset / ENTRY_BYTES as u16)
    }

    #[inline(always)]
    pub(crate) fn strip(&self) -> usize {
        self.strip.into()
    }

    /// The number of its entry in a tail, times [`ENTRY_BYTES`].
    #[inline(always)]
    pub(crate) fn entry_offset<const TAILS: usize>(&self, tail: usize) -> u16 {
        // SAFETY: both are reads within the member, and the first is of an even place in it. They
        // are volatile, or the compiler would read the whole member and take it apart, which is slower.
        unsafe {
            match is_wide(TAILS, tail) {
                true => self.entries[2 * tail..][..2].as_ptr().cast::<u16>().read_volatile(),
                false => {
                    let byte = &self.entries[MANY_TAILS - TAILS + tail];
                    u16::from(std::ptr::read_volatile(byte)) * ENTRY_BYTES as u16
                }
            }
        }
    }
}
