#!/bin/sh
# everyarchize finds the macro directory, and loses nothing when it updates.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"

everyarchize() { sh "$top_srcdir/contrib/everyarchize" "$@"; }
has_kit() { for file in "$kit"/everyarch.* "$kit"/everyarch/*; do cmp "$file" "$1/${file#"$kit"/}" || fail "$1 lacks ${file##*/}"; done; }

fails everyarchize
printed "no configure.ac here"

mkdir "a project" old bare
printf 'dnl AC_CONFIG_MACRO_DIR([no])\r\nAC_CONFIG_MACRO_DIRS( [config/m4\r\n other])\r\n# AC_CONFIG_MACRO_DIR([no])\r\n' >"a project/configure.ac"
succeeds everyarchize "a project"
has_kit "a project/config/m4"
printed /config/m4/everyarch.am

touch old/configure.ac bare/configure.ac
echo "ACLOCAL_AMFLAGS = -I macros --install" >old/Makefile.am
succeeds everyarchize old
has_kit old/macros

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
echo "# shared" >shared
ln -sf ../shared m4/everyarch.am
ln -f shared m4/everyarch.m4
ln -sf ../../absent m4/everyarch/nvcc
succeeds everyarchize
has_kit m4
equal "$(cat shared) $(readlink m4/everyarch/nvcc~)" "# shared ../../absent"
[ ! -e absent ] || fail "a link was written through"

# A file of the release is replaced without a backup. The stand-in for a later kit differs in every file.
mkdir -p later/contrib later/m4/everyarch released
cp "$top_srcdir/contrib/everyarchize" later/contrib
for file in "$kit"/everyarch.* "$kit"/everyarch/*; do { cat "$file" && echo; } >"later/m4/${file#"$kit"/}"; done
cat >released/everyarch.am <<'EOF'
## Makes .cu files ordinary sources. Part of the everyarch kit; BSD-3-Clause.
##
## Automake drops sources for which it sees no suffix rule, so the rules are here.
## The rest needs GNU make, and is in a file that Automake does not read.

everyarch_kit = $(top_srcdir)/$(everyarch_kit_dir)
include $(everyarch_kit)/everyarch.mk

.cu.o:
	$(everyarch_compile)
.cu.lo:
	$(everyarch_compile)
EOF
succeeds sh later/contrib/everyarchize released
cmp later/m4/everyarch.am released/everyarch.am || fail "the released file was not updated"
equal "$(find released -name '*~*')" ""

# A project's own file stays where it is.
mkdir own
echo "dnl the project's" >own/everyarch.m4
fails everyarchize own
printed "own/everyarch.m4 is not from the kit"
equal "$(ls own) $(cat own/everyarch.m4)" "everyarch.m4 dnl the project's"

succeeds everyarchize build/aux/
has_kit build/aux

sed -i 's/^version=.*/version=10.0.0/' m4/everyarch/gencode
fails everyarchize
printed "kit 10.0.0, which is newer"
succeeds sh m4/everyarch/gencode --version
printed 10.0.0

cd ..
fails everyarchize typo
printed "'typo' does not exist"
[ ! -e typo ] || fail "a directory was made"
