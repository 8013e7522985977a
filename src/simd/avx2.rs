//! AVX2: eight lanes.
//!
//! Every `unsafe` block here calls intrinsics, which is sound because an [`Avx2`] exists.

use std::arch::x86_64::*;

use super::{Bytes, Features, Lanes};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        Self::FEATURES.are_detected().then_some(Avx2(()))
    }
}

#[repr(align(32))]
struct Permutations([[u32; 8]; 256]);

/// For each choice of lanes, the permutation that moves them to the front.
static PACKINGS: Permutations = {
    let mut table = [[0; 8]; 256];
    let mut lanes = 0;
    while lanes < 256 {
        let mut rest = lanes;
        let mut to = 0;
        while rest != 0 {
            table[lanes][to] = usize::trailing_zeros(rest);
            rest &= rest - 1;
            to += 1;
        }
        lanes += 1;
    }
    Permutations(table)
};

/// The number of ones in each value of four bits.
pub(super) const ONES_PER_NIBBLE: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

// SAFETY: only `detect` makes a value, and a vector is eight lanes.
unsafe impl Lanes for Avx2 {
    type Vector = __m256i;
    type Packing = __m256i;
    const LANES: usize = 8;
    const FEATURES: Features = Features::Avx2;

    #[inline(always)]
    fn splat(self, value: u32) -> __m256i {
        unsafe { _mm256_set1_epi32(value as i32) }
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn without(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_andnot_si256(b, a) }
    }

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_add_epi32(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_sub_epi32(a, b) }
    }

    #[inline(always)]
    fn shift_left(self, a: __m256i, bits: __m256i) -> __m256i {
        unsafe { _mm256_sllv_epi32(a, bits) }
    }

    #[inline(always)]
    fn shift_right(self, a: __m256i, bits: __m256i) -> __m256i {
        unsafe { _mm256_srlv_epi32(a, bits) }
    }

    #[inline(always)]
    fn number_of_bit(self, a: __m256i) -> __m256i {
        // As a float, bit k has the exponent 127 + k.
        let exponent =
            unsafe { _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(a))) };
        self.and(self.add(exponent, self.splat(1)), self.splat(31))
    }

    #[inline(always)]
    fn zero_lanes(self, a: __m256i) -> u32 {
        unsafe {
            let zero = _mm256_cmpeq_epi32(a, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(zero)) as u32
        }
    }

    #[inline(always)]
    fn packing(self, lanes: u32) -> __m256i {
        unsafe { self.load(&PACKINGS.0[lanes as u8 as usize]) }
    }

    #[inline(always)]
    fn pack(self, a: __m256i, packing: __m256i) -> __m256i {
        unsafe { _mm256_permutevar8x32_epi32(a, packing) }
    }

    #[inline(always)]
    fn numbers_of(self, lanes: u32, first: __m256i) -> __m256i {
        self.add(self.packing(lanes), first)
    }
}

// SAFETY: `BYTES` keeps its default.
unsafe impl Bytes for Avx2 {
    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_xor_si256(a, b) }
    }

    #[inline(always)]
    fn is_zero(self, a: __m256i) -> bool {
        // The compiler would turn `_mm256_testz_si256` into five instructions.
        self.nonzero_lanes(a) == 0
    }

    #[inline(always)]
    fn any_high_bit(self, a: __m256i) -> bool {
        unsafe { _mm256_movemask_epi8(a) != 0 }
    }

    #[inline(always)]
    fn ones_per_nibble(self, a: __m256i) -> [__m256i; 2] {
        let ones = unsafe {
            _mm256_broadcastsi128_si256(_mm_loadu_si128(ONES_PER_NIBBLE.as_ptr().cast()))
        };
        let high = unsafe { _mm256_srli_epi16(a, 4) };
        let nibble = self.splat(0x0F0F_0F0F);
        unsafe {
            [
                _mm256_shuffle_epi8(ones, self.and(a, nibble)),
                _mm256_shuffle_epi8(ones, self.and(high, nibble)),
            ]
        }
    }

    #[inline(always)]
    fn shuffle_bytes(self, a: __m256i, numbers: __m256i) -> __m256i {
        unsafe { _mm256_shuffle_epi8(a, numbers) }
    }

    #[inline(always)]
    fn interleave_bytes(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        unsafe { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
    }

    #[inline(always)]
    fn products(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_madd_epi16(_mm256_maddubs_epi16(a, b), _mm256_set1_epi16(1)) }
    }

    #[inline(always)]
    unsafe fn load_blocks(self, block: impl Fn(usize) -> *const u8) -> __m256i {
        unsafe { _mm256_loadu2_m128i(block(1).cast(), block(0).cast()) }
    }
}
