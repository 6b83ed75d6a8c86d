# shellcheck shell=bash
# What tools/run, tools/test and the steps share. Sourcing it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
passed=0
failed=0

say() { printf '%s\n' "$*" >&2; }

die() {
  say "$*"
  exit 2
}

# quietly COMMAND...: shows the command's output, on standard error, only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  say "$output"
  return 1
}

# check COMMAND...: counts one pass or failure, and goes on.
check() {
  if "$@"; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    say "FAILED: ${*:1:4}"
  fi
}

# A step's last line and exit status.
report() {
  echo "$passed passed, $failed failed"
  ((failed == 0 && passed > 0))
}

# have THING: a header if it ends in .h, a file if it starts with /, and otherwise a program.
have() {
  case $1 in
    /*) [[ -e $1 ]] ;;
    *.h) ${CXX:-c++} -E -x c++ - <<<"#include <$1>" &>/dev/null ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

install_packages() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  have apt-get || return 1
  if ((EUID != 0)); then
    have sudo || return 1
    as_root=(sudo "${as_root[@]}")
  fi
  say "Installing $*"
  # One unreachable source should not stop the others from serving.
  quietly "${as_root[@]}" apt-get update || true
  quietly "${as_root[@]}" apt-get install --yes --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
}

# Steps that run side by side share the file SYMSHAPE_LOCK, so that none sees a package half installed.
in_turn() {
  if [[ -z ${SYMSHAPE_LOCK:-} ]]; then "$@"; else { flock 9 && "$@"; } 9>"$SYMSHAPE_LOCK"; fi
}

# need THING=PACKAGE...: installs the Debian package of each thing that is missing.
need() { in_turn install_missing "$@"; }

install_missing() {
  local pair things=() packages=()
  for pair; do
    have "${pair%=*}" && continue
    things+=("${pair%=*}")
    packages+=("${pair#*=}")
  done
  ((${#packages[@]} == 0)) || install_packages "${packages[@]}" ||
    die "Missing: ${things[*]}. Install them and run this again; on Debian 12 the packages are: ${packages[*]}"
}

# Elsewhere than on Debian, Meson downloads a missing nanopb or doctest through its wrap.
need_or_wrap() {
  in_turn have "${1%=*}" || in_turn install_packages "${1#*=}" || true
}

need_build_tools() {
  local compiler=${CXX:-c++}
  need "${compiler%% *}=g++" meson=meson ninja=ninja-build pkg-config=pkg-config gmp.h=libgmp-dev
}

# download_debian_source PACKAGE ARCHIVE: uses a private copy of the machine's source lists, so it needs no privileges
# and changes nothing of apt's.
download_debian_source() (
  have apt-get || exit 1
  work=$(mktemp -d "$2.XXXXXX") || exit 1
  trap 'rm -rf "$work"' EXIT
  cd "$work" && mkdir -p parts lists/partial cache || exit 1
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -r $list ]] || continue
    sed -e '/^deb-src/d' -e 's/^deb\([[:space:]]\)/deb-src\1/' -e 's/^Types:.*/Types: deb-src/' "$list" >"parts/${list##*/}"
  done
  apt=(apt-get -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Acquire::Retries=1 -o Acquire::http::Timeout=20)
  "${apt[@]}" update || true
  "${apt[@]}" source --download-only "$1" && mv "$1"_*.orig.tar.?z "$2"
)

subproject_folder() {
  local folder
  folder=$(sed -n 's/^directory = //p' "subprojects/$1.wrap")
  echo "subprojects/${folder:-$1}"
}

# fetch_subproject nanopb|mini-gmp: fills the subproject's folder from Debian's source package. Fails if it cannot.
fetch_subproject() {
  local package=${1#mini-} cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/symshape folder
  folder=$(subproject_folder "$1")
  if [[ ! -f $folder/meson.build ]]; then
    [[ -w $cache ]] || mkdir -p "$cache" 2>/dev/null || cache=$PWD/.cache
    mkdir -p "$cache"
    [[ -f $cache/$package.archive ]] || download_debian_source "$package" "$cache/$package.archive" &>/dev/null || return 1
    mkdir -p "$folder"
    [[ $package == nanopb ]] || have xz || install_packages xz-utils || return 1
    if ! tar -xf "$cache/$package.archive" -C "$folder" --strip-components=1 --no-same-owner; then
      rm -rf "$folder" "$cache/$package.archive"
      return 1
    fi
  fi
  cmp -s "subprojects/packagefiles/$1/meson.build" "$folder/meson.build" ||
    cp "subprojects/packagefiles/$1/meson.build" "$folder/"
}

# need_subproject nanopb|mini-gmp: gets its source from Debian or through its wrap, or ends the script.
need_subproject() {
  fetch_subproject "$1" || quietly meson subprojects download "$1" ||
    die "Cannot get $1. Unpack its source in $(subproject_folder "$1"), and run this again."
}

# snapshot_repository FOLDER: commits the files as they are now to a new repository, since a git URL, a wrap and a source
# archive give only what is committed.
snapshot_repository() {
  git init --quiet --initial-branch=main "$1"
  git --git-dir="$1/.git" --work-tree=. add --all
  git -C "$1" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m Snapshot
  git -C "$1" reset --quiet --hard
}

project_version() { sed -n "s/^  version: '\(.*\)',$/\1/p" meson.build; }

# configure FOLDER OPTION...: sets a build folder up, or changes the options of one that exists.
configure() {
  local folder=$1
  shift
  if [[ -f $folder/build.ninja ]]; then
    quietly meson configure "$folder" "$@"
    return
  fi
  need_build_tools
  fetch_subproject nanopb || need_or_wrap pb_decode.h=libnanopb-dev
  quietly meson setup "$folder" "$@"
}

# compile FOLDER [TARGET...]
compile() {
  quietly ninja -C "$1" -j "$jobs" --quiet "${@:2}"
}

# Most of the compilers' time goes to the standard headers, so each target is compiled in one piece.
in_one_piece=(-Dunity=on -Dunity_size=1000)

# build_optimised TARGET...: brings targets in build/ up to date. It has no tests, since each link takes a minute.
build_optimised() {
  if [[ ! -f build/build.ninja ]]; then
    local options=(-Dbuildtype=release -Dtests=false "${in_one_piece[@]}")
    # Link-time optimisation needs C and C++ compilers of one make.
    [[ -n ${CC:-}${CXX:-} ]] || options+=(-Db_lto=true)
    [[ ! -t 2 ]] || say "Building symshape; the first time takes a few minutes."
    configure build "${options[@]}" || return
  fi
  compile build "$@"
}

# build-tests/, which the unit tests, the lint step and the corpus step share.
configure_tests() {
  local options=(-Doptimization=1 -Ddebug=false "${in_one_piece[@]}")
  [[ -z ${SYMSHAPE_WERROR:-} ]] || options+=(-Dwerror=true)
  need_build_tools
  need_or_wrap doctest/doctest.h=doctest-dev
  configure build-tests "${options[@]}"
}

# run_tests FOLDER [MESON_TEST_OPTION...]: adds the folder's test cases to the counts. A test program that fails
# without naming a failed case, as by a crash, counts as one failure.
run_tests() {
  local log=$1/meson-logs/testlog.json status=0 before=$failed line
  local summary='test cases: *[0-9]+ \| *([0-9]+) passed \| *([0-9]+) failed'
  rm -f "$log"
  meson test -C "$1" --no-rebuild --print-errorlogs "${@:2}" | sed '/^Ok: /,$d' || status=$?
  [[ -f $log ]] || touch "$log"
  while read -r line; do
    local cases_passed=1 cases_failed=0
    [[ $line =~ $summary ]] && cases_passed=${BASH_REMATCH[1]} cases_failed=${BASH_REMATCH[2]}
    if [[ $line != *'"result": "OK"'* ]] && ((cases_failed == 0)); then
      [[ $line =~ $summary ]] || cases_passed=0
      [[ $line == *'"result": "SKIP"'* ]] || cases_failed=1
    fi
    passed=$((passed + cases_passed))
    failed=$((failed + cases_failed))
  done <"$log"
  ((status == 0 || failed > before)) || failed=$((failed + 1))
}
