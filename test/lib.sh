# shellcheck shell=sh
# What the shell tests share. Each starts in an empty directory of its own, which stays if it fails.
#
# make check gives them: top_srcdir and top_builddir, absolute; nvcc, empty in a build without it;
# planned_images; build_cc and build_cxx, with the build's flags; build_host_cxx, nvcc's host compiler; mpiexec.
set -eu
: "${top_srcdir:?run this through make check}" "${top_builddir:?}" "${nvcc?}"

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  exit 1
}

skip() {
  printf 'skipped: %s\n' "$*"
  exit 77
}

need() {
  for program; do
    command -v "$program" >/dev/null || skip "$program is not installed"
  done
}

# Sets toolkit to the directory of the build's toolkit.
need_nvcc() {
  [ -n "$nvcc" ] || skip "this build has no nvcc"
  use_compilers_that_nvcc_accepts
  toolkit=$(NVCC=$nvcc sh "$top_srcdir/m4/everyarch/nvcc" -- --dryrun -c x.cu 2>&1 | sed -n 's/^#\$ _HERE_=//p')
  toolkit=$(cd "$toolkit/.." && pwd -P)
  use_cuobjdump_of_toolkit "$toolkit"
}

# Sets python to one that has it.
need_numpy() {
  for python in python3 /usr/bin/python3; do
    ! $python -c "import numpy" 2>/dev/null || return 0
  done
  skip "NumPy is not installed"
}

need_auditor() { [ -x "$top_builddir/everyarch" ] || skip "the auditor was not built"; }
need_bench() { [ -x "$top_builddir/everyarch-bench" ] || skip "the benchmark was not built"; }

# succeeds and fails run a command and leave all that it printed in the file "out".
succeeds() {
  printf '+ %s\n' "$*"
  "$@" >"$scratch/out" 2>&1 || fail "exit status $? from $*:$(echo && cat "$scratch/out")"
}

fails() {
  printf '+ %s\n' "$*"
  status=0
  "$@" >"$scratch/out" 2>&1 || status=$?
  [ $status != 0 ] || fail "$* succeeded:$(echo && cat "$scratch/out")"
}

printed() {
  for text; do
    grep -F -e "$text" "$scratch/out" >/dev/null || fail "'$text' is missing from:$(echo && cat "$scratch/out")"
  done
}

not_printed() {
  for text; do
    ! grep -F -e "$text" "$scratch/out" || fail "'$text' was printed"
  done
}

equal() { [ "$1" = "$2" ] || fail "${3:+$3: }got '$1', expected '$2'"; }

# block PAGE LANGUAGE [N]: the first or Nth code block in that language of a page of the manual.
block() {
  awk -v fence="\`\`\`$2" -v wanted="${3-1}" '/^```$/ { inside = 0 } inside; $0 == fence { inside = ++seen == wanted }
    END { exit seen < wanted }' "$top_srcdir/$1"
}

# Everything is built, and a second make must not remake what other tests are using. Libtool still relinks
# libeveryarch-mpi to install it, so the tests that use that one share this lock.
make_in_build() { succeeds flock "$top_builddir/Makefile" make -C "$top_builddir" -o Makefile -o config.h "$@"; }

# Installs under $root, and points pkg-config, the compiler and the loader there. Sets libdir.
install_in_root() {
  need pkg-config
  root=$scratch/root
  make_in_build install DESTDIR="$root"
  libdir=$(dirname "$(dirname "$(find "$root" -name everyarch.pc)")") includedir=$(dirname "$(find "$root" -name everyarch.h)")
  export PKG_CONFIG_PATH="$libdir/pkgconfig" LD_LIBRARY_PATH="$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
    CPATH="$includedir${CPATH:+:$CPATH}" LIBRARY_PATH="$libdir${LIBRARY_PATH:+:$LIBRARY_PATH}"
}

# One line for each image in each fatbin: its name, then "compressed" or "raw".
list_images() {
  cuobjdump -all "$1" | awk '
    function flush() { if (name != "") print name, state; name = "" }
    /^Fatbin / { flush(); kind = $2 == "ptx" ? "compute" : "sm"; state = "raw" }
    /^arch = / { name = $3; sub(/^sm/, kind, name) }
    /^compressed/ { state = "compressed" }
    END { flush() }'
}

# In the order of everyarch-gencode --format=images.
images_in() { list_images "$1" | cut -d' ' -f1 | LC_ALL=C sort -t_ -k1,1r -k2,2n -k2,2 -u | xargs; }

# shellcheck source=test/environment.sh
. "$top_srcdir/test/environment.sh"

scratch=$(mktemp -d) && scratch=$(cd "$scratch" && pwd -P)
own_programs=$scratch/.programs
# contrib/quickstart installs Python packages for the tests in the build directory.
PATH=$own_programs:$top_builddir/python/bin:$PATH
trap 'case $? in 0 | 77) chmod -R u+w "$scratch" && rm -rf "$scratch" ;; *) echo "its files are in $scratch" ;; esac' EXIT
cd "$scratch"
