GPUS = all
GENCODE := $(or $(shell everyarch-gencode '$(GPUS)'),$(error bad GPUS))

saxpy: saxpy.cu
	nvcc $(GENCODE) -Xfatbin=-compress-all $< -o $@
