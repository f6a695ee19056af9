# Reads the names of GPUs in a SPEC. Part of the everyarch kit; 0BSD, see LICENSE.
#
# gpus.tsv gives the names and the rules for them. They are kept in gpus_named[KEY], each GPU after a space, and
# product_named[KEY, GPU], which is the name in full.

# A name in lower case and without its separators, except between digits: 50 90 is not an RTX 5090.
function key_of(name) {
  name = tolower(name)
  gsub(/[-_() ]+/, " ", name)
  while (match(name, /[0-9] [0-9]/)) name = substr(name, 1, RSTART) ":" substr(name, RSTART + 2)
  gsub(/ /, "", name)
  return name
}

function learn_names(gpu, list,    product, i, name, short) {
  for (i = split(list, product, ", "); i > 0; i--) {
    name = product[i]
    do {
      learn_name(name, gpu, product[i])
      short = name
      if (sub(/ (Pascal|Ada|Blackwell)$/, "", short)) learn_name(short, gpu, product[i])
    } while (sub(/^(Quadro|GTX|GT|RTX|Jetson|DGX) /, "", name))
  }
}

function learn_name(name, gpu, product,    key) {
  if ((key = key_of(name)) == "" || ((key, gpu) in product_named)) return
  product_named[key, gpu] = product
  gpus_named[key] = gpus_named[key] " " gpu
}

# The key in gpus_named that a text stands for, once the maker's and the model's ornaments are gone; or nothing.
function known_key(text,    key) {
  key = key_of(text)
  while (sub(name_prefixes, "", key)) continue
  while (!(key in gpus_named))
    if (!sub(name_suffixes, "", key)) return ""
  return key
}

# If spec starts with a GPU's name, asks for its cubin and returns the name's length. Spaces separate both items and
# the words of a name, so the longest name wins.
function read_gpu_name(spec,    item, name, key, gpu, n, choices) {
  if (spec ~ /^(1?[0-9]?[0-9]([^0-9]|$)|sm|compute)/) return 0
  match(substr(spec, 1, 80), /^[^][,;]*/)
  # A word that the limit has cut must not pass for a shorter one.
  if (RLENGTH == 80) match(substr(spec, 1, 80), /^.* /)
  for (item = substr(spec, 1, RLENGTH); ; ) {
    sub(/ +$/, "", item)
    name = tolower(item)
    sub(/\+ptx$/, "", name)
    # 750 and 1000 are more likely to be values of __CUDA_ARCH__ than products.
    if (!(name ~ /^[0-9]+$/ && name + 0 < 1600) && (key = known_key(name)) != "") break
    if (!sub(/ [^ ]*$/, "", item)) return 0
  }
  if ((n = split(gpus_named[key], gpu, " ")) == 1) want_named_gpu(item, gpu[1] + 0, name != tolower(item))
  else {
    for (; n > 0; n--) choices = product_named[key, gpu[n]] " (" dotted(gpu[n]) ")" (choices == "" ? "" : " or " choices)
    fail(quote(item) " could be " choices ". Write one of those names, or its number.")
  }
  return length(item)
}
