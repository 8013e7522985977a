//! AVX-512: sixteen lanes.
//!
//! Every `unsafe` block here calls intrinsics, which is sound because an [`Avx512`] exists.

use std::arch::x86_64::*;

use super::avx2::{Avx2, ONES_PER_NIBBLE};
use super::{CellSquare, Lanes, Planes};

/// `BITALG` says that the CPU counts the bits of a byte itself: Ice Lake, Zen 4 and later.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512<const BITALG: bool>(Avx2);

impl<const BITALG: bool> Avx512<BITALG> {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && (!BITALG || is_x86_feature_detected!("avx512bitalg"));
        Avx2::detect().filter(|_| present).map(Avx512)
    }
}

impl<const BITALG: bool> Lanes for Avx512<BITALG> {
    type Vector = __m512i;
    type Packing = __mmask16;
    const LANES: usize = 16;

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
        fn plain<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
        #[target_feature(enable = "avx512bitalg")]
        fn with_bitalg<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        unsafe { if BITALG { with_bitalg(work) } else { plain(work) } }
    }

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

impl<const BITALG: bool> Planes for Avx512<BITALG> {
    #[inline(always)]
    fn ones_per_byte(self, a: __m512i) -> __m512i {
        unsafe {
            if BITALG {
                return _mm512_popcnt_epi8(a);
            }
            let ones = _mm512_broadcast_i32x4(_mm_loadu_si128(ONES_PER_NIBBLE.as_ptr().cast()));
            let nibble = _mm512_set1_epi8(15);
            let low = _mm512_shuffle_epi8(ones, self.and(a, nibble));
            let high = _mm512_shuffle_epi8(ones, self.and(_mm512_srli_epi16(a, 4), nibble));
            _mm512_add_epi8(low, high)
        }
    }

    #[inline(always)]
    fn add_bytes_saturating(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_adds_epu8(a, b) }
    }

    #[inline(always)]
    fn max_bytes(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_max_epu8(a, b) }
    }

    #[inline(always)]
    fn any_byte_full(self, a: __m512i) -> bool {
        unsafe { _mm512_cmpeq_epi8_mask(a, _mm512_set1_epi8(-1)) != 0 }
    }

    #[inline(always)]
    fn interleave_bytes(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        unsafe { [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)] }
    }

    #[inline(always)]
    fn dot_rows(self, a: &CellSquare, b: &CellSquare) -> Option<[u32; 16]> {
        self.0.dot_rows(a, b)
    }

    #[inline(always)]
    fn dot_squares(self, a: &CellSquare, b: &CellSquare) -> Option<[u32; 16]> {
        self.0.dot_squares(a, b)
    }
}
