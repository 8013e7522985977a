#!/usr/bin/env bash
# Tests slurm-count.sh on a one-node Slurm of its own, on loopback: more shards than an array holds,
# a task that is requeued from outside, and one that hears of its time limit.
# Needs root, a release build, and Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
chmod 755 "$work"
# Set before the trap, whose scancel must never reach another cluster.
export SLURM_CONF=$work/slurm.conf
daemons=()
finish() {
    local status=$?
    [[ $status -eq 0 ]] || tail -n 15 "$work"/*.log "$work"/count/*.log >&2 || true
    scancel --me 2> /dev/null || true
    kill "${daemons[@]}" 2> /dev/null || true
    wait
    rm -rf "$work"
}
trap finish EXIT

# Repeats a command until it succeeds, for up to five minutes.
await() {
    local deadline=$((SECONDS + 300))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "gave up waiting for: $*" >&2; exit 1; }
        sleep 0.1
    done
}
is_idle() { [[ $(sinfo --noheader --format=%T 2> /dev/null) == idle ]]; }
has_records() { [[ -f $1 && $(wc -l < "$1") -gt 100 ]]; }
is_released() {
    [[ $(squeue --noheader --jobs="$1" --format=%T) == PENDING ]] &&
        scontrol update JobId="$1" StartTime=now+3
}
has_ended() { [[ -z $(squeue --noheader) ]]; }

host=$(hostname -s)
mkdir "$work/state" "$work/spool"
cat > "$SLURM_CONF" << END
ClusterName=queens
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MaxArraySize=3
MpiDefault=none
ReturnToService=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
END

(umask 077 && head -c 128 /dev/urandom > "$work/munge.key")
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &> "$work/munged.log" &
daemons+=($!)
await test -S "$work/munge.socket"
slurmctld -D &> "$work/slurmctld.log" &
daemons+=($!)
slurmd -D -N "$host" &> "$work/slurmd.log" &
daemons+=($!)
await is_idle

export QUEENS=${QUEENS:-target/release/queens}
for refused in "8 65537 $work/no" "33 2 $work/no" "8 2 $work/no --time=2"; do
    # shellcheck disable=SC2086
    if scripts/slurm-count.sh $refused || ! has_ended; then
        echo "not refused: $refused" >&2
        exit 1
    fi
done

# The scalar kernel leaves time to interrupt it.
jobs=$(QUEENS_OPTIONS="--kernel scalar" scripts/slurm-count.sh 20 5 "$work/count" --cpus-per-task=2 --time 30 --export=PATH,SLURM_CONF)
array=$(sed -n 's/^shards: job //p' <<< "$jobs")
merge=$(sed -n 's/^merge: job //p' <<< "$jobs")
[[ $(squeue --noheader --jobs="$merge" --format="%C %l") == "1 30:00" ]]
await has_records "$work/count/q20-1-of-5.ckpt"
scontrol requeue "${array}_1"
await has_records "$work/count/q20-2-of-5.ckpt"
scancel --batch --signal=USR1 "${array}_2"
# A requeued job would wait two minutes. Within the same second, the node takes it for the killed one.
await is_released "${array}_2"
await is_released "${array}_1"
await has_ended

for task in 1 2; do
    grep "resumed from" "$work/count/shard-$task.log"
done
[[ $(cat "$work/count/total.txt") == 39029188884 ]]
echo "Slurm: the total of five shards in two tasks is right after two requeues"
