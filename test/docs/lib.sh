# shellcheck shell=sh
# What the tests of the manual share. They find this build's commands under the names that the pages use.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"

mkdir "$scratch/commands"
ln -s "$kit/everyarch/gencode" "$scratch/commands/everyarch-gencode"
ln -s "$top_srcdir/contrib/everyarchize" "$scratch/commands"
outer_path=$PATH
PATH=$scratch/commands:$top_builddir:$PATH
export HOME="$scratch"

# follow PAGE [HEADING...]: see follow.py.
follow() {
  need python3
  python3 -B "$top_srcdir/test/docs/follow.py" "$top_srcdir" "${release-}" "$@" || fail "$1 could not be followed"
}

# Tegra GPUs count on other hosts, so their reports have more rows than the manual's.
use_toolkit_of_manual() {
  [ "$(uname -m)" = x86_64 ] || skip "the manual shows the output of an x86-64 machine"
  use_real_toolkit
}

# The README's private prefix, with nothing set to find it. cc and c++ have the flags that a sanitised library needs.
install_in_home() {
  [ -f "$top_builddir/.libs/libeveryarch.so" ] || skip "this build has no shared library"
  need pkg-config
  (
    install_in_root
    mkdir "$HOME/everyarch"
    mv "$includedir" "$HOME/everyarch/include"
    mv "$libdir" "$HOME/everyarch/lib"
  )
  sed -i "s,^libdir=.*,libdir=$HOME/everyarch/lib,; s,^includedir=.*,includedir=$HOME/everyarch/include," \
    "$HOME/everyarch/lib/pkgconfig/everyarch.pc"
  printf '#!/bin/sh\nPATH="%s" exec %s "$@"\n' "$outer_path" "${build_cc:?}" >"$scratch/commands/cc"
  printf '#!/bin/sh\nPATH="%s" exec %s "$@"\n' "$outer_path" "${build_cxx:?}" >"$scratch/commands/c++"
  chmod +x "$scratch/commands/cc" "$scratch/commands/c++"
}

# shows PAGE DIRECTORY FILE...: the page has each of these examples as it is in contrib/examples.
shows() {
  page=$1 directory=$2
  shift 2
  for file; do
    case $(cat "$top_srcdir/$page") in
      *"$(cat "$top_srcdir/contrib/examples/$directory/$file")"*) ;;
      *) fail "$page does not show $file as it is" ;;
    esac
  done
}
