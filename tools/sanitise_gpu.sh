#!/bin/bash
# Runs a bundle's GPU tests under compute-sanitizer, each in a process of its own, since a few take very long.
# Usage: ./sanitise [FILTER [TOOL...]]
set -euo pipefail
cd "$(dirname "$0")"
filter=${1:-*/gpu}
tools=("${@:2}")
((${#tools[@]} > 0)) || tools=(memcheck racecheck synccheck)

# One test hands the driver a host pointer on purpose; the library checks each call itself.
check() {
  local log
  if log=$(compute-sanitizer --tool "$1" --error-exitcode 1 --report-api-errors no ./test "--gtest_filter=$2" 2>&1); then
    local verdict=clean
    [[ $log != *'[  SKIPPED ]'* ]] || verdict=skipped
    echo "$verdict: $1 $2, $SECONDS s"
  else
    printf 'FAILED: %s %s\n%s\n' "$1" "$2" "$log"
    return 1
  fi
}
export -f check

mapfile -t tests < <(./warpmatch_tests --gtest_list_tests "--gtest_filter=$filter" |
  awk '/^[^ ]/ { suite = $1 } /^  / { print suite $1 }')
((${#tests[@]} > 0)) || { echo "no test matches $filter" >&2 && exit 2; }
[[ -z ${WARPMATCH_TEST_SHARE:-} ]] || echo "the longest tests run only share $WARPMATCH_TEST_SHARE"
for name in "${tests[@]}"; do
  for tool in "${tools[@]}"; do echo "$tool $name"; done
done | xargs --max-lines=1 --max-procs "$(nproc)" bash -c 'check "$@"' check
