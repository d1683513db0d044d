#!/usr/bin/env bash
# Go, Ruff, pytest and Maven with JUnit, which the floor's tests drive.
set -euo pipefail
tools="${PAWL_TEST_TOOLS:-$HOME/.cache/pawl-test-tools}"
dir="$tools/floor-conda"
mkdir -p "$tools/bin"

if [ ! -x "$dir/bin/go" ] || [ ! -x "$dir/bin/ruff" ]; then
  micromamba create --quiet --yes --prefix "$dir" -c conda-forge go-nocgo ruff
fi
for program in go gofmt ruff; do ln -sf "$dir/bin/$program" "$tools/bin/$program"; done

# Debian's Maven plugins and JUnit form a repository that works offline.
debian=""
pytest --version > /dev/null 2>&1 || debian="python3-pytest"
for package in maven default-jdk-headless junit4 libsurefire-java libmaven-compiler-plugin-java libmaven-resources-plugin-java; do
  dpkg -s "$package" > /dev/null 2>&1 || debian="$debian $package"
done
if [ -n "$debian" ]; then
  apt-get -o DPkg::Lock::Timeout=300 update -qq
  # shellcheck disable=SC2086
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq --no-install-recommends $debian > /dev/null
fi
