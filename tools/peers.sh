# shellcheck shell=bash
# A Python with the tools that symshape is compared with, and those that build and test its package. Source it after
# common.sh. SYMSHAPE_PEERS may name a prefix that has them.
peers=${SYMSHAPE_PEERS:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/symshape/peers}

# need_peers MODULE...: Debian 12 packages few of them. The peers' versions are those that recorded the corpus.
need_peers() {
  local IFS=, action=install
  "$peers/bin/python" -c "import $*" &>/dev/null && return
  [[ -z ${SYMSHAPE_PEERS:-} ]] || die "SYMSHAPE_PEERS is $peers, where bin/python cannot import $*."
  have micromamba || die "Missing: micromamba. Install it, or set SYMSHAPE_PEERS to a prefix whose Python has $*."
  say "Installing Python's tools into $peers"
  # An install that was cut short leaves a folder that micromamba refuses.
  "$peers/bin/python" -c 'import onnxruntime' &>/dev/null || { rm -rf "$peers" && action=create; }
  quietly micromamba "$action" --yes --prefix "$peers" --override-channels --channel conda-forge \
    python=3.11 onnx=1.22 'onnxruntime=1.26=*cpu*' onnxslim=0.1.90 sympy \
    pip python-build meson-python 'nanobind>=2.12,<3' pytest mypy=2.3 || die "Python's tools could not be installed."
}
