#!/usr/bin/env bash
# Counts Q(N) as a Slurm job array, one task to a shard, and merges when the last has ended.
#
#   scripts/slurm-count.sh N SHARDS FOLDER [options for sbatch, such as --cpus-per-task=64]
#
# FOLDER must be shared by the nodes; the total lands in FOLDER/total.txt. A task that is pre-empted
# or runs out of time is requeued, and resumes. Running this again resumes whatever is unfinished.
# Set QUEENS to the program if it is not on the PATH.
set -euo pipefail

count_shard() {
    local n=$1 shards=$2 index=$SLURM_ARRAY_TASK_ID
    "$QUEENS" "$n" --shard "$index/$shards" --checkpoint "q$n-$index-of-$shards.ckpt" \
        --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" &
    local count=$!
    trap 'kill "$count"; wait "$count" || true; exit 143' TERM
    trap 'kill "$count"; wait "$count" || scontrol requeue "${SLURM_ARRAY_JOB_ID}_$index"; exit' USR1
    wait "$count"
}

merge_shards() {
    local n=$1 shards=$2
    "$QUEENS" merge "q$n-"*"-of-$shards.ckpt" > total.tmp
    mv total.tmp total.txt
}

submit() {
    if [[ $# -lt 3 || ! $1 =~ ^[0-9]+$ || ! $2 =~ ^[1-9][0-9]*$ ]]; then
        echo "usage: $0 N SHARDS FOLDER [sbatch options]" >&2
        exit 2
    fi
    local n=$1 shards=$2 folder=$3 script array
    shift 3
    QUEENS=$(command -v "${QUEENS:-queens}") || { echo "cannot find queens; set QUEENS" >&2; exit 2; }
    QUEENS=$(realpath "$QUEENS")
    export QUEENS
    script=$(realpath "$0")
    mkdir -p -- "$folder"
    cd -- "$folder"
    # USR1 comes a minute before the time limit.
    array=$(sbatch --parsable --job-name="queens-$n" --array="1-$shards" --requeue \
        --signal=B:USR1@60 --open-mode=append --output=shard-%a.log "$@" \
        "$script" --count-shard "$n" "$shards")
    array=${array%%;*}
    echo "shards: job $array"
    echo "merge: job $(sbatch --parsable --job-name="queens-$n-merge" --output=merge.log "$@" \
        --dependency="afterany:$array" "$script" --merge "$n" "$shards")"
}

case ${1:-} in
    --count-shard) count_shard "$2" "$3" ;;
    --merge) merge_shards "$2" "$3" ;;
    *) submit "$@" ;;
esac
