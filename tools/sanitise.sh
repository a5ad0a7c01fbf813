#!/bin/bash
# Runs the C++ tests of a sanitised build. Further arguments go to ctest.
set -euo pipefail
build=${1:?usage: sanitise.sh BUILD [OPTION...]}

# Children of a process with threads start threads of their own, on purpose.
export TSAN_OPTIONS=halt_on_error=1:die_after_fork=0 UBSAN_OPTIONS=print_stacktrace=1
# A sanitiser reserves far more address space than the caps of `Limits` allow, and its allocator does not survive
# a fork while it is locked.
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error \
  --exclude-regex '^(Limits|AFork)\.' "${@:2}"
