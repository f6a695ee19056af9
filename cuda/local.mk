cuda_headers = \
  cuda/batches.hpp \
  cuda/codes.cuh \
  cuda/columns.hpp \
  cuda/context.hpp \
  cuda/copies.hpp \
  cuda/deep_job.cuh \
  cuda/divisor.hpp \
  cuda/driver.hpp \
  cuda/float_sums.hpp \
  cuda/graph_memory.hpp \
  cuda/indexed_copies.hpp \
  cuda/job_list.hpp \
  cuda/kernels.hpp \
  cuda/launcher.hpp \
  cuda/load.hpp \
  cuda/mixed_reducers.hpp \
  cuda/overlap.cuh \
  cuda/owned.hpp \
  cuda/packed.cuh \
  cuda/pieces.cuh \
  cuda/pool.hpp \
  cuda/progress.hpp \
  cuda/reducer.cuh \
  cuda/reducers.hpp \
  cuda/reduction_kernels.hpp \
  cuda/ring.hpp \
  cuda/round.cuh \
  cuda/scalars.hpp \
  cuda/singles.hpp \
  cuda/source_list.hpp \
  cuda/span.hpp \
  cuda/staging.hpp \
  cuda/staging_plan.hpp \
  cuda/steps.hpp \
  cuda/tiles.hpp \
  cuda/to_shared.cuh \
  cuda/tuning.hpp \
  cuda/vectors.cuh \
  cuda/workspace.hpp
launch_code = \
  cuda/batches.cpp \
  cuda/columns.cpp \
  cuda/context.cpp \
  cuda/copies.cpp \
  cuda/driver.cpp \
  cuda/graph_memory.cpp \
  cuda/indexed_copies.cpp \
  cuda/launcher.cpp \
  cuda/load.cpp \
  cuda/mixed_reducers.cpp \
  cuda/owned.cpp \
  cuda/pool.cpp \
  cuda/progress.cpp \
  cuda/queue.cpp \
  cuda/reducers.cpp \
  cuda/ring.cpp \
  cuda/scalars.cpp \
  cuda/singles.cpp \
  cuda/staging_plan.cpp \
  cuda/tiles.cpp \
  cuda/workspace.cpp
# nvcc 12.0 crashes if reduce_singles.cu is joined to the special reductions.
other_kernels = cuda/copy.cu cuda/indexed.cu cuda/reduce_singles.cu cuda/scalar.cu cuda/staged.cu cuda/strided.cu
special_reductions = \
  cuda/reduce_columns.cu \
  cuda/reduce_deep.cu \
  cuda/reduce_mixed.cu \
  cuda/reduce_uncommon.cu
EXTRA_DIST += $(launch_code) $(other_kernels) $(special_reductions)

src/joined/launch_code.cpp: cuda/local.mk src/join-sources
	$(AM_V_GEN)$(join_sources) $(launch_code) >$@.tmp && mv $@.tmp $@
src/joined/other_kernels.cu: cuda/local.mk src/join-sources
	$(AM_V_GEN)$(join_sources) $(other_kernels) >$@.tmp && mv $@.tmp $@
src/joined/special_reductions.cu: cuda/local.mk src/join-sources
	$(AM_V_GEN)$(join_sources) $(special_reductions) >$@.tmp && mv $@.tmp $@
joined_kernels = src/joined/other_kernels.cu src/joined/special_reductions.cu
joined_cuda_sources = src/joined/launch_code.cpp $(joined_kernels)
CLEANFILES += $(joined_cuda_sources)
# It takes about as long to compile as each of the joined files.
lone_kernels = cuda/reduce.cu
compiled_kernels = $(lone_kernels) $(joined_kernels)

if HAVE_NVCC
src_libcode_la_SOURCES += $(lone_kernels) $(cuda_headers)
nodist_src_libcode_la_SOURCES += $(joined_cuda_sources)
endif
