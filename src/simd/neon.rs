//! NEON: four lanes.
//!
//! Every `unsafe` block here calls intrinsics, which is sound because a [`Neon`] exists.

use std::arch::aarch64::*;

use super::{Bytes, Lanes};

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
        let mut rest = lanes;
        let mut to = 0;
        while rest != 0 {
            table[lanes][to] = 0x0302_0100 + 0x0404_0404 * usize::trailing_zeros(rest);
            rest &= rest - 1;
            to += 1;
        }
        lanes += 1;
    }
    table
};

// SAFETY: only `detect` makes a value, and a vector is four lanes.
unsafe impl Lanes for Neon {
    type Vector = uint32x4_t;
    type Packing = uint8x16_t;
    const LANES: usize = 4;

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
    fn number_of_bit(self, a: uint32x4_t) -> uint32x4_t {
        self.without(self.splat(31), unsafe { vclzq_u32(a) })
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

// SAFETY: `BYTES` keeps its default.
unsafe impl Bytes for Neon {
    const COUNTS_ONES: bool = true;

    #[inline(always)]
    fn xor(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        unsafe { veorq_u32(a, b) }
    }

    #[inline(always)]
    fn is_zero(self, a: uint32x4_t) -> bool {
        unsafe { vmaxvq_u32(a) == 0 }
    }

    #[inline(always)]
    fn any_high_bit(self, a: uint32x4_t) -> bool {
        !self.is_zero(self.and(a, self.splat(0x8080_8080)))
    }

    #[inline(always)]
    fn ones_per_nibble(self, a: uint32x4_t) -> [uint32x4_t; 2] {
        let nibble = self.splat(0x0F0F_0F0F);
        [self.ones_per_byte(self.and(a, nibble)), self.ones_per_byte(self.without(a, nibble))]
    }

    #[inline(always)]
    fn ones_per_byte(self, a: uint32x4_t) -> uint32x4_t {
        unsafe { vreinterpretq_u32_u8(vcntq_u8(vreinterpretq_u8_u32(a))) }
    }

    #[inline(always)]
    fn shuffle_bytes(self, a: uint32x4_t, numbers: uint32x4_t) -> uint32x4_t {
        unsafe {
            vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(numbers)))
        }
    }

    #[inline(always)]
    fn interleave_bytes(self, a: uint32x4_t, b: uint32x4_t) -> [uint32x4_t; 2] {
        unsafe {
            let zipped = vzipq_u8(vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(b));
            [vreinterpretq_u32_u8(zipped.0), vreinterpretq_u32_u8(zipped.1)]
        }
    }

    #[inline(always)]
    fn products(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        unsafe {
            let a = vreinterpretq_u8_u32(a);
            let b = vreinterpretq_u8_u32(b);
            let low = vmull_u8(vget_low_u8(a), vget_low_u8(b));
            vpaddlq_u16(vpaddq_u16(low, vmull_high_u8(a, b)))
        }
    }

    #[inline(always)]
    unsafe fn load_blocks(self, block: impl Fn(usize) -> *const u8) -> uint32x4_t {
        unsafe { self.load(block(0)) }
    }
}
