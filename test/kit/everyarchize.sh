#!/bin/sh
# everyarchize finds the macro directory, and loses nothing when it updates.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"

need autoconf git

everyarchize() { sh "$top_srcdir/contrib/everyarchize" "$@"; }
has_kit() { for file in "$kit"/everyarch.* "$kit"/everyarch/*; do cmp "$file" "$1/${file#"$kit"/}" || fail "$1 lacks ${file##*/}"; done; }

fails everyarchize
printed "no configure.ac here"

mkdir "a project" old bare
printf 'AC_INIT([p], [1])\r\nAM_INIT_AUTOMAKE\r\ndnl AC_CONFIG_MACRO_DIR([no])\r\nAC_CONFIG_MACRO_DIRS( [config/m4\r\n other])\r\n# AC_CONFIG_MACRO_DIR([no])\r\n' >"a project/configure.ac"
succeeds everyarchize "a project"
has_kit "a project/config/m4"
printed /config/m4/everyarch.am

touch old/configure.ac bare/configure.ac
echo "ACLOCAL_AMFLAGS = --install \$(ACLOCAL_FLAGS) -Imacros" >old/Makefile.am
succeeds everyarchize old
has_kit old/macros

# Only Autoconf can tell this directory. The project does not expand yet, and has a stale aclocal.m4.
mkdir -p computed/src computed/docs
cat >computed/configure.ac <<'EOF'
AC_INIT([p], [1])
AC_LANG_PUSH([CUDA])
m4_define([D], [build/m4])
AC_CONFIG_MACRO_DIR(D)
EOF
echo 'm4_include([gone.m4])' >computed/aclocal.m4
succeeds everyarchize computed
has_kit computed/build/m4
equal "$(cd computed && echo *)" "aclocal.m4 build configure.ac docs src"

# The advice is what the project still lacks.
printed @CUDA_COMPILE@ EVERYARCH_CUDA
not_printed Makefile.am AC_CONFIG_MACRO_DIR
printf 'k_SOURCES = k.cu\n.cu.o:\n\thipcc -c $<\n' >computed/Makefile.am
echo 'EXTRA_DIST = example.cu' >computed/docs/Makefile.am
printf 'k_SOURCES = \\\n  k.cu\n' >computed/src/Makefile.am
echo EVERYARCH_CUDA >computed/build/m4/gpu.m4
succeeds everyarchize computed/build/m4
# shellcheck disable=SC2016 # make's variable
equal "$(sed 1d out)" '  src/Makefile.am:  include $(top_srcdir)/build/m4/everyarch.am'
sed -n 's/.*:  //p' out >>computed/src/Makefile.am
succeeds everyarchize computed
printed "the project uses it"
not_printed "git ignores"
succeeds everyarchize computed/build/m5
printed "make build/m5 the macro directory" "everyarchize with no DIR"
not_printed "the project uses it"
git init -q computed 2>/dev/null
echo '*.m4' >computed/.gitignore
succeeds everyarchize computed
printed "git ignores these files in computed/build/m4: everyarch.m4" "git add --force"

# A copy is updated where it is.
sed -i 's/AC_CONFIG_MACRO_DIR(D)/AC_CONFIG_MACRO_DIRS([first D])/' computed/configure.ac
succeeds everyarchize --check computed
printed "computed/build/m4 is kit"

# --check names each file, and writes nothing.
echo "# mine" >>computed/build/m4/everyarch/find
rm computed/build/m4/everyarch/LICENSE
before=$(find computed -printf '%p %T@\n')
fails everyarchize computed --check
equal $status 1
printed "everyarch/find is edited" "everyarch/LICENSE is missing"
not_printed everyarch/probe
equal "$(find computed -printf '%p %T@\n')" "$before"

# Nothing of 1.0.0 stays in use, and what was edited or is the project's own stays.
mkdir upgraded
tar -xzf "$top_srcdir/test/releases/1.0.0/released.tar.gz" -C upgraded m4
chmod -R u+w upgraded
echo "dnl mine" >>upgraded/m4/everyarch-lang.m4
echo "# mine" >>upgraded/m4/everyarch-gpus.tsv
echo "the project's" >upgraded/m4/everyarch-notes.txt
fails everyarchize --check upgraded/m4
printed "everyarch.m4 is stale" "everyarch.mk is left over" "everyarch-lang.m4 is left over"
succeeds everyarchize upgraded/m4
printed "run autoreconf"
equal "$(cd upgraded/m4 && echo *)" "everyarch everyarch-gpus.tsv~ everyarch-lang.m4~ everyarch-notes.txt everyarch.am everyarch.m4"
equal "$(tail -q -n 1 upgraded/m4/*~ | xargs)" "# mine dnl mine"
succeeds everyarchize --check upgraded/m4
grep -q "^Copyright" upgraded/m4/everyarch/LICENSE || fail "the copy has no copyright line"
equal "$(cd upgraded/m4 && grep -L 0BSD everyarch.* everyarch/*)" "" "files that do not name the licence"

cd bare
succeeds everyarchize
printed "AC_CONFIG_MACRO_DIR([m4])"
echo "# mine" >m4/everyarch/rules.mk
succeeds everyarchize
has_kit m4
equal "$(cat m4/everyarch/*~)" "# mine"

# No edit is lost, whatever has the backup's name, and nothing is written through a link.
mkdir m4/everyarch/rules.mk~2
ln -s nowhere m4/everyarch/rules.mk~3
for edit in second third; do
  echo "# $edit" >m4/everyarch/rules.mk
  succeeds everyarchize
done
printed "kept as rules.mk~5"
equal "$(cat m4/everyarch/rules.mk~ m4/everyarch/rules.mk~4 m4/everyarch/rules.mk~5 | xargs)$(ls m4/everyarch/rules.mk~2)" "# mine # second # third"
echo "# theirs" >theirs
ln -sf ../theirs m4/everyarch.am
ln -f theirs m4/everyarch.m4
ln -sf ../../absent m4/everyarch/nvcc
succeeds everyarchize
has_kit m4
equal "$(cat theirs) $(readlink m4/everyarch/nvcc~)" "# theirs ../../absent"
[ ! -e absent ] || fail "a link was written through"

mv m4/everyarch linked
echo "# theirs" >linked/find
ln -s ../linked m4/everyarch
succeeds everyarchize
has_kit m4
equal "$(cat linked/find)" "# theirs"

# A project's own file stays where it is.
mkdir own
echo "dnl the project's" >own/everyarch.m4
fails everyarchize own
printed "own/everyarch.m4 is not from the kit"
equal "$(ls own) $(cat own/everyarch.m4)" "everyarch.m4 dnl the project's"

succeeds everyarchize build/aux/
has_kit build/aux
printed "AC_CONFIG_MACRO_DIR([build/aux])"

sed -i 's/^version=.*/version=10.0.0/' m4/everyarch/gencode
fails everyarchize
printed "kit 10.0.0, which is newer"
succeeds sh m4/everyarch/gencode --version
printed 10.0.0

cd ..
fails everyarchize typo
printed "'typo' does not exist"
[ ! -e typo ] || fail "a directory was made"
