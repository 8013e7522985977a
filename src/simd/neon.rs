//! NEON: four lanes.
//!
//! Every `unsafe` block here calls intrinsics, which is sound because a [`Neon`] exists.

use std::arch::aarch64::*;

use super::{CellSquare, Lanes, Planes, SMALL_CELL};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    pub(crate) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Neon(()))
    }
}

/// For each choice of lanes, the byte shuffle that moves them to the front.
static PACKINGS: [[u32; 4]; 16] = {
    let mut table = [[0; 4]; 16];
    let mut lanes = 0;
    while lanes < 16 {
        let (mut rest, mut to) = (lanes, 0);
        while rest != 0 {
            table[lanes][to] = 0x0302_0100 + 0x0404_0404 * usize::trailing_zeros(rest);
            rest &= rest - 1;
            to += 1;
        }
        lanes += 1;
    }
    table
};

impl Lanes for Neon {
    type Vector = uint32x4_t;
    type Packing = uint8x16_t;
    const LANES: usize = 4;

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "neon")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn splat(self, value: u32) -> uint32x4_t {
        unsafe { vdupq_n_u32(value) }
    }

    #[inline(always)]
    fn and(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        unsafe { vandq_u32(a, b) }
    }

    #[inline(always)]
    fn or(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        unsafe { vorrq_u32(a, b) }
    }

    #[inline(always)]
    fn without(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        unsafe { vbicq_u32(a, b) }
    }

    #[inline(always)]
    fn add(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        unsafe { vaddq_u32(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        unsafe { vsubq_u32(a, b) }
    }

    #[inline(always)]
    fn shift_left(self, a: uint32x4_t, bits: uint32x4_t) -> uint32x4_t {
        unsafe { vshlq_u32(a, vreinterpretq_s32_u32(bits)) }
    }

    #[inline(always)]
    fn shift_right(self, a: uint32x4_t, bits: uint32x4_t) -> uint32x4_t {
        unsafe { vshlq_u32(a, vnegq_s32(vreinterpretq_s32_u32(bits))) }
    }

    #[inline(always)]
    fn zero_lanes(self, a: uint32x4_t) -> u32 {
        unsafe { vaddvq_u32(vandq_u32(vceqzq_u32(a), self.load(&[1u32, 2, 4, 8]))) }
    }

    #[inline(always)]
    fn packing(self, lanes: u32) -> uint8x16_t {
        unsafe { vreinterpretq_u8_u32(self.load(&PACKINGS[lanes as usize % 16])) }
    }

    #[inline(always)]
    fn pack(self, a: uint32x4_t, packing: uint8x16_t) -> uint32x4_t {
        unsafe { vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(a), packing)) }
    }
}

impl Planes for Neon {
    #[inline(always)]
    fn ones_per_byte(self, a: uint32x4_t) -> uint32x4_t {
        unsafe { vreinterpretq_u32_u8(vcntq_u8(vreinterpretq_u8_u32(a))) }
    }

    #[inline(always)]
    fn add_bytes_saturating(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        unsafe { vreinterpretq_u32_u8(vqaddq_u8(vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(b))) }
    }

    #[inline(always)]
    fn max_bytes(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        unsafe { vreinterpretq_u32_u8(vmaxq_u8(vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(b))) }
    }

    #[inline(always)]
    fn any_byte_full(self, a: uint32x4_t) -> bool {
        unsafe { vmaxvq_u8(vreinterpretq_u8_u32(a)) == u8::MAX }
    }

    #[inline(always)]
    fn interleave_bytes(self, a: uint32x4_t, b: uint32x4_t) -> [uint32x4_t; 2] {
        unsafe {
            let zipped = vzipq_u8(vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(b));
            [vreinterpretq_u32_u8(zipped.0), vreinterpretq_u32_u8(zipped.1)]
        }
    }

    #[inline(always)]
    fn any_bit(self, a: uint32x4_t) -> u32 {
        unsafe { vmaxvq_u32(a) }
    }

    #[inline(always)]
    fn dot_squares(self, a: &CellSquare, b: &CellSquare) -> Option<[u32; 16]> {
        let (mut sums, mut largest) = ([0; 16], 0);
        for (top, sums) in [0, 8].into_iter().zip(sums.as_chunks_mut::<8>().0) {
            unsafe {
                let (mut low, mut high, mut bits) = (self.splat(0), self.splat(0), vdupq_n_u16(0));
                for left in [0, 8] {
                    let mut turned: [uint16x8_t; 8] =
                        std::array::from_fn(|i| vld1q_u16(b[top + i][left..].as_ptr()));
                    for _ in 0..3 {
                        let before = turned;
                        for i in 0..4 {
                            let zipped = vzipq_u16(before[i], before[i + 4]);
                            (turned[2 * i], turned[2 * i + 1]) = (zipped.0, zipped.1);
                        }
                    }
                    for (j, b) in turned.into_iter().enumerate() {
                        let a = vld1q_u16(a[left + j][top..].as_ptr());
                        bits = vorrq_u16(bits, vorrq_u16(a, b));
                        low = vmlal_u16(low, vget_low_u16(a), vget_low_u16(b));
                        high = vmlal_high_u16(high, a, b);
                    }
                }
                largest = vmaxvq_u16(bits).max(largest);
                self.store(sums.as_mut_ptr(), low);
                self.store(sums.as_mut_ptr().add(4), high);
            }
        }
        (largest <= SMALL_CELL).then_some(sums)
    }
}
