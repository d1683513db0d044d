#!/usr/bin/env bash
# tmux, for the tests of what a terminal shows.
set -euo pipefail
command -v tmux > /dev/null && exit 0
apt-get -o DPkg::Lock::Timeout=300 update -qq
apt-get -o DPkg::Lock::Timeout=300 install -y -qq tmux
