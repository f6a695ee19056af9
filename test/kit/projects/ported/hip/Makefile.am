# The C compiler stands in for hipcc.
noinst_LIBRARIES = libhip.a
libhip_a_SOURCES = hip.cu
.cu.o:
	$(CC) -x c -c $< -o $@
