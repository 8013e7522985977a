//! Portable arithmetic on four plain integers, for any CPU.

use std::array::from_fn;

use super::{Bytes, Lanes};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar;

type Words = [u32; 4];

#[inline(always)]
fn bytes(words: Words) -> [u8; 16] {
    bytemuck::must_cast(words)
}

#[inline(always)]
fn words(bytes: [u8; 16]) -> Words {
    bytemuck::must_cast(bytes)
}

// SAFETY: it needs no feature, and a vector is four integers.
unsafe impl Lanes for Scalar {
    type Vector = Words;
    type Packing = u32;
    const LANES: usize = 4;
    #[cfg(target_arch = "x86_64")]
    const FEATURES: super::Features = super::Features::Baseline;

    #[inline(always)]
    fn splat(self, value: u32) -> Words {
        [value; 4]
    }

    #[inline(always)]
    fn and(self, a: Words, b: Words) -> Words {
        from_fn(|i| a[i] & b[i])
    }

    #[inline(always)]
    fn or(self, a: Words, b: Words) -> Words {
        from_fn(|i| a[i] | b[i])
    }

    #[inline(always)]
    fn without(self, a: Words, b: Words) -> Words {
        from_fn(|i| a[i] & !b[i])
    }

    #[inline(always)]
    fn add(self, a: Words, b: Words) -> Words {
        from_fn(|i| a[i].wrapping_add(b[i]))
    }

    #[inline(always)]
    fn sub(self, a: Words, b: Words) -> Words {
        from_fn(|i| a[i].wrapping_sub(b[i]))
    }

    #[inline(always)]
    fn shift_left(self, a: Words, bits: Words) -> Words {
        from_fn(|i| a[i] << bits[i])
    }

    #[inline(always)]
    fn shift_right(self, a: Words, bits: Words) -> Words {
        from_fn(|i| a[i] >> bits[i])
    }

    #[inline(always)]
    fn number_of_bit(self, a: Words) -> Words {
        a.map(|lane| lane.trailing_zeros() % 32)
    }

    #[inline(always)]
    fn zero_lanes(self, a: Words) -> u32 {
        (0..4).map(|i| u32::from(a[i] == 0) << i).sum()
    }

    #[inline(always)]
    fn packing(self, lanes: u32) -> u32 {
        lanes
    }

    #[inline(always)]
    fn pack(self, a: Words, lanes: u32) -> Words {
        let mut packed = [0; 4];
        let mut len = 0;
        for (i, word) in a.into_iter().enumerate() {
            packed[len % 4] = word;
            len += (lanes >> i & 1) as usize;
        }
        packed
    }
}

// SAFETY: `BYTES` keeps its default.
unsafe impl Bytes for Scalar {
    const SHUFFLES: bool = false;

    #[inline(always)]
    fn xor(self, a: Words, b: Words) -> Words {
        from_fn(|i| a[i] ^ b[i])
    }

    #[inline(always)]
    fn is_zero(self, a: Words) -> bool {
        a[0] | a[1] | a[2] | a[3] == 0
    }

    #[inline(always)]
    fn any_high_bit(self, a: Words) -> bool {
        (a[0] | a[1] | a[2] | a[3]) & 0x8080_8080 != 0
    }

    #[inline(always)]
    fn ones_per_nibble(self, a: Words) -> [Words; 2] {
        let twos = a.map(|word| word - (word >> 1 & 0x5555_5555));
        let fours = twos.map(|word| (word & 0x3333_3333) + (word >> 2 & 0x3333_3333));
        [fours.map(|word| word & 0x0F0F_0F0F), fours.map(|word| word >> 4 & 0x0F0F_0F0F)]
    }

    #[inline(always)]
    fn shuffle_bytes(self, a: Words, numbers: Words) -> Words {
        words(bytes(numbers).map(|number| *bytes(a).get(usize::from(number)).unwrap_or(&0)))
    }

    #[inline(always)]
    fn interleave_bytes(self, a: Words, b: Words) -> [Words; 2] {
        let both = [bytes(a), bytes(b)];
        [words(from_fn(|i| both[i % 2][i / 2])), words(from_fn(|i| both[i % 2][8 + i / 2]))]
    }

    #[inline(always)]
    fn products(self, a: Words, b: Words) -> Words {
        let a = bytes(a);
        let b = bytes(b);
        from_fn(|lane| (4 * lane..4 * lane + 4).map(|i| u32::from(a[i]) * u32::from(b[i])).sum())
    }

    #[inline(always)]
    unsafe fn load_blocks(self, block: impl Fn(usize) -> *const u8) -> Words {
        // SAFETY: the caller's promise.
        unsafe { self.load(block(0)) }
    }
}
