#!/bin/bash
# Installs warpmatch in each way that the manual gives, outside the checkout, and runs a search with each.
set -euo pipefail
usage='usage: test_install.sh BUILD WHEEL'
build=$(realpath "${1:?$usage}")
wheel=$(realpath "${2:?$usage}")
root=$(realpath "$(dirname "$0")/..")
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"
unset PYTHONPATH
echo '{"text": "What color is it?"}' | gzip >notes.jsonl.gz

expect() {
  [[ $2 == "$1" ]] || { echo "expected '$1', but got '$2'" >&2 && exit 1; }
}

try_command() { expect 1 "$("$1/bin/warpmatch" find -c -k 1 --field text colour notes.jsonl.gz)"; }

try_package() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "$2"
  try_command "$1"
  expect color "$("$1/bin/python" -c 'import warpmatch
print(*warpmatch.Searcher("colour", k=1).find_in_files("notes.jsonl.gz", field="text").match)')"
  echo "$1: it works"
}

cmake --install "$build" --prefix prefix >/dev/null
try_command prefix
mkdir project
cp "$root/examples/find_guide.cpp" project
cat >project/CMakeLists.txt <<'TEXT'
cmake_minimum_required(VERSION 3.25)
project(user CXX)
find_package(warpmatch 0.1 REQUIRED)
add_executable(app find_guide.cpp)
target_link_libraries(app PRIVATE warpmatch::warpmatch)
TEXT
cmake -S project -B project/build "-DCMAKE_PREFIX_PATH=$place/prefix" >/dev/null
cmake --build project/build >/dev/null
expect $'0 + 2 9\n1 - 1 8' "$(project/build/app)"
echo "cmake: it works"

try_package wheel "$wheel"
try_package git "git+file://$root"
