#!/usr/bin/env bash
# Runs or resumes the campaign of results/campaign: Q(23), Q(24), OEIS A225740 up to N = 24, and the torus of
# N = 29.
#
#   scripts/campaign.sh FOLDER
#
# It takes about nine core-hours, on all CPUs. The shards go to FOLDER/shards, so put FOLDER where it
# outlives the machine. Stop the script in any way; the same call goes on where it was. What is
# worth publishing ends up in FOLDER/results, and a count whose results are there is not made again.
# QUEENS names the program, if it is not on the PATH.
set -euo pipefail

[[ $# -eq 1 ]] || { echo "usage: $0 FOLDER" >&2; exit 2; }
program=$(realpath "$(command -v "${QUEENS:-queens}")")
mkdir -p "$1"/{shards,results}
cd "$1/shards"
results=../results

queens() { "$program" "$@"; }

# keep FILE ARGUMENTS...: runs queens, and keeps the command with all that it printed. The file
# appears only if the command succeeds, so a file that exists marks a step that is done.
keep() {
    local file=$results/$1
    shift
    [[ ! -e $file ]] || return 0
    { echo "\$ queens $*"; queens "$@" 2>&1; } | tee unfinished.txt
    # Progress is no evidence, and the note on saving would publish a path.
    sed -i.old -e '/^progress: /d' -e '/^saving /d' unfinished.txt
    mv unfinished.txt "$file"
}

# count NAME SHARDS AUDITED PROBLEM...: estimates a count, counts it in shards, merges them, and
# audits so many of their records.
count() {
    local name=$1 shards=$2 audited=$3 files=() shard
    shift 3
    [[ ! -e $results/$name-3-audit.txt ]] || return 0
    keep "$name-1-estimate.txt" estimate "$@" --shards "$shards"
    for shard in $(seq "$shards"); do
        files+=("$name-$shard-of-$shards.ckpt")
        queens "$@" --shard "$shard/$shards" --checkpoint "${files[-1]}"
    done
    keep "$name-2-merge.txt" merge "${files[@]}"
    case $* in
        *--blocked* | *--torus*) ;; # Only the plain count has a table of partial sums.
        *rings) queens merge "${files[@]}" --parts --quiet > "$results/$name-parts.txt" ;;
        *) queens merge "${files[@]}" --chunks all --quiet > "$results/$name-chunks.txt" ;;
    esac
    # The scalar kernel shares no vector code with the kernel that counted.
    keep "$name-3-audit.txt" audit "${files[@]}" --kernel scalar --sample "$audited"
}

count q23 2 200 23

keep a225740-1-to-22.txt 1..22 --blocked diagonals
count a225740-23 2 200 23 --blocked diagonals
count a225740-24 2 200 24 --blocked diagonals
keep a225740-24-4-approximate.txt approximate 24 --blocked diagonals --precision 0.1 --seed 1

count q24 4 200 24 --method colour
# A count by rings has far fewer records, and each holds far more work.
count q24-rings 4 40 24 --method rings

count torus-29 4 200 29 --torus
