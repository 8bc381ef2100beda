#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
source=$(dirname "$0")

chmod +x "$source/puzzledrop"
"$source/puzzledrop" --version || {
  echo "This puzzledrop does not run on this image. Choose a newer image, or export with --binary and a static build." >&2
  exit 1
}
if grep -q '^run = true' "$source/config.toml"; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends gcc g++ make python3 default-jdk-headless
fi
