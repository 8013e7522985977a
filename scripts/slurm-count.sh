#!/usr/bin/env bash
# Counts Q(N) as a Slurm job array, and merges when the last task has ended.
#
#   scripts/slurm-count.sh N SHARDS FOLDER [options for sbatch, such as --cpus-per-task=64]
#
# FOLDER must be shared by the nodes, and holds one problem; the total lands in FOLDER/total.txt. A
# task that is pre-empted or runs out of time is requeued, and resumes. Running this again resumes
# whatever is unfinished. Where an array cannot hold a task for each shard, a task counts several,
# one after the other.
#
#   QUEENS          the program, if it is not on the PATH
#   QUEENS_OPTIONS  what to count, such as "--unique", and a --method or a --kernel
#   MERGE_OPTIONS   more options for the merge job, such as "--mem=8G"
#   MAX_TASKS       the most tasks in the array; with the merge job, they must fit your MaxSubmitJobs
#
# The jobs get all that they need as arguments, since --export may keep the environment from them.
#
# Before version 4.4, bash takes an empty array for a variable that is not set, so there is no `set -u`.
set -eo pipefail

# USR1 is asked for a minute before the time limit, and Slurm may send it a minute earlier still.
LEAST_MINUTES=5

refuse() { echo "$1" >&2; exit 2; }

# Prints a field of the JSON that queens wrote. None of those that are used has a quote in it.
field() { sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p" <<< "$2"; }

count_shards() {
    local queens=$1 shards=$2 tasks=$3 n=$4 index file count='' before has_advanced=false
    shift 3
    # A run's note of itself is no work, and neither is a bookmark that repeats an earlier one.
    work() { { grep -s -E '^([0-9]|#draft|#bookmark)' "$file" || true; } | LC_ALL=C sort -u | wc -l; }
    stop() { kill "$count" 2> /dev/null || true; wait || true; }
    requeue() {
        stop
        # A task that never finishes a unit would be requeued for ever.
        $has_advanced || (($(work) > before)) || refuse "no work was finished in time; raise --time"
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
        exit
    }
    for ((index = SLURM_ARRAY_TASK_ID; index <= shards; index += tasks)); do
        file=q$n-$index-of-$shards.ckpt
        before=$(work)
        # These are the CPUs that this task was given. SLURM_CPUS_PER_TASK may be that of another job.
        "$queens" "$@" --shard "$index/$shards" --checkpoint "$file" --threads "${SLURM_CPUS_ON_NODE:?}" &
        count=$!
        trap 'stop; exit 143' TERM
        trap requeue USR1
        wait "$count"
        (($(work) == before)) || has_advanced=true
    done
}

# Prints the JSON of a merge of those shards that have begun, or nothing if none has.
merge_json() {
    local queens=$1 shards=$2 n=$3 file files=()
    for file in "q$n-"*"-of-$shards.ckpt"; do
        [[ ! -s $file ]] || files+=("$file")
    done
    # The room for arguments is a quarter of the stack, and 65,536 names need more than is usual.
    ((shards < 30000)) || ulimit -S -s 32768 || true
    ((${#files[@]} == 0)) || "$queens" merge --format json "${files[@]}"
}

merge_shards() {
    local queens=$1 shards=$2 n=$3 merged
    shift 2
    merged=$(merge_json "$queens" "$shards" "$n")
    [[ $(field problem "$merged") == "$*" ]] || refuse "the files here are not a count of: $*"
    field count "$merged" > total.tmp
    mv total.tmp total.txt
}

# An index must be below MaxArraySize.
most_tasks() {
    local config size=1001 tasks
    config=$(scontrol show config 2> /dev/null) || true
    [[ $config =~ MaxArraySize\ *=\ *([0-9]+) ]] && size=${BASH_REMATCH[1]}
    tasks=$((size - 1))
    [[ $config =~ max_array_tasks=([0-9]+) ]] && ((BASH_REMATCH[1] < tasks)) && tasks=${BASH_REMATCH[1]}
    echo $((${MAX_TASKS:-tasks} < tasks ? MAX_TASKS : tasks))
}

# A limit is M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. Slurm rounds it up to minutes, and 0 is no limit.
# Anything else is a word for no limit, or is left to sbatch to refuse.
check_time() {
    local days=0 hours=0 minutes=0 seconds=0
    case $([[ $1 =~ ^([0-9]+-)?[0-9]+(:[0-9]+){0,2}$ ]] && echo "$1") in
        '') return 0 ;;
        *-*) IFS=:- read -r days hours minutes seconds <<< "$1" ;;
        *:*:*) IFS=: read -r hours minutes seconds <<< "$1" ;;
        *) IFS=: read -r minutes seconds <<< "$1" ;;
    esac
    minutes=$(((10#$days * 24 + 10#$hours) * 60 + 10#${minutes:-0} + (10#${seconds:-0} + 59) / 60))
    ((minutes == 0 || minutes >= LEAST_MINUTES)) ||
        refuse "the time limit must be at least $LEAST_MINUTES minutes, since a task is stopped up to two before it"
}

# Prints the full name of an option that matters here. sbatch takes any start of a name that is clear.
full_name() {
    local name
    for name in --time:-t --account:-A --partition:-p --qos:-q --clusters:-M --chdir:-D --array:-a \
        --time-min --reservation --wckey --mail-type --mail-user; do
        if [[ $1 == "${name#*:}" || $1 == --???* && ${name%:*} == "$1"* ]]; then
            echo "${name%:*}"
            return
        fi
    done
}

# The merge job gets the options that say where and for whom it runs, and none that ask for resources.
check_options() {
    local name value limit=${SBATCH_TIMELIMIT:-}
    local one_cluster="this script works on the cluster where it is started; log in there, and use no --clusters"
    [[ -z ${SBATCH_CLUSTERS:-}${SLURM_CLUSTERS:-} ]] || refuse "$one_cluster"
    while (($#)); do
        name=$1 value=${2:-}
        if [[ $1 == --*=* ]]; then
            name=${1%%=*} value=${1#*=}
        elif [[ $1 =~ ^-[HOQsvW]*([AapqMtD])(.*)$ ]]; then
            name=-${BASH_REMATCH[1]} value=${BASH_REMATCH[2]:-$value}
        fi
        name=$(full_name "$name")
        case $name in
            --clusters) refuse "$one_cluster" ;;
            --chdir) refuse "the jobs run in FOLDER, so --chdir cannot be used" ;;
            --array) refuse "--array would leave shards out, since this script deals them to its own array; set MAX_TASKS for fewer tasks" ;;
            --time-min) check_time "$value" ;;
            --time) limit=$value merge_options+=("$name=$value") ;;
            --*) merge_options+=("$name=$value") ;;
        esac
        shift
    done
    check_time "$limit"
}

# Refuses a folder that is in use for another problem, and takes over the method of its files.
check_folder() {
    local merged there
    merged=$(merge_json "$queens" "$shards" "$n") || (($? == 3)) || refuse "the files in $PWD cannot be merged"
    for there in "$(field problem "$merged")" "$(cat problem.txt 2> /dev/null)"; do
        [[ -z $there || $there == "$problem" ]] ||
            refuse "$PWD holds the count \"${there:0:200}\", not \"${problem:0:200}\"; name another folder"
    done
    there=$(field method "$merged")
    [[ -z $there || $there == "$method" || ${QUEENS_OPTIONS:-} != *--method* ]] ||
        refuse "the files in $PWD are by the $there method; leave --method out"
    method=${there:-$method}
}

submit() {
    [[ $# -ge 3 && $1 =~ ^[0-9]+$ && $2 =~ ^[1-9][0-9]*$ ]] || refuse "usage: $0 N SHARDS FOLDER [sbatch options]"
    local n=$((10#$1)) shards=$2 folder=$3 queens script array merge tasks options plan problem method
    local kernel=auto merge_options=()
    shift 3
    ((${#shards} <= 5 && shards <= 65536)) || refuse "SHARDS may be 1 to 65536"
    queens=$(command -v "${QUEENS:-queens}") || refuse "cannot find queens; set QUEENS"
    queens=$(realpath "$queens")
    script=$(realpath "$0")
    check_options "$@"
    read -ra options <<< "${MERGE_OPTIONS:-}"
    merge_options+=(--job-name="queens-$n-merge" --output=merge.log --ntasks=1 --cpus-per-task=1 "${options[@]}")
    (check_options "${options[@]}" --time=0)
    [[ ${MAX_TASKS:-1} =~ ^[1-9][0-9]{0,8}$ ]] || refuse "MAX_TASKS must be a whole number from 1"
    tasks=$(most_tasks)
    ((tasks >= 1)) || refuse "this cluster has no job arrays"
    ((tasks <= shards)) || tasks=$shards

    # The estimate refuses a count that cannot be made. It also spells the problem out, with the
    # squares of any --board, so the jobs need no file that may move or change.
    read -ra options <<< "${QUEENS_OPTIONS:-}"
    plan=$("$queens" estimate "$n" "${options[@]}" --shards "$shards" --seconds 1 --threads 1 --format json)
    [[ $plan != *$'\n'* ]] || refuse "the file has several boards; a campaign counts one"
    ((${#plan} < 100000)) || refuse "the board has too many given or blocked squares for the arguments of a job"
    problem=$(field problem "$plan") method=$(field method "$plan")
    [[ ${QUEENS_OPTIONS:-} != *--kernel* ]] || kernel=$(field kernel "$plan")
    [[ $plan =~ \"core_hours\":([^,]+) ]] && LC_ALL=C printf 'queens %.200s: about %.3g core-hours\n' "$problem" "${BASH_REMATCH[1]}" >&2

    mkdir -p -- "$folder"
    cd -- "$folder"
    check_folder
    echo "$problem" > problem.txt
    rm -f total.txt
    read -ra options <<< "$problem"
    array=$(sbatch --parsable --job-name="queens-$n" --array="1-$tasks" --requeue \
        --signal=B:USR1@60 --open-mode=append --output=shard-%a.log "$@" \
        "$script" --count-shards "$queens" "$shards" "$tasks" "${options[@]}" --method "$method" --kernel "$kernel") ||
        refuse "sbatch refused the array of $tasks task(s); if that is past a limit on jobs, set MAX_TASKS"
    array=${array%%;*}
    echo "shards: job $array"
    merge=$(sbatch --parsable "${merge_options[@]}" --dependency="afterany:$array" \
        "$script" --merge "$queens" "$shards" "${options[@]}") ||
        refuse "the shards run, but not the merge; use queens merge"
    echo "merge: job $merge"
}

case ${1:-} in
    --count-shards) count_shards "${@:2}" ;;
    --merge) merge_shards "${@:2}" ;;
    *) submit "$@" ;;
esac
