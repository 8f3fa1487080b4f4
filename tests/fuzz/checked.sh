#!/usr/bin/env bash
# Builds a copy of the tree with bounds checks and the address and undefined-behaviour sanitizers,
# then runs the engine's tests and the fuzzer on it. Needs Linux, gcc, g++ and git.
#
#   tests/fuzz/checked.sh                    the tests, then ten minutes of fuzzing
#   tests/fuzz/checked.sh test [PYTEST ARG...]
#   tests/fuzz/checked.sh fuzz [SECONDS]
#   tests/fuzz/checked.sh replay FILE...     inputs that the fuzzer saved
set -euo pipefail
here=$PWD
cd "$(dirname "$0")/../.."
work=$PWD/build/checked
python=$work/venv/bin/python

mode=${1:-all}
shift || true
case $mode in
  all | test | fuzz | replay) ;;
  *) echo "usage: $0 [test [PYTEST ARG...] | fuzz [SECONDS] | replay FILE...]" >&2 && exit 2 ;;
esac

build() {
  # Copying with the files' times, over the last build, rebuilds only what has changed.
  mkdir -p "$work/tree" "$work/corpus" "$work/faults"
  find "$work/tree" -path "$work/tree/build" -prune -o -name '*.py' -exec rm {} +
  git ls-files -z --cached --others --exclude-standard |
    tar -c --null --ignore-failed-read -T - | tar -x -C "$work/tree"
  cd "$work/tree"
  export FACEDOWN_BUILD=checked
  if [ ! -e "$work/venv/ready" ]; then
    "${PYTHON:-python3}" -m venv "$work/venv"
    "$python" -c 'import tomllib; groups = tomllib.load(open("pyproject.toml", "rb"))
print(*groups["build-system"]["requires"], sep="\n")' >"$work/requirements.txt"
    "$python" -m pip install -q --no-compile -r "$work/requirements.txt" \
      wheel atheris hypothesis pytest pytest-timeout
    PATH=$work/venv/bin:$PATH "$python" -m pip install -q --no-compile --no-build-isolation -e .
    touch "$work/venv/ready"
  else
    PATH=$work/venv/bin:$PATH "$python" setup.py -q build_ext --inplace
  fi
}

# Python itself is not instrumented, so the sanitizer must be loaded first, and Python's own pools
# would hide overruns from it. The interpreter never frees some of its memory.
sanitized() {
  LD_PRELOAD="${first:-} $(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
    ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=32:malloc_context_size=2:verify_asan_link_order=0 \
    UBSAN_OPTIONS=print_stacktrace=1 PYTHONMALLOC=malloc "$python" "$@"
}

run_tests() {
  [ $# -gt 0 ] || set -- tests/engine tests/fuzz
  # With pytest's default capture, a sanitizer's report would die with the process.
  sanitized -m pytest -q --capture=sys --timeout=1800 "$@"
}

# gcc's sanitizer has empty coverage hooks. Unless libFuzzer is loaded before it, they take the
# place of libFuzzer's own and the fuzzing is blind.
fuzzer() {
  local packages
  packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
  g++ -shared -o "$work/libfuzzer.so" -lpthread \
    -Wl,--whole-archive "$packages/libclang_rt.fuzzer_no_main.a" -Wl,--no-whole-archive
  first="$work/libfuzzer.so $(echo "$packages"/atheris/custom_mutator.*.so)" \
    sanitized -m tests.fuzz.fuzzer "$@"
}

run_fuzzer() {
  fuzzer "$work/corpus" -max_total_time="${1:-600}" -max_len=16384 -len_control=0 \
    -timeout=60 -artifact_prefix="$work/faults/" -print_final_stats=1
}

build
case $mode in
  all) run_tests && run_fuzzer ;;
  test) run_tests "$@" ;;
  fuzz) run_fuzzer "$@" ;;
  replay) for file; do fuzzer "$(cd "$here" && realpath "$file")"; done ;;
esac
