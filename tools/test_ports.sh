#!/bin/bash
# Runs the CPU's tests under qemu: BUILD's as an x86-64 without AVX, and a cross build's as 64-bit Arm.
# Arm's libraries are those of the Debian packages that are named. They are unpacked, not installed.
set -euo pipefail
build=$(realpath "${1:?usage: test_ports.sh BUILD PACKAGE...}")
source=$(realpath "$(dirname "$0")/..")
arm=$build/arm

fetch_arm_libraries() {
  local package libraries=()
  local apt=(apt-get -qq -oAPT::Architecture=arm64 -oAPT::Architectures=arm64 "-oDir::State::Lists=$arm/lists"
    -oDir::State::Status=/dev/null "-oDir::Cache=$arm/cache" -oAPT::Sandbox::User=root -oDebug::NoLocking=1)
  for package; do [[ $package != *-dev ]] || libraries+=("$package"); done
  mkdir -p "$arm/lists/partial" "$arm/cache/archives/partial"
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "${libraries[@]}"
  for package in "$arm"/cache/archives/*.deb; do
    [[ $package == */libc6-dev_* ]] || dpkg -x "$package" "$arm/root" # The cross compiler has its own.
  done
}

build_for_arm() {
  cmake -S "$source" -B "$arm" -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON -DWARPMATCH_WERROR=ON \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
    "-DCMAKE_FIND_ROOT_PATH=$arm/root" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY \
    "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64;-L;$arm/root" >/dev/null
  cmake --build "$arm" --parallel "$(nproc)" --target warpmatch_tests >&2
}

# test_under PROGRAMS QEMU... Tests run the programs beside their own name, so each gets a wrapper there.
test_under() {
  local program shard shards=() wrappers=$1/qemu
  mkdir -p "$wrappers"
  for program in warpmatch convolution spmv warpmatch_array warpmatch_tests; do
    printf '#!/bin/bash\nexec %s -0 %q %q "$@"\n' "${*:2}" "$wrappers/$program" "$1/$program" >"$wrappers/$program"
    chmod +x "$wrappers/$program"
  done
  # Left out: the GPU's tests; caps on memory, which qemu exceeds; and a fork among threads, which it cannot follow.
  for ((shard = 0; shard < $(nproc); ++shard)); do
    GTEST_TOTAL_SHARDS=$(nproc) GTEST_SHARD_INDEX=$shard "$wrappers/warpmatch_tests" --gtest_brief=1 \
      '--gtest_filter=-*/emulator:*/gpu:*Emulated*:*Gpu*:*Nvrtc*:Compilers.*:Limits.*:*Fork*' &
    shards+=($!)
  done
  for shard in "${shards[@]}"; do wait "$shard" || status=1; done
}

status=0
test_under "$build" qemu-x86_64 -cpu Nehalem
[[ -d $arm/root ]] || fetch_arm_libraries "${@:2}"
build_for_arm
test_under "$arm" qemu-aarch64 -cpu cortex-a72 -L "$arm/root"
exit "$status"
