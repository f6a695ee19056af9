include $(top_srcdir)/config/m4/everyarch.am

# These stay the adopter's.
SUFFIXES = .unused
clean-local:
	@echo own clean rule

lib_LTLIBRARIES = libshapes.la
libshapes_la_SOURCES = a/same.cu b/same.cu
libshapes_la_NVCCFLAGS = --relocatable-device-code true
libshapes_la_LDFLAGS = -no-undefined -Wl,-z,defs
libshapes_la_LIBADD = libinner.la $(CUDA_LIBS)

noinst_LTLIBRARIES = libinner.la
libinner_la_SOURCES = ./inner.cu
libinner_la_GENCODE = $(HOPPER_GENCODE)
