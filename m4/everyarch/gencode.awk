# The planner's main program and its output formats; everyarch-gencode starts it.
# Part of the everyarch kit; BSD-3-Clause.

function say(text) { print "everyarch-gencode: " text | "cat >&2"; close("cat >&2") }
function fail(text) { say(text); exit 2 }
# For configure, a toolkit that cannot serve a sound SPEC is not the same as a mistake in the SPEC.
function fail_for_toolkit(text) { say(text); exit (ENVIRON["everyarch_format"] == "record" ? 3 : 2) }
function warn(text) { if (!(text in warned)) say("warning: " text); warned[text] = 1 }

function quote(item) {
  gsub(/[\001-\037\177]/, "?", item)
  return "'" (length(item) > 120 ? substr(item, 1, 120) "..." : item) "'"
}

function driver_for(release, file,    line, field) {
  while ((getline line < file) > 0)
    if (split(line, field, "\t") && field[1] "" == release) return "driver " field[3]
  return "a driver for CUDA " release
}

function image_names(    i, names) {
  for (i = 1; i <= n_images; i++) names = names (i > 1 ? " " : "") order[i]
  return names
}

function cmake_list(    i, list) {
  for (i = 1; i <= n_images; i++)
    list = list (i > 1 ? ";" : "") target_of(order[i]) (image_kind(order[i]) == "sm" ? "-real" : "-virtual")
  return list
}

function print_coverage(prefix,    i, gpu, state, image, line, jit_driver) {
  jit_driver = driver_for(read_release(), ENVIRON["everyarch_kit"] "/drivers.tsv")
  for (i = 1; i <= n_gpus; i++) {
    gpu = gpus[i]
    state = verdict(plan, gpu)
    image = loaded_image(plan, gpu)
    line = sprintf("%-6s %-6s %-12s %s", dotted(gpu), state, image, (gpu in products) ? products[gpu] : "")
    if (state == "jit") line = line ((gpu in products) ? " " : "") "(needs " jit_driver ")"
    sub(/ +$/, "", line)
    print prefix line
  }
}

function print_holes(prefix,    holes, n_holes, i, gpu, number) {
  n_holes = find_holes(plan, holes)
  for (i = 1; i <= n_holes; i++) {
    gpu = holes[i]
    for (number = gpu; number >= lowest_listed; number--)
      if ((number in listed) && runs_on("sm_" number, gpu)) break
    print prefix "no device code will run on " dotted(gpu) ((gpu in products) ? " (" products[gpu] ")" : "") ": " \
      (number >= lowest_listed ? "add sm_" number " to the SPEC" : "this toolkit has no cubin for it")
  }
}

# One run answers all that configure asks.
function print_record() {
  print "flags " gencode_flags()
  print "images " image_names()
  if (whole_plan != "") return
  print "probe -gencode=" plan[lowest_image()]
  print_coverage("gpu ")
  print_holes("hole ")
}

function lowest_image(    i, lowest) {
  lowest = order[1]
  for (i = 2; i <= n_images; i++)
    if (image_number(order[i]) < image_number(lowest)) lowest = order[i]
  return lowest
}

BEGIN {
  min_arch = ENVIRON["everyarch_min_arch"] + 0
  trimming = ENVIRON["everyarch_trimming"] == "yes"
  whole_plan = ENVIRON["everyarch_whole_plan"]
  read_catalogue(ENVIRON["everyarch_kit"] "/gpus.tsv")
  read_toolkit()
  list_gpus(tolower(ENVIRON["everyarch_host"]))
  define_grammar()
  read_spec(ENVIRON["everyarch_spec"])
  finish_spec()
  make_plan()

  format = ENVIRON["everyarch_format"]
  if (format == "flags") print gencode_flags()
  else if (format == "images") print image_names()
  else if (format == "cmake") print cmake_list()
  else if (format == "coverage") print_coverage("")
  else print_record()
}
