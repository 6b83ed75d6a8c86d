# Joins the files that are its arguments, for tools/amalgamate.

function exists(path,    line, status) {
  if (path in seen) return 1
  status = (getline line <path)
  close(path)
  return status >= 0
}

# Where the compiler would find `name` from the file at `path`. Empty if that is outside the project.
function resolve(name, path,    module, folders, count, i) {
  module = path
  sub(/\/.*/, "", module)
  sub(/\/[^\/]*$/, "", path)
  count = split(path " " module "/src lib/include ir/include infer/include", folders, " ")
  for (i = 1; i <= count; i++) if (exists(folders[i] "/" name)) return folders[i] "/" name
  return ""
}

# The macro that leaves this file out, as the Meson option for it does.
function guard_of(path,    macro) {
  for (macro in optional) if (path ~ optional[macro]) return macro
  return ""
}

function emit(path,    line, lines, count, parts, header, guard, i) {
  if (path in seen) return
  seen[path] = 1
  while ((getline line <path) > 0) {
    if (line == "#pragma once" || (bundle && line ~ /^#include [<"]((nanopb\/)?pb_decode|mini-gmp)\.h/)) continue
    header = line ~ /^#include "/ && split(line, parts, "\"") ? resolve(parts[2], path) : ""
    if (header != "") emit(header)
    else lines[++count] = line
  }
  close(path)

  guard = guard_of(path)
  printf "\n/* ---- %s ---- */\n", path
  if (guard != "") print "#ifndef " guard
  for (i = 1; i <= count; i++) print lines[i]
  if (guard != "") print "#endif"
}

BEGIN {
  while ((getline <"packaging/optional-parts.txt") > 0) if (/^[a-z]/) optional[$2] = $3
  for (n = split(provided, names, " "); n > 0; n--) seen[names[n]] = 1
  for (n = 1; n < ARGC; n++) emit(ARGV[n])
}
