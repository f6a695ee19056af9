# What Automake does for its own languages, done for .cu files: per-target flags, header tracking,
# silent rules and cleaning; and the device link. Part of the everyarch kit; BSD-3-Clause.
#
# A "product" is a file such as src/libfoo.la; its "prefix" is Automake's src_libfoo_la.

everyarch_canonical = $(subst /,_,$(subst .,_,$(subst -,_,$(subst +,_,$1))))
# What configure substitutes into a name keeps its punctuation: libk-@API@.la has libk_1.4_la_OBJECTS.
$(foreach v,$(filter %_OBJECTS,$(.VARIABLES)),$(eval everyarch_prefix.$(call everyarch_canonical,$(v:%_OBJECTS=%)) := $(v:%_OBJECTS=%)))
everyarch_prefix = $(everyarch_prefix.$(call everyarch_canonical,$1))
everyarch_sources = $(filter %.cu,$($1_SOURCES) $(dist_$1_SOURCES) $(nodist_$1_SOURCES) $(EXTRA_$1_SOURCES))
# make drops a leading ./ from the names of its targets.
everyarch_plain = $(patsubst ./%,%,$(patsubst ./%,%,$1))
# The names that Automake may have given the object of source $1, the most literal first.
everyarch_candidates = $(foreach s,$(call everyarch_plain,$(basename $1 $(1:$(srcdir)/%=%) \
  $(1:$(top_srcdir)/%=$(top_builddir)/%) $(notdir $1))),$s.lo $s.o)
everyarch_object_of = $(firstword $(filter $(call everyarch_plain,$($1_OBJECTS) $($1_DEPENDENCIES)),$(call everyarch_candidates,$2)))
everyarch_objects_of = $(foreach s,$(call everyarch_sources,$1),$(call everyarch_object_of,$1,$s))
everyarch_record = $(dir $1).deps/$(notdir $1).d
everyarch_quote = '$(subst ','\'',$1)'
everyarch_differ = $(subst x$1,,x$2)$(subst x$2,,x$1)

everyarch_all_products := $(sort $(foreach v,$(filter %_PROGRAMS %_LTLIBRARIES %_LIBRARIES,$(.VARIABLES)), \
  $(if $(filter file,$(origin $v)),$($v))))
everyarch_products := $(foreach p,$(everyarch_all_products),$(if $(call everyarch_sources,$(call everyarch_prefix,$p)),$p))

# As in Automake, a target's own flags replace the AM_ ones.
everyarch_own = $(if $(filter undefined,$(origin $1_$2)),$($3),$($1_$2))
everyarch_host_flags = $(call everyarch_own,$1,CPPFLAGS,AM_CPPFLAGS) $(CPPFLAGS) \
  $(call everyarch_own,$1,CXXFLAGS,AM_CXXFLAGS) $(CXXFLAGS)
everyarch_nvcc_flags = $(call everyarch_own,$1,NVCCFLAGS,AM_NVCCFLAGS) $(NVCCFLAGS)
everyarch_gencode = $(strip $(call everyarch_own,$1,GENCODE,CUDA_GENCODE))
everyarch_all_flags = $(strip $(call everyarch_host_flags,$1) $(call everyarch_nvcc_flags,$1) $(call everyarch_gencode,$1))
everyarch_is_relocatable = $(filter-out %=false, \
  $(lastword $(filter -dc --device-c -rdc=% --relocatable-device-code=%,$(subst -rdc ,-rdc=,$(subst -device-code ,-device-code=, \
  $(strip $(NVCC_PREPEND_FLAGS) $(call everyarch_nvcc_flags,$1) $(NVCC_APPEND_FLAGS)))))))

# An object is rebuilt when this differs from what its record says.
everyarch_signature = $(strip $(everyarch_toolkit_id) $(everyarch_compression_flags) $(call everyarch_gencode,$1) \
  $(if $(call everyarch_is_relocatable,$1),relocatable))

everyarch_owner = $(firstword $(everyarch_owners.$1))
everyarch_check = \
  $(if $(CUDA_GENCODE),,$(error $@ needs nvcc, which configure did not set up. Put its target inside "if HAVE_NVCC")) \
  $(if $(call everyarch_gencode,$1),,$(error $1_GENCODE is empty, so $@ would have no device code. \
    Put the target inside its subset's conditional)) \
  $(if $(and $1,$(call everyarch_is_relocatable,$1),$(if $(everyarch_is_device_linked.$1),,yes)), \
    $(error $@ alone is relocatable, so its target would get no device link. Put -rdc=true in $1_NVCCFLAGS)) \
  $(foreach o,$(everyarch_owners.$@),$(if $(call everyarch_differ,$(call everyarch_all_flags,$1),$(call everyarch_all_flags,$o)), \
    $(error $1 and $o share $@ but have different flags. Give one a .cu file of its own that includes the other)))

# nvcc reaches make's job slots only from a recipe marked with +, which make would run even under -n, -q or -t.
# nvcc 13.0 can sit in its own slot waiting for a second one, which under -j2 makes all the rest serial.
everyarch_in_parallel = $(and $(filter jobserver,$(everyarch_nvcc_features)),$(filter --jobserver-%,$(MAKEFLAGS)), \
  $(if $(filter -j2,$(MAKEFLAGS)),,yes), \
  $(if $(strip $(foreach f,n q t,$(findstring $f,$(firstword -$(MAKEFLAGS))))),,yes))

# $1 is the target's prefix, $2 the silent rules' label.
everyarch_nvcc = $(strip $(call everyarch_check,$1))$(if $(everyarch_in_parallel),+)$(if $(AM_V_at),@echo "  $2" $@;) \
  NVCC=$(call everyarch_quote,$(NVCC)) CUDAHOSTCXX=$(call everyarch_quote,$(CUDAHOSTCXX)) CXX=$(call everyarch_quote,$(CXX)) \
  $(SHELL) $(everyarch_kit)/compile $@ --release=$(CUDA_VERSION) '--signature=$(call everyarch_signature,$1)' \
  $(if $(filter seed,$(everyarch_nvcc_features)),--seed) \
  $(if $(filter %.lo,$@),--:libtool $(LIBTOOL) --silent --tag=CC $(call everyarch_own,$1,LIBTOOLFLAGS,AM_LIBTOOLFLAGS) $(LIBTOOLFLAGS)) \
  --:cxx $(CXX) --:cxx $(CUDAHOSTCXX) --:host $(DEFS) $(DEFAULT_INCLUDES) $(INCLUDES) $(call everyarch_host_flags,$1) \
  --:nvcc $(call everyarch_nvcc_flags,$1) \
  --:kit $(call everyarch_gencode,$1) $(everyarch_compression_flags) $(if $(everyarch_in_parallel),--threads=0 --jobserver)

everyarch_compile = $(call everyarch_nvcc,$(call everyarch_owner,$@),NVCC    ) --:source $<

# $1 is the product, $2 its prefix, $3 the object that the device link makes.
define everyarch_device_link
$3: $(call everyarch_objects_of,$2)
	$$(call everyarch_nvcc,$2,NVLINK  ) --:device-link $$(filter %.o %.lo,$$^)
$1: $3
$2_OBJECTS += $3
everyarch_owners.$3 := $2
everyarch_is_device_linked.$2 := yes
everyarch_objects += $3
endef

# The product is linked as C++, as Automake does for one with any C++ source.
define everyarch_adopt
$(foreach s,$(call everyarch_sources,$2),$(foreach o,$(call everyarch_object_of,$2,$s), \
  $(eval everyarch_owners.$o += $2)$(eval everyarch_source.$o := $s)))
$1: private CCLD = $$(CXX) $$(call everyarch_own,$2,CXXFLAGS,AM_CXXFLAGS) $$(CXXFLAGS)
everyarch_objects += $(call everyarch_objects_of,$2)
$(if $(call everyarch_is_relocatable,$2),$(call everyarch_device_link,$1,$2,$1-dlink.$(if $(filter %.la,$1),lo,o)))
endef

everyarch_objects :=
$(foreach p,$(everyarch_products),$(eval $(call everyarch_adopt,$p,$(call everyarch_prefix,$p))))
everyarch_objects := $(sort $(everyarch_objects))

# CXX would compile these sources for the CPU alone, and the product would look finished.
everyarch_wants_cpp_as_cuda = $(and $(CUDA_GENCODE),$(filter %.cpp %.cc %.cxx %.c++ %.C,$($1_SOURCES)), \
  $(filter -x=cu --x=cu,$(subst -x ,-x=,$(strip $($1_NVCCFLAGS)))))
$(foreach p,$(everyarch_all_products),$(if $(call everyarch_wants_cpp_as_cuda,$(call everyarch_prefix,$p)), \
  $(eval $p: everyarch-refuse-$(call everyarch_prefix,$p))))
everyarch-refuse-%:
	$(error $*_NVCCFLAGS has -x cu, but only .cu files go to nvcc. Rename the sources, or list .cu files that include them)

# Left to the suffix rules, x.lo could be made from an x.cpp that lies beside x.cu.
$(foreach o,$(everyarch_objects),$(if $(everyarch_source.$o),$(eval $o: $(everyarch_source.$o) ; $$(everyarch_compile))))

include $(wildcard $(foreach o,$(everyarch_objects),$(call everyarch_record,$o)))

$(foreach o,$(everyarch_objects),$(if $(everyarch_built_as.$o), \
  $(if $(call everyarch_differ,$(everyarch_built_as.$o),$(call everyarch_signature,$(call everyarch_owner,$o))), \
  $(eval $o: everyarch-plan-changed))))

# Automake defines these only when it sees C sources, and without them make would succeed at linking nothing.
LINK ?= $(if $(LIBTOOL),$(LIBTOOL) $(AM_V_lt) --tag=CC $(AM_LIBTOOLFLAGS) $(LIBTOOLFLAGS) --mode=link) \
  $(CCLD) $(AM_CFLAGS) $(CFLAGS) $(AM_LDFLAGS) $(LDFLAGS) -o $@
AM_V_CCLD ?= $(if $(AM_V_at),@echo "  CCLD    " $@;)

.PHONY: everyarch-plan-changed everyarch-mostlyclean
everyarch-plan-changed:
mostlyclean-generic: everyarch-mostlyclean
everyarch-mostlyclean:
	-rm -f $(foreach o,$(everyarch_objects),$o $o.tmp.o $o.tmp.o.* $(call everyarch_record,$o)) \
	  $(foreach p,$(everyarch_products),$(foreach o,$p-dlink.o $p-dlink.lo,$o $(call everyarch_record,$o)))
