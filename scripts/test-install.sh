#!/usr/bin/env bash
# Installs the committed program outside the checkout, from its git URL and from its package
# archive, and has each count N = 18 on the best kernel of this CPU.
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target

cargo package --locked --no-verify --allow-dirty --quiet
tar -xzf "$CARGO_TARGET_DIR"/package/queens-*.crate -C "$work"
cd "$work"
cargo install --quiet --locked --root from-git --git "file://$checkout"
cargo install --quiet --locked --root from-archive --path queens-*/

kernel=avx
grep -qw avx2 /proc/cpuinfo || kernel=
for root in from-git from-archive; do
    "$root/bin/queens" 18 --format json | tee result
    grep -q "\"count\":\"666090624\",\"method\":\"colour\",\"kernel\":\"$kernel" result
done
