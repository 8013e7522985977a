//! Run-time dispatch: which instruction sets this CPU has.

use std::fmt;

use crate::error::{Error, Result};

/// The instruction set that a count runs on. Every kernel gives the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Kernel {
    /// The widest that this CPU has.
    #[default]
    Auto,
    /// Portable code, for any CPU.
    Scalar,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64.
    Avx512,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
}

impl Kernel {
    /// The kernels that this CPU can run, the narrowest first.
    ///
    /// ```
    /// assert!(queens::Kernel::available().contains(&queens::Kernel::Scalar));
    /// ```
    pub fn available() -> Vec<Kernel> {
        Isa::available().into_iter().map(Isa::kernel).collect()
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Kernel::Auto => "auto",
            Kernel::Scalar => "scalar",
            Kernel::Avx2 => "avx2",
            Kernel::Avx512 => "avx512",
            Kernel::Neon => "neon",
        })
    }
}

/// A kernel, with the proof that this CPU can run it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Isa {
    Scalar(super::scalar::Scalar),
    #[cfg(target_arch = "x86_64")]
    Avx2(super::avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(super::avx512::Avx512<false>),
    /// The same instructions, and one more that counts the ones in each byte.
    #[cfg(target_arch = "x86_64")]
    Avx512Bitalg(super::avx512::Avx512<false>, super::avx512::Avx512<true>),
    #[cfg(target_arch = "aarch64")]
    Neon(super::neon::Neon),
}

/// Evaluates an expression with `$simd` bound to the instruction set's own type.
macro_rules! dispatch {
    ($isa:expr, $simd:ident => $body:expr) => {
        match $isa {
            $crate::simd::Isa::Scalar($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx512($simd) | $crate::simd::Isa::Avx512Bitalg($simd, _) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Isa::Neon($simd) => $body,
        }
    };
}
pub(crate) use dispatch;

/// The same for code that counts ones. Only that is worth compiling twice for AVX-512.
macro_rules! dispatch_counting_ones {
    ($isa:expr, $simd:ident => $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx512Bitalg(_, $simd) => $body,
            other => $crate::simd::dispatch!(other, $simd => $body),
        }
    };
}
pub(crate) use dispatch_counting_ones;

impl Isa {
    pub(crate) const SCALAR: Isa = Isa::Scalar(super::scalar::Scalar);

    /// Every variant that runs here, the fastest last.
    pub(crate) fn all() -> Vec<Isa> {
        let detected = [
            Some(Isa::SCALAR),
            #[cfg(target_arch = "x86_64")]
            super::avx2::Avx2::detect().map(Isa::Avx2),
            #[cfg(target_arch = "x86_64")]
            super::avx512::Avx512::detect().map(Isa::Avx512),
            #[cfg(target_arch = "x86_64")]
            super::avx512::Avx512::detect()
                .zip(super::avx512::Avx512::detect())
                .map(|(plain, bitalg)| Isa::Avx512Bitalg(plain, bitalg)),
            #[cfg(target_arch = "aarch64")]
            super::neon::Neon::detect().map(Isa::Neon),
        ];
        detected.into_iter().flatten().collect()
    }

    /// The fastest variant of each kernel.
    fn available() -> Vec<Isa> {
        let all = Isa::all();
        all.chunk_by(|a, b| a.kernel() == b.kernel()).map(|same| same[same.len() - 1]).collect()
    }

    pub(crate) fn select(kernel: Kernel) -> Result<Isa> {
        let found =
            Isa::all().into_iter().rfind(|isa| [Kernel::Auto, isa.kernel()].contains(&kernel));
        found.ok_or_else(|| {
            let names: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
            let names = names.join(", ");
            Error::Invalid(format!("this CPU cannot run the {kernel} kernel; it has: {names}"))
        })
    }

    pub(crate) fn vector_bytes(self) -> usize {
        fn of<S: super::Bytes>(_: S) -> usize {
            S::BYTES
        }
        dispatch!(self, simd => of(simd))
    }

    /// Whether one instruction counts the ones in each byte of a vector.
    pub(crate) fn counts_ones(self) -> bool {
        fn of<S: super::Bytes>(_: S) -> bool {
            S::COUNTS_ONES
        }
        dispatch_counting_ones!(self, simd => of(simd))
    }

    pub(crate) fn kernel(self) -> Kernel {
        match self {
            Isa::Scalar(_) => Kernel::Scalar,
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(_) => Kernel::Avx2,
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(_) | Isa::Avx512Bitalg(..) => Kernel::Avx512,
            #[cfg(target_arch = "aarch64")]
            Isa::Neon(_) => Kernel::Neon,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kernels_by_the_standard_library() -> Vec<&'static str> {
        let kernels = [
            ("scalar", true),
            #[cfg(target_arch = "x86_64")]
            ("avx2", is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")),
            #[cfg(target_arch = "x86_64")]
            ("avx512", is_x86_feature_detected!("avx512bw")),
            ("neon", cfg!(target_arch = "aarch64")),
        ];
        kernels.into_iter().filter_map(|(name, is_here)| is_here.then_some(name)).collect()
    }

    /// The kernel tests cover what this CPU has, and this one prints which that is. A test bed
    /// names its kernels in `QUEENS_EXPECT_KERNELS`, so that it cannot pass without running them.
    #[test]
    fn the_expected_kernels_are_tested() {
        let names: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
        assert_eq!(names, kernels_by_the_standard_library());
        assert_eq!(Some(&Isa::select(Kernel::Auto).unwrap().kernel().to_string()), names.last());
        for kernel in [Kernel::Scalar, Kernel::Avx2, Kernel::Avx512, Kernel::Neon] {
            let is_here = names.contains(&kernel.to_string());
            assert_eq!(Isa::select(kernel).ok().map(Isa::kernel), is_here.then_some(kernel));
            // Written past the test harness, which would hide it.
            let line = format!(
                "kernel {kernel}: {}\n",
                if is_here { "tested" } else { "SKIPPED, this CPU lacks it" }
            );
            std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
        }
        if let Ok(expected) = std::env::var("QUEENS_EXPECT_KERNELS") {
            assert_eq!(names.join(","), expected);
        }
    }
}
