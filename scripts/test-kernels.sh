#!/usr/bin/env bash
# Runs the library's tests on a CPU that this machine may not be. Emulators show that a kernel is
# right; they say nothing of its speed.
#
#   no-avx2   under qemu. Debian: qemu-user
#   neon      under qemu. Debian: qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross; and a Rust
#             toolchain with the target aarch64-unknown-linux-gnu
#   valgrind  under Memcheck, which has AVX2 but no AVX-512. Debian: valgrind
#   avx512    natively where the CPU has it, or else under Bochs (see run-in-bochs.sh)
set -euo pipefail
cd "$(dirname "$0")/.."

# A test fails unless exactly these kernels ran.
export QUEENS_EXPECT_KERNELS
run_tests() { cargo test --locked --lib --no-default-features "$@"; }
rerun_usual_build() { cargo test --locked --lib "$@"; }

case ${1:-} in
    no-avx2)
        QUEENS_EXPECT_KERNELS=scalar
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu Nehalem" rerun_usual_build
        ;;
    neon)
        QUEENS_EXPECT_KERNELS=scalar,neon
        export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
        export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
        run_tests --target aarch64-unknown-linux-gnu
        ;;
    valgrind)
        QUEENS_EXPECT_KERNELS=scalar,avx2
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="valgrind --quiet --error-exitcode=1" \
            rerun_usual_build -- kernel widest
        ;;
    avx512)
        QUEENS_EXPECT_KERNELS=scalar,avx2,avx512
        if grep -qw avx512bw /proc/cpuinfo; then
            rerun_usual_build
        else
            export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=scripts/run-in-bochs.sh
            RUSTFLAGS="-C target-feature=+crt-static" \
                run_tests --target x86_64-unknown-linux-gnu -- kernel widest
        fi
        ;;
    *)
        echo "usage: $0 no-avx2|neon|valgrind|avx512" >&2
        exit 2
        ;;
esac
