//! AVX2: eight lanes.
//!
//! Every `unsafe` block here calls intrinsics, which is sound because an [`Avx2`] exists.

use std::arch::x86_64::*;

use super::{CellSquare, Lanes, Planes, SMALL_CELL};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }

    #[inline(always)]
    fn are_small(self, cells: __m256i) -> bool {
        unsafe { _mm256_testz_si256(cells, _mm256_set1_epi16(!SMALL_CELL as i16)) == 1 }
    }
}

#[repr(align(32))]
struct Permutations([[u32; 8]; 256]);

/// For each choice of lanes, the permutation that moves them to the front.
static PACKINGS: Permutations = {
    let mut table = [[0; 8]; 256];
    let mut lanes = 0;
    while lanes < 256 {
        let (mut rest, mut to) = (lanes, 0);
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

impl Lanes for Avx2 {
    type Vector = __m256i;
    type Packing = __m256i;
    const LANES: usize = 8;

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        unsafe { enabled(work) }
    }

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
}

impl Planes for Avx2 {
    #[inline(always)]
    fn ones_per_byte(self, a: __m256i) -> __m256i {
        unsafe {
            let ones =
                _mm256_broadcastsi128_si256(_mm_loadu_si128(ONES_PER_NIBBLE.as_ptr().cast()));
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(ones, self.and(a, nibble));
            let high = _mm256_shuffle_epi8(ones, self.and(_mm256_srli_epi16(a, 4), nibble));
            _mm256_add_epi8(low, high)
        }
    }

    #[inline(always)]
    fn add_bytes_saturating(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_adds_epu8(a, b) }
    }

    #[inline(always)]
    fn max_bytes(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_max_epu8(a, b) }
    }

    #[inline(always)]
    fn any_byte_full(self, a: __m256i) -> bool {
        unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_set1_epi8(-1))) != 0 }
    }

    #[inline(always)]
    fn interleave_bytes(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        unsafe { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
    }

    #[inline(always)]
    fn dot_rows(self, a: &CellSquare, b: &CellSquare) -> Option<[u32; 16]> {
        let (mut bits, mut sums) = (self.splat(0), [0; 16]);
        for half in [0, 8] {
            let mut products = [self.splat(0); 8];
            for (i, product) in products.iter_mut().enumerate() {
                let (a, b) = unsafe { (self.load(&a[half + i]), self.load(&b[half + i])) };
                bits = self.or(bits, self.or(a, b));
                *product = unsafe { _mm256_madd_epi16(a, b) };
            }
            // Two rounds of adding neighbours leave each row's sum in two parts, one in each half.
            for len in [4, 2] {
                for i in 0..len {
                    products[i] =
                        unsafe { _mm256_hadd_epi32(products[2 * i], products[2 * i + 1]) };
                }
            }
            unsafe {
                let low = _mm256_permute2x128_si256(products[0], products[1], 0x20);
                let high = _mm256_permute2x128_si256(products[0], products[1], 0x31);
                self.store(sums.as_mut_ptr().add(half), self.add(low, high));
            }
        }
        self.are_small(bits).then_some(sums)
    }

    #[inline(always)]
    fn dot_squares(self, a: &CellSquare, b: &CellSquare) -> Option<[u32; 16]> {
        let (mut bits, mut sums) = (self.splat(0), [self.splat(0); 2]);
        for half in [0, 8] {
            // Rows i and i + 8 share a vector, so that two 8 × 8 squares are transposed at once.
            let mut turned = [self.splat(0); 8];
            for (i, row) in turned.iter_mut().enumerate() {
                let (upper, lower) = (b[i][half..].as_ptr(), b[i + 8][half..].as_ptr());
                *row = unsafe { _mm256_loadu2_m128i(lower.cast(), upper.cast()) };
            }
            for _ in 0..3 {
                let before = turned;
                for i in 0..4 {
                    turned[2 * i] = unsafe { _mm256_unpacklo_epi16(before[i], before[i + 4]) };
                    turned[2 * i + 1] = unsafe { _mm256_unpackhi_epi16(before[i], before[i + 4]) };
                }
            }
            for (j, b) in turned.into_iter().enumerate() {
                let a = unsafe { self.load(&a[half + j]) };
                bits = self.or(bits, self.or(a, b));
                for (sum, parity) in sums.iter_mut().zip([0xFFFF, 0xFFFF_0000]) {
                    let products = unsafe { _mm256_madd_epi16(self.and(a, self.splat(parity)), b) };
                    *sum = self.add(*sum, products);
                }
            }
        }
        let mut ordered = [0; 16];
        unsafe {
            let low = _mm256_unpacklo_epi32(sums[0], sums[1]);
            let high = _mm256_unpackhi_epi32(sums[0], sums[1]);
            self.store(ordered.as_mut_ptr(), _mm256_permute2x128_si256(low, high, 0x20));
            self.store(ordered.as_mut_ptr().add(8), _mm256_permute2x128_si256(low, high, 0x31));
        }
        self.are_small(bits).then_some(ordered)
    }
}
