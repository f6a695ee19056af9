#!/bin/sh
# For seeded lists of flags in every spelling, a .cu file sees the macros that a .cpp file sees, the host compiler gets
# its other flags intact and in order, and the command that V=1 prints does the same. EVERYARCH_SEED picks other lists.
# shellcheck source=test/kit/lib.sh disable=SC2016 # dollars are for awk and the wrapper
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit

# flags_for SEED: one word a line. Writes the files that they name, and in "marked" the flags to look for.
flags_for() {
  awk -v state="$1" '
    function pick(n) { return (state = state * 75 % 65537) % n }
    function text(may_have_comma,    t, piece) {
      while (pick(5)) if ((piece = pieces[pick(count) + 1]) != "," || may_have_comma) t = t piece
      return t
    }
    function emit(word) {
      if (carrier == 1) print "-Wp," word
      else if (carrier == 2) print "-Xpreprocessor\n" word
      else if (carrier == 3) { gsub(/[ \047"\\]/, "\\\\&", word); print word >file }
      else print word
    }
    function option(short, long, value,    form) {
      form = pick(4)
      if (form < 2) emit(form ? short value : long "=" value)
      else { emit(form == 2 ? short : long); emit(value) }
    }
    BEGIN {
      count = split("a| |,|\\\\|\\\"|$|`|\047|[|]|(|)|#|;|*|=|:--:|!|~|&|%|\303\251", pieces, "|")
      for (i = 0; i < 30; i++) {
        kind = pick(6); carrier = kind == 5 ? 3 * pick(2) : pick(4); name = "M" pick(8); file = "options" i
        if (carrier == 3) print "@" file
        if (kind < 3) option("-D", "--define-macro", name (pick(6) ? "=\"" text(carrier != 1) "\"" : ""))
        else if (kind == 3) option("-U", "--undefine-macro", name)
        else if (kind == 5) { emit(word = "-Imarked" text(1)); print word >"marked" }
        else {
          print "#define FROM_FILE" i % 4 " 1" >("h" i ".h")
          if (pick(2)) option("-include", "--include", "h" i ".h"); else option("-imacros", "--imacros", "h" i ".h")
        }
      }
    }'
}

echo "shown: $(seq -f M%g 0 7 | xargs) $(seq -f FROM_FILE%g 0 3 | xargs)" >k.cu
mkdir watched
printf '#!/bin/sh\ncase "$*" in *k.cu*) printf "%%s\\n" "$@" >given ;; esac\nexec g++ "$@"\n' >watched/g++
chmod +x watched/g++
export CXX="$scratch/watched/g++"
with_flags() { tr '\n' '\0' <flags | xargs -0 sh -c "$1" sh; }

for seed in $(seq "${EVERYARCH_SEED:-1}" $((${EVERYARCH_SEED:-1} + 11))); do
  : >marked
  flags_for $((seed * 997 % 65537)) >flags
  succeeds with_flags 'g++ -w "$@" -E -x c++ k.cu -o reference'
  succeeds with_flags "sh '$kit/everyarch/compile-cu' k.o --verbose=yes --:host -w \"\$@\" --:preprocess k.cu"
  equal "$(grep ^shown k.o)" "$(grep ^shown reference)" "seed $seed"
  equal "$(grep ^-Imarked given)" "$(cat marked)" "seed $seed"
  mv k.o first
  # CUDA 12.8 warns of its own default architecture.
  grep -v '^nvcc warning :' "$scratch/out" | sh
  cmp k.o first || fail "seed $seed: the printed command does something else"
done
