// Runs one suite, or reports why it cannot in the way that Automake understands.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "harness.hpp"

namespace {

constexpr int kSkipped = 77;

int try_backend() {
  try {
    if (backend().free_bytes() >= memory_needed()) return EXIT_SUCCESS;
    std::cout << "skipped: this needs " << (memory_needed() >> 20) << " MiB of free memory" << std::endl;
    return kSkipped;
  } catch (const support::NoGpu &reason) {
    std::cout << "skipped: " << reason.what() << std::endl;
    return kSkipped;
  } catch (const std::exception &error) {
    std::cout << "failed: " << error.what() << std::endl;
    return EXIT_FAILURE;
  }
}

// CUDA started in this process would be unusable in the tests that Check forks from it.
int try_backend_in_child() {
  const pid_t child = fork();
  if (child == 0) std::exit(try_backend());
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

}  // namespace

int main() {
  if (const int status = try_backend_in_child(); status != EXIT_SUCCESS) return status;
  SRunner *runner = srunner_create(make_suite());
  srunner_run_all(runner, CK_ENV);
  const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
  srunner_free(runner);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
