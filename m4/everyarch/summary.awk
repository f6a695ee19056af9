# Prints the summary. Part of the everyarch kit; 0BSD, see LICENSE.
#
#   awk -f summary.awk
#
# Reads the name=value lines of find, probe and "gencode --format=record", and any number of subset= and library=
# lines. Without version= there is no toolkit, and without images= no device code; problem= then says why.
# A row whose lines are missing is left out.

{
  name = substr($0, 1, index($0, "=") - 1)
  earlier = (name ~ /^(gpu|hole|subset|library|problem)$/ && (name in fact)) ? fact[name] "\n" : ""
  fact[name] = earlier substr($0, length(name) + 2)
}

# Later lines of the text line up under its first.
function row(label, text) {
  if (text == "") return
  gsub(/\n/, "\n                 ", text)
  printf "  %-15s%s\n", label, text
}

function folded(text,    word, n, i, line, lines) {
  n = split(text, word, " ")
  line = word[1]
  for (i = 2; i <= n; i++)
    if (length(line word[i]) < 79) line = line " " word[i]
    else { lines = lines line "\n"; line = word[i] }
  return lines line
}

function last_number(images) { sub(/.*_/, "", images); return images }

function print_device_code() {
  row("Host compiler:", fact["host_compiler"])
  row("Architectures:", fact["spec"] " (from " fact["spec_source"] ")")
  row("Images:", folded(fact["images"]))
  row("Subsets:", fact["subset"])
  row("Compression:", fact["compression"])
  row("Driver needed:", fact["driver"])
  row("GPUs:", fact["gpu"])
  row("Holes:", fact["hole"])
  if (tolower(fact["spec"]) == "all")
    row("Faster build:", "for one GPU only, add --with-nvcc-gencode=native or its number, as in =" last_number(fact["images"]))
}

END {
  print "\nCUDA"
  if (fact["version"] == "") row("Toolkit:", "none, so no device code is built\n" fact["problem"])
  else {
    row("Toolkit:", fact["version"] " in " fact["root"] " (from " fact["source"] ")")
    row("Runtime:", fact["runtime"])
    row("Libraries:", fact["library"])
    if (fact["images"] == "") row("Device code:", "none\n" fact["problem"])
    else print_device_code()
  }
  print ""
}
