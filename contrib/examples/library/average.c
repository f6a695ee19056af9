/* Averages the gradients of three workers into two buffers, in one pass. */
#include <everyarch.h>
#include <stdio.h>

int main(void) {
  const float gradients[3][2] = {{1, 10}, {2, 20}, {6, 60}};
  float local[2];
  float outgoing[2];
  void *const destinations[] = {local, outgoing};
  everyarch_queue *queue = NULL;
  everyarch_reduce_args args = {0};

  args.size = sizeof args;
  args.dsts = destinations;
  args.n_dsts = 2;
  args.first_src = gradients;
  args.src_stride = sizeof gradients[0];
  args.n_srcs = 3;
  args.count = 2;
  args.type = EVERYARCH_F32;
  args.op = EVERYARCH_AVG;

  if (everyarch_queue_create_host(&queue) != EVERYARCH_OK || everyarch_reduce_general(queue, &args) != EVERYARCH_OK) {
    fprintf(stderr, "%s\n", everyarch_last_error());
    return 1;
  }
  printf("%g %g, %g %g\n", local[0], local[1], outgoing[0], outgoing[1]);
  everyarch_queue_destroy(queue);
  return 0;
}
