# shellcheck shell=sh disable=SC2154 # compile sets flags, newline, section and staged
# Makes the preprocessor's options act once, for compile. Part of the everyarch kit; BSD-3-Clause.
#
# nvcc runs its host compiler to preprocess a file, and again to compile the result. What it gets
# through -Xcompiler goes to both runs, so a macro would come back after the source's #undef and be
# expanded twice. Only nvcc's own -D and -include go to the first run alone.
#
# Offer each flag to take_preprocessor_flag, and then call add_macros. They use the caller's add,
# add_host_flag and note.

definitions='' late_flags='' guarded_files='' awaited='' carrier=''

# each_line FUNCTION LINES, where the function may call this too.
each_line() {
  old_ifs=$IFS IFS=$newline
  # shellcheck disable=SC2086 # split at newlines on purpose
  for line in $2; do
    IFS=$old_ifs
    "$1" "$line"
  done
  IFS=$old_ifs
}

# nvcc splits the value at commas, unescapes it, and pastes it between double quotes into a shell
# command, escaping only the quotes.
add_definition() {
  case $1 in
    *[!A-Za-z0-9_./=+:@%-]*) add -D "$(printf '%s\n' "$1" | sed -e 's/[\\$`]/\\&/g' -e 's/[]["\\,]/\\&/g')" ;;
    *) add "-D$1" ;;
  esac
}

keep_unless_undefined() { [ "${1%%[=(]*}" = "$undefined" ] || definitions=$definitions$1$newline; }

# nvcc puts every -U after every -D, so the order is settled here. The second run needs the -U too,
# for the compiler's own macros.
undefine() {
  undefined=$1 earlier=$definitions definitions=''
  each_line keep_unless_undefined "$earlier"
  add_host_flag "-U$1"
}

# read_file OPTION FILE, for -include and -imacros.
read_file() {
  case $2 in
    *[\"\`\\]*)
      note "nvcc cannot take '$2' after $1. Name its directory with -I, and only the file after $1."
      exit 2
      ;;
  esac
  if [ "$1" = -include ] && [ "$section" != nvcc ]; then
    add -include "\"$2\""
    return
  fi
  # nvcc has no option that reads a file before its own headers, so a header of ours reads it in the first run.
  add_host_flag "$1"
  add_host_flag "$staged.${#guarded_files}.h"
  case $2 in /*) ;; *) [ ! -f "$2" ] || set -- "$1" "$PWD/$2" ;; esac
  guarded_files=$guarded_files${#guarded_files}:$2$newline
}

write_guard() { printf '#ifdef __CUDACC__\n#include "%s"\n#endif\n' "${1#*:}" >"$staged.${1%%:*}.h" || exit; }
write_guards() { each_line write_guard "$guarded_files"; }

# Fails for a word that is no part of such an option.
take_macro_option() {
  # GCC takes any beginning of a long option that no other has.
  case ${awaited:-$1} in
    -D* | --def*) option=-D ;;
    -U* | --un | --und*) option=-U ;;
    -include-pch) return 1 ;;
    -include* | --include | --include=*) option=-include ;;
    -imacros* | --im*) option=-imacros ;;
    *) return 1 ;;
  esac
  case ${awaited:+awaited}$1 in
    awaited*) value=$1 awaited='' ;;
    --*=*) value=${1#*=} ;;
    --* | "$option") awaited=$option && return ;;
    *) value=${1#"$option"} ;;
  esac
  case $option in
    -D) definitions=$definitions$value$newline ;;
    -U) undefine "$value" ;;
    *) read_file $option "$value" ;;
  esac
}

# Fails for a flag that the caller is to handle.
take_preprocessor_flag() {
  case $carrier in
    '') ;;
    -Xpreprocessor | -Xclang) late_flags="$late_flags$carrier $1$newline" carrier='' && return ;;
    *) carrier='' && add_host_flag "$1" && return ;;
  esac
  case ${awaited:-$1} in
    -Xpreprocessor | -Xclang) carrier=$1 ;;
    -Xlinker | -Xassembler | -mllvm) carrier=$1 && add_host_flag "$1" ;;
    -Wp,*) late_flags=$late_flags$1$newline ;;
    *) take_macro_option "$1" ;;
  esac
}

# each_word_in_file FUNCTION @FILE. Fails for any other word, which the compiler would not read as a file either.
each_word_in_file() {
  case $2 in @*) [ -f "${2#@}" ] || return ;; *) return 1 ;; esac
  listed=$(xargs printf '%s\n' <"${2#@}") || exit
  each_line "$1" "$listed"
}

take_passed_word() {
  each_word_in_file take_passed_word "$1" || take_macro_option "$1" || { add_host_flag "$passer" && add_host_flag "$1"; }
}

take_listed_word() {
  passer=-Xpreprocessor
  each_word_in_file take_passed_word "$1" || take_macro_option "$1" || others=$others,$1
}

take_late_flag() {
  case $1 in
    -Wp,*)
      others=
      each_line take_listed_word "$(printf '%s\n' "${1#-Wp,}" | tr , '\n')"
      [ -z "$others" ] || add_host_flag "-Wp$others"
      ;;
    *) passer=${1%% *} && take_passed_word "${1#* }" ;;
  esac
}

# As in the compiler, what was passed with -Wp or -Xpreprocessor comes after the plain options.
add_macros() {
  [ -n "$awaited$carrier" ] || each_line take_late_flag "$late_flags"
  if [ -n "$awaited$carrier" ]; then
    note "$awaited$carrier ends the flags, but needs a value."
    exit 2
  fi
  # These go first, so that a -D among nvcc's own flags wins.
  other_flags=$flags flags=''
  each_line add_definition "$definitions"
  flags=$flags$other_flags
}
