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

# On any board, one thread is to stay within 1 GiB. A count begins with its largest tables.
state=$(mktemp -d)
"$queens" 32 --threads 1 --quiet --checkpoint "$state/32.ckpt" &
sleep 90
peak_kib=$(awk '/^VmHWM/ { print $2 }' "/proc/$!/status")
kill $!
wait $! || true
rm -r "$state"
echo "one thread of N = 32 has needed $((peak_kib / 1024)) MiB"
((peak_kib <= 1 << 20))
