# shellcheck shell=bash
# What the fuzz and sanitize steps share: one build under AddressSanitizer and UndefinedBehaviorSanitizer.
# shellcheck source=tools/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

sanitized=build-sanitize
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}

# configure_with_clang FOLDER OPTION...
configure_with_clang() {
  local cache=
  have ccache && cache='ccache '
  need clang++-19=clang-19 llvm-symbolizer-19=llvm-19 /usr/lib/llvm-19/lib/clang/19/lib/linux=libclang-rt-19-dev
  need_or_wrap doctest/doctest.h=doctest-dev
  # From source, nanopb is instrumented too.
  fetch_subproject nanopb || true
  CC=${cache}clang-19 CXX=${cache}clang++-19 configure "$1" -Dbuildtype=plain -Db_lundef=false -Dnanopb=source "${in_one_piece[@]}" \
    "${@:2}"
}

configure_sanitized() {
  local flags='-g1 -fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
  configure_with_clang $sanitized -Doptimization=1 -Db_sanitize=address,undefined "-Dc_args=$flags" "-Dcpp_args=$flags" \
    "-Dfuzz_engine=${LIB_FUZZING_ENGINE:--fsanitize=fuzzer}"
}

# prepare_corpus HARNESS: puts its seeds and its regression inputs into its working corpus.
prepare_corpus() {
  local corpus=$sanitized/corpus/$1
  mkdir -p "$corpus"
  [[ ! -d fuzz/regressions/$1 ]] || cp -r "fuzz/regressions/$1/." "$corpus"
  case $1 in
    decoder) $sanitized/fuzz/unpack-seeds binary "$corpus" <fuzz/seeds/models.txt ;;
    rules | fold | plan) $sanitized/fuzz/unpack-seeds text "$corpus" <fuzz/seeds/models.txt ;;
    text) cp fuzz/seeds/text/* "$corpus" ;;
  esac
}
