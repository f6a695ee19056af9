#!/bin/sh
# The examples build against the installed library and run; uninstall leaves nothing.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
need pkg-config
root=$scratch/root
# Everything is built, and a second make must not remake what other tests are using.
succeeds make -C "$top_builddir" -o Makefile -o config.h install DESTDIR="$root"

PKG_CONFIG_PATH=$(dirname "$(find "$root" -name everyarch.pc)")
export PKG_CONFIG_PATH
libdir=$root$(pkg-config --variable=libdir everyarch)
includedir=$root$(pkg-config --variable=includedir everyarch)
# shellcheck disable=SC2016 # Markdown's backquotes
sed -n '/^```c$/,/^```$/p' "$top_srcdir/README.md" | grep -v '^```' >example.c

links_and_runs() {
  # shellcheck disable=SC2086 # the build's flags, which a sanitised library needs
  succeeds ${build_cc:?} -std=c99 -pedantic -Wall -Wextra -Werror -I"$includedir" example.c -o example -L"$libdir" "$@"
  succeeds env LD_LIBRARY_PATH="$libdir:${LD_LIBRARY_PATH-}" ./example
  printed "11 22 33"
}
# shellcheck disable=SC2046 # lists of flags
{
  [ ! -f "$libdir/libeveryarch.so" ] || links_and_runs $(pkg-config --libs-only-l everyarch)
  [ ! -f "$libdir/libeveryarch.a" ] || links_and_runs "$libdir/libeveryarch.a" $(pkg-config --static --libs everyarch)
}
[ -x example ] || fail "no library was installed"

export LD_LIBRARY_PATH="$libdir:${LD_LIBRARY_PATH-}"
# example COMPILER STANDARD FILE OUTPUT
example() {
  # shellcheck disable=SC2046,SC2086 # lists of flags
  succeeds $1 -std="$2" -pedantic -Wall -Wextra -Werror -I"$includedir" "$top_srcdir/contrib/examples/library/$3" -o example \
    -L"$libdir" $(pkg-config --static --libs everyarch)
  succeeds ./example
  printed "$4"
}
example "$build_cc" c99 average.c "3 30, 3 30"
example "$build_cc" c99 halo.c "ghosts 234 -411"
example "${build_cxx:?}" c++17 totals.cpp "total 227"

succeeds make -C "$top_builddir" -o Makefile -o config.h uninstall DESTDIR="$root"
equal "$(find "$root" ! -type d)" ""
