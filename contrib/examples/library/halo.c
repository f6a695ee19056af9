/* A halo exchange between two grids that lie side by side: pack a face, hand it over, unpack it.
 * With a CUDA queue and device memory the calls are the same, and MPI would move the message. */
#include <everyarch.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 6 }; /* with one layer of ghost cells on each side */
typedef double Grid[N][N][N];

static void check(everyarch_status status) {
  if (status == EVERYARCH_OK) return;
  fprintf(stderr, "%s\n", everyarch_last_error());
  exit(1);
}

static void send_face(everyarch_queue *queue, Grid to, int ghost_x, Grid from, int face_x) {
  double message[N - 2][N - 2];
  const size_t extents[] = {N - 2, N - 2};
  const ptrdiff_t in_grid[] = {sizeof from[0], sizeof from[0][0]};
  const ptrdiff_t in_message[] = {sizeof message[0], sizeof message[0][0]};

  check(everyarch_copy_strided(queue, message, in_message, &from[1][1][face_x], in_grid, extents, 2, sizeof(double)));
  check(everyarch_copy_strided(queue, &to[1][1][ghost_x], in_grid, message, in_message, extents, 2, sizeof(double)));
  check(everyarch_queue_wait(queue));
}

int main(void) {
  static Grid left;
  static Grid right;
  everyarch_queue *queue = NULL;

  for (int z = 1; z < N - 1; ++z)
    for (int y = 1; y < N - 1; ++y)
      for (int x = 1; x < N - 1; ++x) right[z][y][x] = -(left[z][y][x] = 100 * z + 10 * y + x);

  check(everyarch_queue_create_host(&queue));
  send_face(queue, right, 0, left, N - 2);
  send_face(queue, left, N - 1, right, 1);
  everyarch_queue_destroy(queue);
  printf("ghosts %g %g\n", right[2][3][0], left[4][1][N - 1]);
  return 0;
}
