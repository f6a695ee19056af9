#!/bin/sh
# Each RPM declares the licences of the code in it, with CUDA and without.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
need rpmspec

licences() { rpmspec --query --queryformat '%{name}: %{license}\n' "$@" "$top_srcdir/contrib/rpm/everyarch.spec" | grep -v debug | sort; }

nvidia=LicenseRef-NVIDIA-End-User-License-Agreement
equal "$(licences)" "everyarch-devel: BSD-3-Clause
everyarch-kit: BSD-3-Clause AND 0BSD
everyarch-tools: BSD-3-Clause AND MIT AND Apache-2.0 AND Apache-2.0 WITH LLVM-exception AND BSL-1.0 AND $nvidia
everyarch: BSD-3-Clause AND $nvidia"
equal "$(licences --without cuda)" "everyarch-devel: BSD-3-Clause
everyarch-kit: BSD-3-Clause AND 0BSD
everyarch-tools: BSD-3-Clause AND MIT
everyarch: BSD-3-Clause"

# conda's one package holds all that these do.
equal "$(sed -n 's/^  license: \(.*\)[$]{{.* else "\(.*\)" }}/everyarch-tools: \1\2/p' "$top_srcdir/contrib/conda/recipe.yaml")" \
  "$(licences | sed -n '/tools/s/Clause/& AND 0BSD/p')" "conda's licences"
