#!/bin/bash
# Packs the programs with their shared libraries, for a machine that has only glibc, a driver and NVRTC.
set -euo pipefail
build=${1:?usage: bundle.sh BUILD TARGET}
target=${2:?usage: bundle.sh BUILD TARGET}
root=$(dirname "$0")/..

mkdir -p "$target/lib" "$target/bench"
for program in warpmatch warpmatch_tests warpmatch_bench warpmatch_techniques convolution spmv warpmatch_array; do
  [[ $program != warpmatch_array || -e $build/$program ]] || continue
  strip -o "$target/$program" "$build/$program"
  # shellcheck disable=SC2016 # The loader expands it.
  patchelf --force-rpath --set-rpath '$ORIGIN/lib' "$target/$program"
  ldd "$build/$program" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|pthread)\.so/ { print $3 }' |
    xargs -r cp --dereference --target-directory "$target/lib"
done
# simdjson is opened by name, so ldd does not list it.
simdjson=$(grep -aoE -m 1 'libsimdjson\.so\.[0-9]+' "$build/warpmatch" | head -n 1)
cp --dereference "$(c++ -print-file-name="$simdjson")" "$target/lib"
cp "$root"/bench/*.py "$target/bench"
cp "$root/LICENSE" "$target"
cp "$root/tools/sanitise_gpu.sh" "$target/sanitise"

cat >"$target/test" <<'SCRIPT'
#!/bin/sh
# Runs the tests. A GPU test that would be skipped fails.
WARPMATCH_TEST_GPU=1 WARPMATCH_TEST_NVRTC=1 exec "$(dirname "$0")/warpmatch_tests" "$@"
SCRIPT
chmod +x "$target/test"
du -sh "$target"
