#!/bin/sh
# What a release gained and lost, and when that is a failure.
# shellcheck source=test/audit/lib.sh
. "${top_srcdir:?}/test/audit/lib.sh"

changes() { json "[g['capability'] + ':' + g['change'] for g in j['gpus']]" diff "$@"; }
fatbin old "sm_75:5000 sm_80 sm_90 compute_90"
fatbin new "sm_80 sm_90:3000 sm_120 compute_90"
fatbin slower "sm_75 sm_80 compute_80"
fatbin partly "sm_75 sm_80 sm_90 compute_90" "sm_80 sm_90 compute_90"

succeeds everyarch diff old old
printed "No GPU's verdict changes."
exits 1 everyarch diff old new
printed "-5.0 kB" "+2.0 kB" "T4, RTX 2080"
equal "$(changes old new)" "7.5:lost 12.0:faster 12.1:faster"
equal "$(json "[i['bytes_after'] - i['bytes_before'] for i in j['images']]" diff old new)" "-5000 0 2000 1000 0"
succeeds everyarch diff new old
equal "$(changes new old)" "7.5:gained 12.0:slower 12.1:slower"
succeeds everyarch diff old slower
exits 1 everyarch diff old partly
equal "$(changes old partly)" 7.5:lost

# Fatbins that a GPU had and no longer has are a loss, even if it never had them all.
fatbin before "sm_80 sm_90" "sm_80 sm_90" sm_90a
fatbin after "sm_80 sm_90" sm_90 sm_90a
fatbin grown "sm_80 sm_90" "sm_80 sm_90" sm_90a sm_90a
exits 1 everyarch diff before after
equal "$(changes before after)" "8.0:lost 8.6:lost 8.9:lost"
succeeds everyarch diff before grown

# A package's libraries are compared each with its own earlier version.
mkdir v1 v2 v3 v4
fatbin v1/libcore.so.1 "sm_80 sm_90"
fatbin v1/libextra.so.1 "sm_80 sm_90" sm_90
fatbin v2/libcore.so.2.0 sm_90
fatbin v2/libextra.so.2.0 "sm_80 sm_90" "sm_80 sm_90" sm_90
exits 1 everyarch diff v1 v2
equal "$(json "{g['path'] for g in j['gpus']}" diff v1 v2)" "{'v2/libcore.so.2.0'}"
cp v1/libcore.so.1 v3
cp v1/libcore.so.1 v4
fatbin v4/libplugin.so "sm_90a sm_100"
succeeds everyarch diff v3 v4
equal "$(changes v3 v4)" "10.0:gained 10.3:gained 10.7:gained"

fatbin tegra "sm_80 sm_87 compute_80"
fatbin discrete "sm_80 compute_80"
equal "$(changes tegra discrete)" 8.7:slower

echo "int plain;" | cc -c -x c - -o plain.o
exits 1 everyarch diff old plain.o
head -c 2000 new >short
exits 2 everyarch diff old short
exits 2 everyarch diff old
