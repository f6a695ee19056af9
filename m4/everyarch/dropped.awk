# Finds .cu sources that Automake has dropped. Part of the everyarch kit; 0BSD, see LICENSE.
#
#   awk -f dropped.awk Makefile.in...
#
# Automake silently leaves out a source for which it sees no rule, and make then succeeds without it. This prints
# the name of each Makefile.am whose targets list a .cu file, but which has no rule for any.

function lists_cu(file, name, depth,    word, i) {
  for (i = split(value[file, name], word, " "); i > 0; i--)
    if (word[i] ~ /\.cu$/) return 1
    else if (word[i] ~ /^\$[({]/ && depth < 9 && lists_cu(file, substr(word[i], 3, length(word[i]) - 3), depth + 1)) return 1
  return 0
}

{
  sub(/^(@[A-Za-z0-9_]+_(TRUE|FALSE)@)+/, "")
  line = line $0
  if (sub(/\\$/, " ", line)) next
  if (line ~ /^[A-Za-z0-9_@]+ *=/) {
    split(line, side, / *=/)
    value[FILENAME, side[1]] = value[FILENAME, side[1]] " " substr(line, index(line, "=") + 1)
  } else if (line ~ /^\.cu\.|^[^\t#.][^=]*:[^=]*\.cu( |$)/)
    has_rule[FILENAME] = 1
  line = ""
}

# Automake's own SOURCES names those of every target.
END {
  for (i = 1; i < ARGC; i++)
    if (!(ARGV[i] in has_rule) && lists_cu(ARGV[i], "SOURCES", 0)) print substr(ARGV[i], 1, length(ARGV[i]) - 2) "am"
}
