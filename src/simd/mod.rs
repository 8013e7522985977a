//! Vector operations. The hot loops are written once, over the traits [`Lanes`] and [`Bytes`], and
//! compiled for each instruction set. We call the code for one instruction set a **kernel**.
//!
//! A value of a type that implements these traits proves that the CPU has its instructions: only
//! feature detection creates one. Generic code must be `#[inline(always)]` all the way up to a
//! use of [`vectorized!`], or it is compiled without them: correct, and several times slower.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
pub(crate) mod features;
mod kernel;
#[cfg(target_arch = "aarch64")]
pub(crate) mod neon;
pub(crate) mod scalar;

#[cfg(target_arch = "x86_64")]
pub(crate) use features::Features;
pub(crate) use features::vectorized;
pub use kernel::Kernel;
pub(crate) use kernel::{Isa, dispatch, dispatch_counting_ones};

/// The most 32-bit lanes in any vector: the room that a list keeps past its end.
pub(crate) const MAX_LANES: usize = 16;

/// The most bytes in any vector.
pub(crate) const MAX_BYTES: usize = 4 * MAX_LANES;

/// Byte shuffles work within blocks of so many bytes.
pub(crate) const BLOCK: usize = 16;

/// Room for any vector, aligned so that loading it touches one line of the cache.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine(pub(crate) [u8; MAX_BYTES]);

impl CacheLine {
    pub(crate) const ZERO: CacheLine = CacheLine([0; _]);
}

#[inline(always)]
pub(crate) fn as_bytes(lines: &[CacheLine]) -> &[u8] {
    bytemuck::must_cast_slice(lines)
}

#[inline(always)]
pub(crate) fn as_bytes_mut(lines: &mut [CacheLine]) -> &mut [u8] {
    bytemuck::must_cast_slice_mut(lines)
}

/// Asks for a cache line that will soon be read. Any address will do.
#[inline(always)]
pub(crate) fn prefetch<T>(_line: *const T) {
    // SAFETY: a prefetch reads nothing, and every x86-64 CPU has the instruction.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_line.cast())
    }
}

/// A vector seen as 32-bit lanes, each an independent board or placement.
///
/// # Safety
/// A value of the type must exist only on a CPU that has its `FEATURES`. `Vector` must be `LANES` times
/// four bytes of plain data, and `LANES` a multiple of four up to [`MAX_LANES`]. `zero_lanes` must set
/// no bit past `LANES`.
pub(crate) unsafe trait Lanes: Copy + Send + Sync + 'static {
    type Vector: Copy;
    /// A choice of lanes, prepared for [`Lanes::pack`].
    type Packing: Copy;
    const LANES: usize;
    #[cfg(target_arch = "x86_64")]
    const FEATURES: Features;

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
    /// The number of the one bit that each lane has. For any other lane it is some number below 32.
    fn number_of_bit(self, a: Self::Vector) -> Self::Vector;
    /// A bit for each lane that is zero.
    fn zero_lanes(self, a: Self::Vector) -> u32;
    /// Prepares to keep the lanes whose bits are set. Bits past `LANES` are ignored.
    fn packing(self, lanes: u32) -> Self::Packing;
    /// Moves the chosen lanes to the front, in order. The others are unspecified.
    fn pack(self, a: Self::Vector, packing: Self::Packing) -> Self::Vector;

    /// Packs the numbers of the chosen lanes to the front, and adds `first` to each.
    #[inline(always)]
    fn numbers_of(self, lanes: u32, first: Self::Vector) -> Self::Vector {
        let numbers: [u32; MAX_LANES] = std::array::from_fn(|lane| lane as u32);
        // SAFETY: no vector has more lanes.
        self.add(self.pack(unsafe { self.load(&numbers) }, self.packing(lanes)), first)
    }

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

/// Like `array::from_fn`, but written out. From a loop, the vectors would pass through memory.
macro_rules! sixteen {
    (|$i:ident| $item:expr) => {
        sixteen!($i, $item, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($i:ident, $item:expr, $($number:literal)*) => {
        [$({ let $i: usize = $number; $item }),*]
    };
}

/// A vector seen as bytes.
///
/// # Safety
/// Loads and stores trust `BYTES` to be the size of a vector, so it must keep its default.
pub(crate) unsafe trait Bytes: Lanes {
    const BYTES: usize = 4 * Self::LANES;
    /// Whether [`Bytes::ones_per_byte`] is one instruction.
    const COUNTS_ONES: bool = false;
    /// Whether [`Bytes::shuffle_bytes`] is one instruction.
    const SHUFFLES: bool = true;

    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn is_zero(self, a: Self::Vector) -> bool;
    /// Whether some byte is 128 or more.
    fn any_high_bit(self, a: Self::Vector) -> bool;
    /// For each byte, the ones in its low four bits, and in its high four.
    fn ones_per_nibble(self, a: Self::Vector) -> [Self::Vector; 2];
    /// Replaces each byte of `numbers` with the byte of that number in the same block of `a`. A
    /// number is below 16, or else it is 128, which gives 0.
    fn shuffle_bytes(self, a: Self::Vector, numbers: Self::Vector) -> Self::Vector;
    /// Within each block: `a0 b0 a1 b1 … a7 b7`, and `a8 b8 … a15 b15`.
    fn interleave_bytes(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// Multiplies byte by byte, and adds up the four products within each lane. All the bytes are
    /// below 128.
    fn products(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// A vector whose i-th block is read from `block(i)`.
    ///
    /// # Safety
    /// Each of those must be valid for reading a block.
    unsafe fn load_blocks(self, block: impl Fn(usize) -> *const u8) -> Self::Vector;

    #[inline(always)]
    fn ones_per_byte(self, a: Self::Vector) -> Self::Vector {
        let [low, high] = self.ones_per_nibble(a);
        self.add(low, high)
    }

    /// Sixteen vectors, of which the j-th has in byte i the j-th byte of the block at `block(i)`.
    ///
    /// # Safety
    /// Each of those must be valid for reading a block.
    #[inline(always)]
    unsafe fn load_transposed(self, block: impl Fn(usize) -> *const u8) -> [Self::Vector; BLOCK] {
        // SAFETY: the caller's promise.
        let rows = sixteen!(|row| unsafe { self.load_blocks(|at| block(at * BLOCK + row)) });
        self.riffle(self.riffle(self.riffle(self.riffle(rows))))
    }

    /// Interleaves the bytes of the first eight rows with those of the last eight.
    #[inline(always)]
    fn riffle(self, rows: [Self::Vector; BLOCK]) -> [Self::Vector; BLOCK] {
        sixteen!(|row| self.interleave_bytes(rows[row / 2], rows[row / 2 + BLOCK / 2])[row % 2])
    }

    #[inline(always)]
    fn sum_lanes(self, a: Self::Vector) -> u64 {
        let mut lanes = [0u32; MAX_LANES];
        // SAFETY: no vector has more lanes.
        unsafe { self.store(lanes.as_mut_ptr(), a) };
        lanes[..Self::LANES].iter().map(|&lane| u64::from(lane)).sum()
    }
}
