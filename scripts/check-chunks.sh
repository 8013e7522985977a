#!/usr/bin/env bash
# Compares chunk sums with reference tables: files named nN.tsv, with a header, and then the chunk
# and sum of every chunk that is not zero.
#
#   scripts/check-chunks.sh FOLDER [options for queens]
set -euo pipefail

[[ $# -ge 1 ]] || { echo "usage: $0 FOLDER [options for queens]" >&2; exit 2; }
queens=${QUEENS:-$(dirname "$0")/../target/release/queens}
for table in "$1"/n[0-9]*.tsv; do
    [[ -f $table ]] || { echo "no nN.tsv in $1" >&2; exit 2; }
    n=$(basename "$table" .tsv)
    diff <(tail -n +2 "$table" | tr -d '\r') \
        <("$queens" "${n#n}" --chunks all --quiet "${@:2}" | awk '$2 != 0 { print $1 "\t" $2 }')
    echo "$table: every sum is reproduced"
done
