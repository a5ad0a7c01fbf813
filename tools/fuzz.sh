#!/bin/bash
# Runs each fuzz target for so many seconds, one to a core. Corpora, logs and failing inputs stay in BUILD/fuzz.
set -euo pipefail
build=$(realpath "${1:?usage: fuzz.sh BUILD SECONDS [TARGET...]}")
seconds=${2:?usage: fuzz.sh BUILD SECONDS [TARGET...]}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || { echo "give the seconds first, and then any targets" >&2 && exit 2; }
targets=("${@:3}")
if ((${#targets[@]} == 0)); then
  listed=$("$build/warpmatch_fuzz")
  mapfile -t targets <<<"$listed"
fi

fuzz() {
  local folder=$build/fuzz/$1
  mkdir -p "$folder/corpus"
  # The examples' readers may rightly take a gibibyte for a matrix that says it is so large.
  if WARPMATCH_FUZZ=$1 "$build/warpmatch_fuzz" "-max_total_time=$seconds" -max_len=2048 -timeout=60 -rss_limit_mb=6000 \
    "-artifact_prefix=$folder/" "$folder/corpus" >"$folder/log" 2>&1; then
    echo "$1: $(tail -n 1 "$folder/log")"
  else
    echo "$1 failed; see $folder/log" && false
  fi
}

export -f fuzz
export build seconds
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' "${targets[@]}" | xargs --max-procs "$(nproc)" --max-args 1 bash -c 'fuzz "$0"'
