#!/usr/bin/env bash
# Builds the wheel as `pip install .` does, and tests it in a fresh virtual environment outside the
# checkout, with no Rust on the PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'command -p rm -rf "$work"' EXIT

python3 -m venv "$work/venv"
"$work/venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$work" .
cp -r python/tests docs/python.md "$work"
cd "$work"
PATH=$work/venv/bin
pip install --quiet queens_count-*-abi3-*.whl pytest numpy tqdm mypy==2.5.0
pytest --quiet --doctest-glob=python.md tests python.md
pytest --quiet --doctest-modules --pyargs queens_count
python -m mypy.stubtest queens_count._core
