//! The vector operations that the kernels are written over, and the choice of instruction set.
//!
//! A value of a type that implements these traits proves that the CPU has its instructions: only
//! feature detection creates one. Generic code must be `#[inline(always)]` all the way up to a
//! call of [`Lanes::vectorize`], or it is compiled without them: correct, and several times slower.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
mod kernel;
#[cfg(target_arch = "aarch64")]
pub(crate) mod neon;
pub(crate) mod scalar;

pub use kernel::Kernel;
pub(crate) use kernel::{Isa, dispatch};

/// The most 32-bit lanes in any vector: the room that a list keeps past its end.
pub(crate) const MAX_LANES: usize = 16;

/// Where speculative store bypass is off, as in many virtual machines, no load passes a store whose
/// address is still unknown. Loops therefore test this many items before they pack any.
pub(crate) const GROUP: usize = 64;

/// A bit for each of the first `len` items of a group; `len` is not zero.
#[inline(always)]
pub(crate) fn first_of_group(len: usize) -> u64 {
    u64::MAX >> GROUP.saturating_sub(len)
}

/// Reads values here and now, ahead of the stores whose addresses they give. See [`GROUP`].
#[inline(always)]
pub(crate) fn read_ahead<T: Copy, const LEN: usize>(values: &[T; LEN]) -> [T; LEN] {
    let mut read = *values;
    for (read, value) in read.iter_mut().zip(values) {
        // SAFETY: a reference is valid.
        *read = unsafe { std::ptr::read_volatile(value) };
    }
    read
}

/// A square of 16-bit counters.
pub(crate) type CellSquare = [[u16; 16]; 16];

/// Sixteen products of cells up to this value add up to less than 2^32.
const SMALL_CELL: u16 = (1 << 14) - 1;

#[inline(always)]
fn are_small(a: &CellSquare, b: &CellSquare) -> bool {
    a.as_flattened().iter().chain(b.as_flattened()).fold(0, |bits, cell| bits | cell) <= SMALL_CELL
}

/// A vector seen as 32-bit lanes, each an independent board or placement.
pub(crate) trait Lanes: Copy + Send + Sync + 'static {
    /// `LANES` times four bytes, for which any bit pattern is valid.
    type Vector: Copy;
    /// A choice of lanes, prepared for [`Lanes::pack`].
    type Packing: Copy;
    const LANES: usize;

    /// Runs `work` with this instruction set enabled.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, value: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a & !b`.
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Shifts each lane by the same lane of `bits`, which must be below 32.
    fn shift_left(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    fn shift_right(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// A bit for each lane that is zero.
    fn zero_lanes(self, a: Self::Vector) -> u32;
    /// Prepares to keep the lanes whose bits are set. Bits past `LANES` are ignored.
    fn packing(self, lanes: u32) -> Self::Packing;
    /// Moves the chosen lanes to the front, in order. The others are unspecified.
    fn pack(self, a: Self::Vector, packing: Self::Packing) -> Self::Vector;

    /// A bit for each lane that is not zero.
    #[inline(always)]
    fn nonzero_lanes(self, a: Self::Vector) -> u32 {
        self.zero_lanes(a) ^ ((1 << Self::LANES) - 1)
    }

    /// A bit for each of the first `len` lanes.
    #[inline(always)]
    fn first_lanes(self, len: usize) -> u32 {
        (1 << len.min(Self::LANES)) - 1
    }

    /// # Safety
    /// `from` must be valid for reading a whole vector.
    #[inline(always)]
    unsafe fn load<T>(self, from: *const T) -> Self::Vector {
        // SAFETY: the caller's promise; any bit pattern is a vector.
        unsafe { from.cast::<Self::Vector>().read_unaligned() }
    }

    /// # Safety
    /// `to` must be valid for writing a whole vector, and any bit pattern a valid `T`.
    #[inline(always)]
    unsafe fn store<T>(self, to: *mut T, value: Self::Vector) {
        // SAFETY: the caller's promise.
        unsafe { to.cast::<Self::Vector>().write_unaligned(value) }
    }
}

/// A vector seen as part of a bit plane, with a bit for each placement.
pub(crate) trait Planes: Lanes {
    const BYTES: usize = 4 * Self::LANES;

    fn ones_per_byte(self, a: Self::Vector) -> Self::Vector;
    fn add_bytes_saturating(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Whether some byte is 255.
    fn any_byte_full(self, a: Self::Vector) -> bool;
    /// Within each 16 bytes: `a0 b0 a1 b1 … a7 b7`, and `a8 b8 … a15 b15`.
    fn interleave_bytes(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// Zero if, and only if, no bit is set.
    #[inline(always)]
    fn any_bit(self, a: Self::Vector) -> u32 {
        self.nonzero_lanes(a)
    }

    /// For each i, the sum over j of `a[i][j] * b[i][j]`; nothing if a cell is above `SMALL_CELL`.
    #[inline(always)]
    fn dot_rows(self, a: &CellSquare, b: &CellSquare) -> Option<[u32; 16]> {
        let sum = |i: usize| (0..16).map(|j| u32::from(a[i][j]) * u32::from(b[i][j])).sum();
        are_small(a, b).then(|| std::array::from_fn(sum))
    }

    /// For each i, the sum over j of `a[j][i] * b[i][j]`; nothing if a cell is above `SMALL_CELL`.
    #[inline(always)]
    fn dot_squares(self, a: &CellSquare, b: &CellSquare) -> Option<[u32; 16]> {
        let sum = |i: usize| (0..16).map(|j| u32::from(a[j][i]) * u32::from(b[i][j])).sum();
        are_small(a, b).then(|| std::array::from_fn(sum))
    }
}
