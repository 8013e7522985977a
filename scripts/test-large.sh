#!/usr/bin/env bash
# Counts boards that take too long without full optimisation. QUEENS names the program, which is
# otherwise the release build.
set -euo pipefail
queens=${QUEENS:-$(dirname "$0")/../target/release/queens}

# From N = 19 on, the counts need more than 32 bits.
diff <("$queens" 18..21 --threads 3 --no-checkpoint) \
    <(printf '18 666090624\n19 4968057848\n20 39029188884\n21 314666222712\n')
# These are the sums that ColorSplit published.
diff <("$queens" 25 --chunks 0,341 --no-checkpoint) <(printf '0 960862448\n341 34439064376\n')
diff <("$queens" 26 --chunks 341 --no-checkpoint) <(echo 341 2461713123224)
diff <("$queens" 27 --chunks 341 --no-checkpoint) <(echo 341 6409181587912)
diff <("$queens" 28 --chunks 1365 --no-checkpoint) <(echo 1365 57179979529420)

# The tables that we publish. Each seed draws a line of some seconds' work.
campaign=$(dirname "$0")/../results/campaign
"$queens" audit "$campaign/q23-chunks.txt" --table chunks --sample 2 --seed 1
"$queens" audit "$campaign/q24-chunks.txt" --table chunks --sample 2 --seed 1
"$queens" audit "$campaign/q24-rings-parts.txt" --table parts --sample 2 --seed 1

# On any board, one thread is to stay within 1 GiB. A count begins with its largest tables.
check_memory() {
    local n=$1 seconds=$2 state peak_kib
    state=$(mktemp -d)
    "$queens" "$n" --threads 1 --quiet --checkpoint "$state/$n.ckpt" &
    sleep "$seconds"
    peak_kib=$(awk '/^VmHWM/ { print $2 }' "/proc/$!/status")
    kill $!
    wait $! || true
    rm -r "$state"
    echo "one thread of N = $n has needed $((peak_kib / 1024)) MiB"
    ((peak_kib <= 1 << 20))
}

# N = 30 keeps its largest tables in the cache, and N = 32 does not.
check_memory 30 30
check_memory 32 90
