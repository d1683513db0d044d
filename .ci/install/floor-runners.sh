#!/usr/bin/env bash
# The further test runners that the floor's tests drive. They have folders of their own, since other tests use other versions.
set -euo pipefail
tools="${PAWL_TEST_TOOLS:-$HOME/.cache/pawl-test-tools}"

node_tools() {
  local dir="$tools/$1"
  shift
  [ "$(cat "$dir/installed" 2>/dev/null)" = "$*" ] && return
  rm -rf "$dir"
  mkdir -p "$dir"
  cd "$dir"
  echo '{ "private": true }' > package.json
  npm install --no-audit --no-fund --ignore-scripts --loglevel=error "$@"
  # This moves the binary for this platform into place.
  [ ! -d node_modules/bun ] || (cd node_modules/bun && node install.js)
  echo "$*" > installed
}
node_tools runners-node bun@1 vitest@3 vite@6 nx@22 lerna@9
node_tools runners-vitest1 vitest@1

python_tools() {
  local dir="$tools/$1"
  shift
  [ "$(cat "$dir/installed" 2>/dev/null)" = "$*" ] && return
  python3 -m venv --clear "$dir"
  "$dir/bin/pip" install --quiet --disable-pip-version-check "$@"
  echo "$*" > "$dir/installed"
}
python_tools runners-python 'pytest==9.*' pytest-xdist pytest-rerunfailures pytest-django 'django==5.*' tblib uv poetry
python_tools runners-pytest8 'pytest==8.*'

# Without its dependencies, since Debian's JDK runs it.
[ -x "$tools/runners-gradle/bin/gradle" ] || micromamba create --quiet --yes --no-deps --prefix "$tools/runners-gradle" -c conda-forge gradle
