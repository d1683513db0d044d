#!/usr/bin/env bash
# actionlint and ShellCheck, which check the GitHub Action.
set -euo pipefail
tools="${PAWL_TEST_TOOLS:-$HOME/.cache/pawl-test-tools}"
dir="$tools/actionlint"
mkdir -p "$tools/bin"

if [ ! -x "$dir/bin/actionlint" ] || [ ! -x "$dir/bin/shellcheck" ]; then
  micromamba create --quiet --yes --prefix "$dir" -c conda-forge actionlint shellcheck
fi
for program in actionlint shellcheck; do ln -sf "$dir/bin/$program" "$tools/bin/$program"; done
