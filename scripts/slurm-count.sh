#!/usr/bin/env bash
# Counts Q(N) as a Slurm job array, and merges when the last task has ended.
#
#   scripts/slurm-count.sh N SHARDS FOLDER [options for sbatch, such as --cpus-per-task=64]
#
# FOLDER must be shared by the nodes; the total lands in FOLDER/total.txt. A task that is pre-empted
# or runs out of time is requeued, and resumes. Running this again resumes whatever is unfinished.
# Where an array cannot hold a task for each shard, a task counts several, one after the other.
#
#   QUEENS          the program, if it is not on the PATH
#   QUEENS_OPTIONS  what to count, such as "--unique"
#   MERGE_OPTIONS   more options for the merge job, such as "--mem=8G"
set -euo pipefail

# USR1 is asked for a minute before the time limit, and Slurm may send it a minute earlier still.
LEAST_MINUTES=5

refuse() { echo "$1" >&2; exit 2; }

count_shards() {
    local n=$1 shards=$2 tasks=$3 index file count='' before has_advanced=false problem
    read -ra problem <<< "${QUEENS_OPTIONS:-}"
    lines() { if [[ -f $file ]]; then wc -l < "$file"; else echo 0; fi; }
    stop() { kill "$count" 2> /dev/null || true; wait || true; }
    requeue() {
        stop
        # A task that never finishes a unit would be requeued for ever.
        $has_advanced || (($(lines) > before)) || refuse "no work was finished in time; raise --time"
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
        exit
    }
    for ((index = SLURM_ARRAY_TASK_ID; index <= shards; index += tasks)); do
        file=q$n-$index-of-$shards.ckpt
        before=$(lines)
        "$QUEENS" "$n" "${problem[@]}" --shard "$index/$shards" --checkpoint "$file" \
            --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" &
        count=$!
        trap 'stop; exit 143' TERM
        trap requeue USR1
        wait "$count"
        (($(lines) == before)) || has_advanced=true
    done
}

merge_shards() {
    local n=$1 shards=$2
    # The room for arguments is a quarter of the stack, and 65,536 names need more than is usual.
    ((shards < 30000)) || ulimit -S -s 32768 || true
    "$QUEENS" merge "q$n-"*"-of-$shards.ckpt" > total.tmp
    mv total.tmp total.txt
}

# An index must be below MaxArraySize.
most_tasks() {
    local config size=1001 tasks
    config=$(scontrol show config 2> /dev/null) || true
    [[ $config =~ MaxArraySize\ *=\ *([0-9]+) ]] && size=${BASH_REMATCH[1]}
    tasks=$((size - 1))
    [[ $config =~ max_array_tasks=([0-9]+) ]] && ((BASH_REMATCH[1] < tasks)) && tasks=${BASH_REMATCH[1]}
    echo "$tasks"
}

# A limit is minutes, minutes:seconds, hours:minutes:seconds, or begins with days; 0 is none.
check_time() {
    [[ $1 =~ [1-9] && $1 =~ ^((0+-)?0+:)?0*([0-9]+)(:[0-9]+)?$ ]] || return 0
    ((BASH_REMATCH[3] >= LEAST_MINUTES)) ||
        refuse "--time must be at least $LEAST_MINUTES minutes, since a task is stopped up to two before it"
}

# The merge job gets the options that say where and for whom it runs, and none that ask for resources.
choose_merge_options() {
    local name value
    while (($#)); do
        case $1 in
            --*=*) name=${1%%=*} value=${1#*=} ;;
            -[ApqMt]?*) name=${1:0:2} value=${1:2} ;;
            *) name=$1 value=${2:-} ;;
        esac
        case $name in -t | --time) check_time "$value" ;; esac
        case $name in
            -[ApqMt] | --account | --partition | --qos | --clusters | --time | --reservation | --wckey | --mail-*)
                [[ $name == --* ]] && merge_options+=("$name=$value") || merge_options+=("$name" "$value")
                ;;
        esac
        shift
    done
}

submit() {
    [[ $# -ge 3 && $1 =~ ^[0-9]+$ && $2 =~ ^[1-9][0-9]*$ ]] || refuse "usage: $0 N SHARDS FOLDER [sbatch options]"
    local n=$1 shards=$2 folder=$3 script array merge tasks problem more merge_options=()
    shift 3
    ((${#shards} <= 5 && shards <= 65536)) || refuse "SHARDS may be 1 to 65536"
    QUEENS=$(command -v "${QUEENS:-queens}") || refuse "cannot find queens; set QUEENS"
    QUEENS=$(realpath "$QUEENS")
    export QUEENS
    read -ra problem <<< "${QUEENS_OPTIONS:-}"
    read -ra more <<< "${MERGE_OPTIONS:-}"
    choose_merge_options "$@"
    merge_options+=(--job-name="queens-$n-merge" --output=merge.log --ntasks=1 --cpus-per-task=1 "${more[@]}")
    tasks=$(most_tasks)
    ((tasks >= 1)) || refuse "this cluster has no job arrays"
    ((tasks <= shards)) || tasks=$shards
    # It refuses a count that cannot be made.
    "$QUEENS" estimate "$n" "${problem[@]}" --threads 1 >&2
    script=$(realpath "$0")
    mkdir -p -- "$folder"
    cd -- "$folder"
    array=$(sbatch --parsable --job-name="queens-$n" --array="1-$tasks" --requeue \
        --signal=B:USR1@60 --open-mode=append --output=shard-%a.log "$@" \
        "$script" --count-shard "$n" "$shards" "$tasks")
    array=${array%%;*}
    echo "shards: job $array"
    merge=$(sbatch --parsable "${merge_options[@]}" --dependency="afterany:$array" \
        "$script" --merge "$n" "$shards") || refuse "the shards run, but not the merge; use queens merge"
    echo "merge: job $merge"
}

case ${1:-} in
    --count-shard) count_shards "$2" "$3" "${4:-$3}" ;;
    --merge) merge_shards "$2" "$3" ;;
    *) submit "$@" ;;
esac
