#!/usr/bin/env bash
# Chromium, which the web UI's tests drive.
set -euo pipefail
command -v chromium > /dev/null && exit 0
apt-get -o DPkg::Lock::Timeout=300 update -qq
DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq --no-install-recommends chromium fonts-dejavu-core > /dev/null
