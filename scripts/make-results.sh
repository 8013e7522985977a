#!/usr/bin/env bash
# Measures this machine into results/NAME. Run it on an idle machine.
#
#   scripts/make-results.sh NAME [PART...]
#
# The parts, with their time on two cores; without any, the first two are made. `counts` and `chunks`
# need GNU time.
#   bench      the scores, whole counts of N = 18, the sweep over threads and its chart (2 min)
#   methods    time against N for each method (15 s)
#   counts     A000170 to N = 22 (3 min)
#   chunks     a chunk of each of N = 25 to 28 (3 min)
set -euo pipefail
cd "$(dirname "$0")/.."

[[ $# -ge 1 ]] || { echo "usage: $0 NAME [bench|methods|counts|chunks]..." >&2; exit 2; }
name=$1
folder=results/$name
shift
[[ $# -ge 1 ]] || set -- bench methods
[[ -n ${QUEENS:-} ]] || cargo build --release --locked --quiet
queens=${QUEENS:-target/release/queens}
mkdir -p "$folder"
# A count that resumed from an earlier one's checkpoint would seem too fast.
XDG_STATE_HOME=$(mktemp -d)
export XDG_STATE_HOME
trap 'rm -rf "$XDG_STATE_HOME"' EXIT
"$queens" info > "$folder/machine.txt"

# Keeps the first header of several CSV outputs.
one_header() { awk 'NR == 1 || !/^n,/'; }

methods() {
    local time=(--threads 1 --format csv)
    "$queens" 8..11 --method permutations "${time[@]}"
    "$queens" 8..12 --method array "${time[@]}"
    "$queens" 8..15 --method rows --kernel scalar "${time[@]}"
    "$queens" 8..16 --method rows "${time[@]}"
    "$queens" 12..17 --method colour --kernel scalar "${time[@]}"
    "$queens" 12..19 --method colour "${time[@]}"
    for n in 12 14 16 18 20; do
        "$queens" "$n" --method rings "${time[@]}"
    done
}

# Each sum is compared with the one that ColorSplit published.
chunks() {
    echo "n,chunk,sum,seconds,peak_mib"
    while read -r n chunk published; do
        local start=$SECONDS line
        line=$(command time --format=%M --output="$folder/peak" "$queens" "$n" --chunks "$chunk")
        [[ $line == "$chunk $published" ]] || { echo "N = $n: $line, not $published" >&2; exit 1; }
        echo "$n,${line/ /,},$((SECONDS - start)),$(($(cat "$folder/peak") / 1024))"
        rm "$folder/peak"
    done << END
25 341 34439064376
26 341 2461713123224
27 341 6409181587912
28 1365 57179979529420
END
}

for part in "$@"; do
    case $part in
        bench)
            "$queens" bench --label "$name" --output "$folder/bench.json" > "$folder/bench.txt"
            "$queens" bench --size 18 --output "$folder/n18.json" > /dev/null
            "$queens" bench --quick --scaling --chart "$folder/scaling.svg" --format csv > "$folder/scaling.csv"
            ;;
        methods) methods | one_header > "$folder/methods.csv" ;;
        counts) command time --format="peak memory: %M KiB" "$queens" verify 22 > "$folder/a000170.txt" ;;
        chunks) chunks > "$folder/chunks.csv" ;;
        *) echo "there is no part $part" >&2; exit 2 ;;
    esac
done
