# shellcheck shell=bash
# What the fuzz and sanitize steps and fuzz/oss-fuzz.sh share: seeds, and one build under AddressSanitizer and UndefinedBehaviorSanitizer.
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

# write_seeds BUILD HARNESS FOLDER: puts the harness's seeds and regression inputs into the folder.
write_seeds() {
  mkdir -p "$3"
  [[ ! -d fuzz/regressions/$2 ]] || cp -r "fuzz/regressions/$2/." "$3"
  case $2 in
    decoder) "$1/fuzz/unpack-seeds" binary "$3" <fuzz/seeds/models.txt ;;
    text) cp fuzz/seeds/text/* "$3" ;;
    # Its input is a list of choices, for which any bytes without a pattern will do.
    algebra) gzip -n <fuzz/seeds/models.txt | split -b 512 - "$3/seed-" ;;
    *) "$1/fuzz/unpack-seeds" text "$3" <fuzz/seeds/models.txt ;;
  esac
}

prepare_corpus() { write_seeds $sanitized "$1" "$sanitized/corpus/$1"; }

# dictionary_of HARNESS: prints its path. Choices have no words, so the algebra has none.
dictionary_of() {
  case $1 in
    algebra) ;;
    decoder) echo fuzz/dictionaries/decoder.dict ;;
    *) echo fuzz/dictionaries/text.dict ;;
  esac
}

# length_options HARNESS: prints libFuzzer's options, one on each line.
length_options() {
  echo max_len=2048
  # A graph, or the choices for a formula, cannot start at a few bytes.
  [[ $1 == decoder || $1 == text ]] || echo len_control=0
}
