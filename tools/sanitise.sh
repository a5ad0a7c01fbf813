#!/bin/bash
# Runs the C++ tests of a sanitised build. Further arguments go to ctest.
set -euo pipefail
build=$(realpath "${1:?usage: sanitise.sh BUILD [OPTION...]}")

# Reports go to files, since a test may expect a program to fail.
reports=$build/reports
rm -rf "$reports" && mkdir "$reports"
export ASAN_OPTIONS=log_path=$reports/report UBSAN_OPTIONS=log_path=$reports/report:print_stacktrace=1
# Children of a process with threads start threads of their own, on purpose.
export TSAN_OPTIONS=log_path=$reports/report:halt_on_error=1:die_after_fork=0

# A sanitiser reserves far more address space than the caps of `Limits` allow, and its allocator does not survive
# a fork while it is locked.
status=0
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error \
  --exclude-regex '^(Limits|AFork)\.' "${@:2}" || status=$?
if grep -r -l -E 'SUMMARY|runtime error' "$reports"; then status=1; fi
exit "$status"
