#!/bin/sh
# However the preprocessor's options are spelled, a .cu file sees what a .cpp file sees, and only once.
# shellcheck source=test/kit/lib.sh disable=SC2016 # dollars are for make and the compiler
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
start_project flags
bootstrap
succeeds ./configure CXXFLAGS=
cxx=$(output CXX)

# Each macro is used and then becomes a variable's name, which a second -D would break.
# uses NAME...
uses() {
  {
    printf '#include <cstdio>\n#define QUOTED(...) #__VA_ARGS__\n#define SHOWN(...) QUOTED(__VA_ARGS__)\nint main() {\n'
    for name; do
      printf '  std::printf("%%s ", SHOWN(%s));\n#undef %s\n  [[maybe_unused]] int %s = 0;\n' "$name" "${name%%(*}" "${name%%(*}"
    done
    echo '}'
  } >own.cu
}
prints() {
  expected=$1
  shift
  rm -f own.o
  succeeds make own "$@"
  not_printed warning
  equal "$(./own)" "$expected "
}

for name in I J K L M N O P Q; do echo "#define $name '$name'" >$name.h; done
echo "not C++, and dropped" | tee -a M.h N.h O.h >>P.h
mkdir found
mv O.h found
echo "-DR='\"r r\"' @nested" >listed
echo "-D S=19" >nested
uses VERSION A B C D E F G H I J K L M N O P R S 'SWAP(1,2)' AGAIN V W FROM_CPP FROM_CXX linux
prints "\"1\" 1 2 3 4 5 6 7 8 'I' 'J' 'K' 'L' 'M' 'N' 'O' 'P' \"r r\" 19 2,1 21 V 23 \"own\" \"own\" linux" \
  CXX="$cxx -DA" CPPFLAGS="-D B=2 --define-macro C=3 --define-macro=D=4 -Wp,-DE=5,-Ifound,-D,F=6 -Xpreprocessor -DG=7 \
-Xpreprocessor -D -Xpreprocessor H=8 -include I.h -includeJ.h --include=K.h -Wp,-include,L.h" \
  CXXFLAGS="-imacros M.h -imacrosN.h --imacros O.h -Wp,-imacros,P.h @listed '-DSWAP(a,b)=b,a' \
-DAGAIN=0 -UAGAIN -DAGAIN=21 -Wp,-UV -DV=22 -DW=0 --undefine-macro=W -Wp,-DW=23 -Ulinux"

uses A B C D E Q
prints "1 2 \"c,c\" 4,4 5 'Q'" NVCCFLAGS="-Xcompiler -DA -Xcompiler=-Wall,-D,B=2 --compiler-options \"-DC='\\\"c,c\\\"' -O1\" \
-Xcompiler '-DD=4\\,4' -Xcompiler -Xpreprocessor -Xcompiler -DE=5 -Xcompiler -include,Q.h"

# Files of options behind each carrier, and GCC's short spellings of long options.
echo "-DA=1 -I found" >passed
echo "-DB=2" >preprocessed
echo "-DC=3" >through-nvcc
uses A B C O
prints "1 2 3 'O'" CPPFLAGS="-Wp,@passed -Wp,-imacros,O.h -Wp,@preprocessed" NVCCFLAGS="-Xcompiler @through-nvcc"
if $cxx --def A -E -x c++ /dev/null >/dev/null 2>&1; then
  uses A B M
  prints "1 B 'M'" CPPFLAGS="--def A=1 --define B=2 --undef B --imac M.h"
fi

uses M
prints "'M'" CPPFLAGS="-imacros M.h"
succeeds make -q own CPPFLAGS="-imacros M.h"
wait_for_clock
echo "#define M 2" >M.h
fails make -q own CPPFLAGS="-imacros M.h"

rm own.o
fails make own.o CXXFLAGS=-D
printed "-D ends the flags, but needs a value"

# Seeded strings of what shells, make and nvcc treat specially, with the C++ compiler as the reference.
awk 'BEGIN {
  n = split("a| |,|\\\\|\\\"|$|`|\047|[|]|(|)|#|;|*|=|:--:|!|~|&|\303\251", pieces, "|")
  for (state = i = 1; i <= 60; i++) {
    for (text = ""; (state = state * 75 % 65537) % 9; ) text = text pieces[state % n + 1]
    print "-DS" i "=\"" text "\""
  }
}' >definitions
# shellcheck disable=SC2046 # a list of names
uses $(seq -f S%g 60)
tr '\n' '\0' <definitions | xargs -0 c++ -x c++ own.cu -o reference
prints "$(./reference | sed 's/ $//')" CPPFLAGS="$(sed -e "s/'/'\\\\''/g" -e "s/.*/'&'/" -e 's/\$/$$/g' definitions | tr '\n' ' ')"

# The launch is in code that nvcc adds after preprocessing, and must follow this macro all the same.
echo '__global__ void kernel() {} int main() { kernel<<<1, 1>>>(); }' >own.cu
succeeds make own.o CPPFLAGS=-DCUDA_API_PER_THREAD_DEFAULT_STREAM
succeeds nm -u own.o
printed LaunchKernel_ptsz
