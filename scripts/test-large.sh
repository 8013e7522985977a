#!/usr/bin/env bash
# Counts boards that take too long without full optimisation. QUEENS names the program, which is
# otherwise the release build.
set -euo pipefail
queens=${QUEENS:-$(dirname "$0")/../target/release/queens}

diff <("$queens" 20..21 --no-checkpoint) <(printf '20 39029188884\n21 314666222712\n')
# These are the sums that ColorSplit published.
diff <("$queens" 25 --chunks 0,341 --no-checkpoint) <(printf '0 960862448\n341 34439064376\n')
