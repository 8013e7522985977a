//! AVX-512: sixteen lanes.
//!
//! Every `unsafe` block here calls intrinsics, which is sound because an [`Avx512`] exists.

use std::arch::x86_64::*;

use super::avx2::{Avx2, ONES_PER_NIBBLE};
use super::{Bytes, Features, Lanes};

/// `BITALG` says that the CPU counts the bits of a byte itself: Ice Lake, Zen 4 and later.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512<const BITALG: bool>(Avx2);

impl<const BITALG: bool> Avx512<BITALG> {
    pub(crate) fn detect() -> Option<Self> {
        let avx2 = Avx2::detect()?;
        Self::FEATURES.are_detected().then_some(Avx512(avx2))
    }
}

// SAFETY: only `detect` makes a value, and a vector is sixteen lanes.
unsafe impl<const BITALG: bool> Lanes for Avx512<BITALG> {
    type Vector = __m512i;
    type Packing = __mmask16;
    const LANES: usize = 16;
    const FEATURES: Features = if BITALG { Features::Avx512Bitalg } else { Features::Avx512 };

    #[inline(always)]
    fn splat(self, value: u32) -> __m512i {
        unsafe { _mm512_set1_epi32(value as i32) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn without(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_andnot_si512(b, a) }
    }

    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_add_epi32(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_sub_epi32(a, b) }
    }

    #[inline(always)]
    fn shift_left(self, a: __m512i, bits: __m512i) -> __m512i {
        unsafe { _mm512_sllv_epi32(a, bits) }
    }

    #[inline(always)]
    fn shift_right(self, a: __m512i, bits: __m512i) -> __m512i {
        unsafe { _mm512_srlv_epi32(a, bits) }
    }

    #[inline(always)]
    fn number_of_bit(self, a: __m512i) -> __m512i {
        // As a float, bit k has the exponent 127 + k.
        let exponent =
            unsafe { _mm512_srli_epi32::<23>(_mm512_castps_si512(_mm512_cvtepi32_ps(a))) };
        self.and(self.add(exponent, self.splat(1)), self.splat(31))
    }

    #[inline(always)]
    fn zero_lanes(self, a: __m512i) -> u32 {
        unsafe { _mm512_testn_epi32_mask(a, a).into() }
    }

    #[inline(always)]
    fn nonzero_lanes(self, a: __m512i) -> u32 {
        unsafe { _mm512_test_epi32_mask(a, a).into() }
    }

    #[inline(always)]
    fn packing(self, lanes: u32) -> __mmask16 {
        lanes as u16
    }

    #[inline(always)]
    fn pack(self, a: __m512i, lanes: __mmask16) -> __m512i {
        // Merging into `a` avoids the false dependency that the zeroing form has on Zen.
        unsafe { _mm512_mask_compress_epi32(a, lanes, a) }
    }
}

// SAFETY: `BYTES` keeps its default.
unsafe impl<const BITALG: bool> Bytes for Avx512<BITALG> {
    const COUNTS_ONES: bool = BITALG;

    #[inline(always)]
    fn xor(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_xor_si512(a, b) }
    }

    #[inline(always)]
    fn is_zero(self, a: __m512i) -> bool {
        self.nonzero_lanes(a) == 0
    }

    #[inline(always)]
    fn any_high_bit(self, a: __m512i) -> bool {
        unsafe { _mm512_movepi8_mask(a) != 0 }
    }

    #[inline(always)]
    fn ones_per_nibble(self, a: __m512i) -> [__m512i; 2] {
        let nibble = self.splat(0x0F0F_0F0F);
        if BITALG {
            return [
                self.ones_per_byte(self.and(a, nibble)),
                self.ones_per_byte(self.without(a, nibble)),
            ];
        }
        let ones =
            unsafe { _mm512_broadcast_i32x4(_mm_loadu_si128(ONES_PER_NIBBLE.as_ptr().cast())) };
        let high = unsafe { _mm512_srli_epi16(a, 4) };
        unsafe {
            [
                _mm512_shuffle_epi8(ones, self.and(a, nibble)),
                _mm512_shuffle_epi8(ones, self.and(high, nibble)),
            ]
        }
    }

    #[inline(always)]
    fn ones_per_byte(self, a: __m512i) -> __m512i {
        if BITALG {
            return unsafe { _mm512_popcnt_epi8(a) };
        }
        let [low, high] = self.ones_per_nibble(a);
        self.add(low, high)
    }

    #[inline(always)]
    fn shuffle_bytes(self, a: __m512i, numbers: __m512i) -> __m512i {
        unsafe { _mm512_shuffle_epi8(a, numbers) }
    }

    #[inline(always)]
    fn interleave_bytes(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        unsafe { [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)] }
    }

    #[inline(always)]
    fn products(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_madd_epi16(_mm512_maddubs_epi16(a, b), _mm512_set1_epi16(1)) }
    }

    #[inline(always)]
    unsafe fn load_blocks(self, block: impl Fn(usize) -> *const u8) -> __m512i {
        unsafe {
            let low = self.0.load_blocks(&block);
            let high = self.0.load_blocks(|i| block(2 + i));
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        }
    }
}
