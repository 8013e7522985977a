//! The features of x86-64 that each kernel needs. One list both detects them and enables them, so
//! no code can use an instruction that was not looked for.

/// Calls a macro of this file with its own arguments, followed by the features of each kernel.
macro_rules! with_feature_lists {
    ($macro:ident!($($arguments:tt)*)) => {
        $crate::simd::features::$macro! {
            $($arguments)*
            Avx2 avx2 ["avx2" "bmi1" "bmi2" "popcnt"]
            Avx512 avx512 ["avx512f" "avx512bw" "avx512dq" "avx512vl" "avx2" "bmi1" "bmi2" "popcnt"]
            Avx512Bitalg avx512_bitalg [
                "avx512bitalg" "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx2" "bmi1" "bmi2" "popcnt"
            ]
        }
    };
}
pub(crate) use with_feature_lists;

#[cfg(target_arch = "x86_64")]
macro_rules! define_features {
    ($($kernel:ident $_name:ident [$($feature:tt)*])*) => {
        /// The features that a kernel's code is compiled with. Other targets have no choice of them.
        #[derive(Clone, Copy)]
        pub(crate) enum Features {
            /// Those that every CPU of the target has.
            Baseline,
            $($kernel),*
        }

        impl Features {
            pub(super) fn are_detected(self) -> bool {
                match self {
                    Features::Baseline => true,
                    $(Features::$kernel => $(is_x86_feature_detected!($feature))&&*),*
                }
            }
        }
    };
}
#[cfg(target_arch = "x86_64")]
use define_features;

#[cfg(target_arch = "x86_64")]
with_feature_lists!(define_features!());

/// Evaluates an expression with the instructions of `$simd`, of type `$S`, enabled.
macro_rules! vectorized {
    ($simd:ident as $S:ty, $body:expr) => {{
        let _proof: $S = $simd;
        $crate::simd::features::with_feature_lists!(run_with_features!(
            $S,
            #[inline(always)]
            move || $body;
        ))
    }};
}
pub(crate) use vectorized;

/// Calls `$work` in a function that has the features of `$S`. Those functions are declared in place,
/// so that a profile shows each hot loop under the name of the function that it was written in.
macro_rules! run_with_features {
    ($S:ty, $work:expr; $($kernel:ident $name:ident [$($feature:tt)*])*) => {'run: {
        $(
            #[cfg(target_arch = "x86_64")]
            if const { matches!(<$S>::FEATURES, $crate::simd::Features::$kernel) } {
                $(#[target_feature(enable = $feature)])*
                fn $name<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                let work = $crate::simd::features::once($work);
                // SAFETY: a value of the type exists, so its features were detected.
                break 'run unsafe { $name(work) };
            }
        )*
        #[inline(never)]
        fn baseline<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        break 'run baseline($work);
    }};
}
pub(crate) use run_with_features;

/// Attributes on a closure are stable only where it is an argument.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn once<R>(work: impl FnOnce() -> R) -> impl FnOnce() -> R {
    work
}
