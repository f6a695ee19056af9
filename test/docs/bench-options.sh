#!/bin/sh
# The benchmark's man page and completion have the options and groups of its --help, and no others.
# shellcheck source=test/docs/options.sh
. "${top_srcdir:?}/test/docs/options.sh"
need_bench

agrees_with_help everyarch-bench
completes "everyarch-bench --group = copy,sc" copy,scalar
completes "everyarch-bench --csv --q" --quick

# The usage names the groups in a sentence, and the benchmark refuses any other word as a group.
groups=$(for word in $(everyarch-bench --help | sed -n '/^  --group/,/^  --size/p' | tr -cs '[:lower:]-' '\n' | sort -u); do
  ! everyarch-bench --group="$word" --version >/dev/null 2>&1 || echo "$word"
done)
completes_to_set "everyarch-bench --group = " "$groups"
equal "$(man_entries everyarch-bench GROUPS | as_set)" "$(echo "$groups" | as_set)" "the groups in the man page"
completes_to_set "everyarch-bench --type = " \
  "$(sed -n '/enum everyarch_type/,/}/s/^  EVERYARCH_\([A-Z0-9]*\) = .*/\1/p' "$top_srcdir/src/everyarch.h" | tr '[:upper:]' '[:lower:]')"
