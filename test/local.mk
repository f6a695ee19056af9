TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = \
  top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)' planned_images='$(CUDA_IMAGES)' \
  compiled_kernels='$(compiled_kernels)' \
  nvcc=; test -z "$$planned_images" || nvcc="$(NVCC)"; build_cc="$(CC) $(CFLAGS) $(LDFLAGS)"; \
  build_cxx="$(CXX) $(CXXFLAGS) $(LDFLAGS)"; mpiexec="$(MPIEXEC)"; \
  build_host_cxx="$(CUDAHOSTCXX)"; build_host_cxx=$${build_host_cxx:-$${NVCC_CCBIN:-"$(CXX)"}}; \
  export top_srcdir top_builddir planned_images compiled_kernels nvcc build_cc build_cxx build_host_cxx mpiexec;

EXTRA_DIST += $(slow_tests) test/environment.sh test/installed test/lib.sh test/library/without-check.sh test/report
CLEANFILES += $(slow_tests:.sh=.log) $(slow_tests:.sh=.trs)

.PHONY: check-slow report report-slow
check-slow:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(slow_tests)'
report:
	@$(SHELL) $(srcdir)/test/report $(TEST_LOGS)
report-slow:
	@$(SHELL) $(srcdir)/test/report $(slow_tests:.sh=.log)

# The longest tests first, so that a parallel run does not end by waiting for one.
include test/kit/local.mk
include test/cmake/local.mk
include test/releases/local.mk
include test/docs/local.mk
include test/audit/local.mk
include test/library/local.mk
include test/mpi/local.mk
include test/project/local.mk
