#!/usr/bin/env bash
# Temporal's development server, which the tests of `pawl worker` start on loopback.
set -euo pipefail
tools="${PAWL_TEST_TOOLS:-$HOME/.cache/pawl-test-tools}"
dir="$tools/temporal"
mkdir -p "$tools/bin"

[ -x "$dir/bin/temporal" ] || micromamba create --quiet --yes --prefix "$dir" -c conda-forge "temporalio-cli>=1.7"
ln -sf "$dir/bin/temporal" "$tools/bin/temporal"
