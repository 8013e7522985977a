#!/usr/bin/env bash
# Installs the committed program outside the checkout, from its git URL and from its package
# archive, and has each count on the best kernel of this CPU.
#
#   scripts/test-install.sh [ROOT]
#
# The one from git is left in ROOT/bin, so that other checks need no optimised build of their own.
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$(realpath --canonicalize-missing "${1:-$work/from-git}")
# The dependencies are built once for both.
export CARGO_TARGET_DIR=$checkout/target XDG_STATE_HOME=$work

cargo package --locked --no-verify --allow-dirty --quiet --target-dir "$work"
tar -xzf "$work"/package/queens-*.crate -C "$work"
cd "$work"
cargo install --quiet --locked --force --root "$root" --git "file://$checkout" queens
# What can go wrong with an archive is a missing file, and that shows without optimisation too.
cargo install --quiet --locked --root from-archive --path queens-*/ \
    --config profile.release.package.queens.opt-level=0

kernel=avx
grep -qw avx2 /proc/cpuinfo || kernel=
check() {
    "$1/bin/queens" "$2" --format json | tee result
    grep -q "\"count\":\"$3\",\"method\":\"$4\",\"kernel\":\"$kernel" result
}
check "$root" 18 666090624 rings
check from-archive 14 365596 colour
