#!/usr/bin/env bash
# Runs every test. Needs Rust, a C compiler, bash, and git 2.46 or later.
set -euo pipefail
cd "$(dirname "$0")"

cargo test --locked
