#!/usr/bin/env bash
# OSS-Fuzz's build.sh: puts each fuzzer into $OUT, with its seeds, dictionary and options.
: "${OUT:?names the folder for the fuzzers}" "${WORK:?names a folder to build in}" "${LIB_FUZZING_ENGINE:?links the engine}"
OUT=$(realpath "$OUT") WORK=$(realpath "$WORK")
# shellcheck source=tools/sanitized.sh
source "$(dirname "$0")/../tools/sanitized.sh"

build=$WORK/symshape
need meson=meson ninja=ninja-build zip=zip
# From source, both are instrumented, and the fuzzers need no shared library of theirs where they run.
for name in nanopb mini-gmp; do need_subproject $name; done

# Meson reads the compilers and their flags from the environment only in a new folder.
rm -rf "$build"
meson setup "$build" -Dbuildtype=plain -Db_lundef=false -Dnanopb=source -Dgmp=mini -Dtests=false -Dtools=false \
  "${in_one_piece[@]}" "-Dfuzz_engine=$LIB_FUZZING_ENGINE"
compile "$build"

for fuzzer in "$build"/fuzz/fuzz-*; do
  [[ -f $fuzzer ]] || continue
  name=${fuzzer##*/fuzz-}
  cp "$fuzzer" "$OUT"
  # The leak checker cannot work in a container that may not trace processes.
  ASAN_OPTIONS=detect_leaks=0 write_seeds "$build" "$name" "$build/seeds/$name"
  rm -f "$OUT/fuzz-${name}_seed_corpus.zip"
  zip -qjr "$OUT/fuzz-${name}_seed_corpus.zip" "$build/seeds/$name"
  dictionary=$(dictionary_of "$name")
  [[ -z $dictionary ]] || cp "$dictionary" "$OUT/fuzz-$name.dict"
  { echo '[libfuzzer]' && length_options "$name"; } >"$OUT/fuzz-$name.options"
done
