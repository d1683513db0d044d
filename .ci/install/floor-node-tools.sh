#!/usr/bin/env bash
# The JavaScript runners, linters and task runners that the floor's tests drive.
set -euo pipefail
dir="${PAWL_TEST_TOOLS:-$HOME/.cache/pawl-test-tools}/floor-node"
packages="jest@30 mocha@11 ava@6 c8@10 eslint@9 yarn@1"

[ "$(cat "$dir/installed" 2>/dev/null)" = "$packages" ] && exit 0
mkdir -p "$dir"
cd "$dir"
echo '{ "private": true }' > package.json
# shellcheck disable=SC2086
npm install --no-audit --no-fund --ignore-scripts --loglevel=error $packages
echo "$packages" > installed
